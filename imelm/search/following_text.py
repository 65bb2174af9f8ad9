"""What the text after the cursor says of the text that is typed before it."""

import math

import numpy as np

from imelm.lm.state_cache import Prefix, PrefixTree
from imelm.lm.tokens import FIRST_HAN, START, TURN, collapses
from imelm.search.hypothesis import Hypothesis
from imelm.tuning import Tuning


class FollowingText:
    """The typist may be about to reach it, or may have more to write first. The score allows for both."""

    def __init__(self, text: str, tree: PrefixTree, tuning: Tuning) -> None:
        self._tree, self._tuning = tree, tuning
        tokens = tree.model.vocabulary.encode(text)[: tuning.following_tokens]
        # The next line says nothing of this one, and little that follows a mark depends on what precedes it.
        breaks = (place + (token != TURN) for place, token in enumerate(tokens.tolist()) if collapses(token))
        self._tokens = tokens[: next(breaks, None)]
        self._opening = Prefix(None, START)

    def __bool__(self) -> bool:
        return bool(len(self._tokens))

    def endings(self, hypotheses: list[Hypothesis], plain_endings: list[float]) -> list[float]:
        """For each, the `plain_endings` of a text that stops anywhere, mixed with how well it leads into this one."""
        prefixes = [*(hypothesis.prefix for hypothesis in hypotheses), self._opening]
        terms = self._tree.continuation_log_probs(prefixes, [self._tokens] * len(prefixes))
        if self._tokens[0] < FIRST_HAN:  # no text opens with a mark
            terms[-1, 0] = max(terms[-1, 0], self._tuning.mark_log_prob)
        gains = terms[:-1].sum(axis=1) - terms[-1].sum()  # over its probability with nothing before it
        share, plain = self._tuning.adjoining_share, np.array(plain_endings)
        adjoining = gains + self._tuning.adjoining_end_weight * plain
        return list(np.logaddexp(adjoining + math.log(share), plain + math.log(1 - share)).tolist())
