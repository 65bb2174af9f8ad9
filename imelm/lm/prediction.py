"""The likeliest next words: the LSTM spells them, and its word-end head says where they stop."""

from operator import itemgetter

import numpy as np

from imelm.candidate import Prediction
from imelm.lm.state_cache import PrefixTree
from imelm.lm.tokens import FIRST_HAN
from imelm.lm.top_k import best_indices
from imelm.pinyin.lexicon import Lexicon

_LONGEST = 7  # characters
_SPARE_WIDTH = 3  # times as many openings as words are followed, since many come to nothing
_CRUDE_REACH = 3  # characters of context that could begin a crude word


def next_words(tree: PrefixTree, lexicon: Lexicon, context: str, limit: int, least: float) -> list[Prediction]:
    characters, width = tree.model.vocabulary.tokens[FIRST_HAN:], _SPARE_WIDTH * limit
    words: list[tuple[float, str]] = []
    openings = [(1.0, "", tree.root)]  # the probability that the word starts so and goes on
    for _ in range(_LONGEST):
        floor = max(least, words[-1][0] if len(words) == limit else 0)
        longer = []
        for share, text, prefix in openings:
            shares = np.exp(prefix.log_probs[FIRST_HAN:]) * np.float32(share)
            for index in best_indices(shares, floor, width).tolist():
                longer.append((shares.item(index), text + characters[index], prefix, FIRST_HAN + index))
        openings = [
            (share, text, tree.child(parent, token))
            for share, text, parent, token in sorted(longer, key=itemgetter(0), reverse=True)[:width]
            if not lexicon.crude_ending(context[-_CRUDE_REACH:] + text)
        ]
        tree.step([prefix for _, _, prefix in openings])
        words += [(share * prefix.word_end, text) for share, text, prefix in openings]
        words = sorted(words, reverse=True)[:limit]
        openings = [(share * (1 - prefix.word_end), text, prefix) for share, text, prefix in openings]
    return [Prediction(text, probability) for probability, text in words if probability > least]
