"""Language-model look-ahead: a wide, cheap search through the lexicon that runs beside the LSTM's narrow one.

As in token passing, a token is a place in the lexicon's trie with a score. The LSTM scores a word's first character
and word counts score the rest, so a rare first character survives here until the following keys can redeem it.
"""

from typing import NamedTuple

import numpy as np

from imelm.lm.model import Floats
from imelm.lm.top_k import best_indices
from imelm.pinyin.lexicon import Indices, Lexicon
from imelm.search.lattice import Arc, Runs

_LINK_BITS = 20


class LookAheadTokens(NamedTuple):
    nodes: Indices  # in the lexicon's trie
    scores: Floats
    links: Indices  # see `back_pointer`

    def advanced(self, lexicon: Lexicon, runs: Runs, start: int = 0, discount: float = 0) -> "LookAheadTokens":
        """The tokens after one more syllable, whose keys begin at `start`."""
        nodes, origins = lexicon.children(self.nodes, runs.bounds)
        costs = runs.costs
        if len(costs) > 1:
            origins, chosen = np.divmod(origins, len(costs))
            costs = costs[chosen]
        scores = self.scores[origins] + lexicon.step_log_prob(nodes) - (costs - discount)
        return LookAheadTokens(nodes, scores, origins + (start << _LINK_BITS))

    def pruned(self, floor: float, width: int) -> "LookAheadTokens":
        kept = best_indices(self.scores, floor, width)
        return LookAheadTokens(self.nodes[kept], self.scores[kept], self.links[kept])

    def back_pointer(self, index: int) -> tuple[int, int]:
        """The column where a token's last character starts, and an index there.

        It is that of the token before, or for a word's first character that of the hypothesis which it follows.
        """
        return divmod(self.links.item(index), 1 << _LINK_BITS)


NO_TOKENS = LookAheadTokens(np.empty(0, np.intp), np.empty(0, np.float32), np.empty(0, np.intp))


def start_words(arc: Arc, start: int, scores: Floats) -> LookAheadTokens:
    """Begin a word with each reading, after the parent that suits it best. `scores` is [parent, option]."""
    scores, nodes = scores.take(arc.openers, axis=1), arc.readings.take(arc.openers).astype(np.intp)
    return LookAheadTokens(nodes, scores.max(axis=0), scores.argmax(axis=0) + (start << _LINK_BITS))


def join(groups: list[LookAheadTokens]) -> LookAheadTokens:
    if len(groups) == 1:
        return groups[0]
    return LookAheadTokens(*map(np.concatenate, zip(*groups or [NO_TOKENS], strict=True)))
