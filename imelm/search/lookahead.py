"""A wide, cheap search through the lexicon that runs beside the LSTM's narrow one.

A trail is the opening of a word. The LSTM scores its first character and word counts score the rest,
so a rare first character survives here until the following keys can redeem it.
"""

from typing import NamedTuple

import numpy as np

from imelm.lm.model import Floats
from imelm.lm.top_k import best_indices
from imelm.pinyin.lexicon import Indices, Lexicon
from imelm.search.lattice import Arc, Runs


class Trails(NamedTuple):
    nodes: Indices  # in the lexicon's trie
    scores: Floats
    # Where the last character starts, shifted left by LINK_BITS, and there the trail that it continues,
    # or for a first character the hypothesis that it follows.
    links: Indices


LINK_BITS = 20
NO_TRAILS = Trails(np.empty(0, np.intp), np.empty(0, np.float32), np.empty(0, np.intp))


def open_trails(arc: Arc, start: int, scores: Floats) -> Trails:
    """Begin a word with each reading, after the parent that suits it best. `scores` is [parent, option]."""
    scores, nodes = scores.take(arc.openers, axis=1), arc.readings.take(arc.openers).astype(np.intp)
    return Trails(nodes, scores.max(axis=0), scores.argmax(axis=0) + (start << LINK_BITS))


def continue_trails(lexicon: Lexicon, trails: Trails, runs: Runs, start: int = 0, relief: float = 0) -> Trails:
    nodes, origins = lexicon.children(trails.nodes, runs.bounds)
    costs = runs.costs
    if len(costs) > 1:
        origins, chosen = np.divmod(origins, len(costs))
        costs = costs[chosen]
    scores = trails.scores[origins] + lexicon.step_log_prob(nodes) - (costs - relief)
    return Trails(nodes, scores, origins + (start << LINK_BITS))


def join(groups: list[Trails]) -> Trails:
    return groups[0] if len(groups) == 1 else Trails(*map(np.concatenate, zip(*groups or [NO_TRAILS], strict=True)))


def best_trails(trails: Trails, floor: float, width: int) -> Trails:
    kept = best_indices(trails.scores, floor, width)
    return Trails(trails.nodes[kept], trails.scores[kept], trails.links[kept])
