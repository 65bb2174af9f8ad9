"""Where syllables may end, once all the keys are known. Most columns are in mid-syllable, and need no search."""

import math
from collections.abc import Collection

from imelm.search.lattice import SEPARATOR, Lattice

_Edge = tuple[int, int, float]  # from one count of keys to another, with a log-probability


def likely_boundaries(keys: str, lattice: Lattice, margin: float) -> Collection[int]:
    """Those of every right spelling, and of loose ones within the `margin`; all, unless the keys are good pinyin."""
    ends = range(1, len(keys) + 1)
    arcs = [(start, end, arc) for end in ends for start, arc in lattice.arcs_to(keys[:end])]
    separators = [(end - 1, end, 0.0) for end in ends if keys[end - 1] == SEPARATOR]
    exact = _best_through(len(keys), separators + [(start, end, 0.0) for start, end, arc in arcs if arc.exact])
    if exact[-1] == -math.inf:
        return ends
    loose = _best_through(len(keys), separators + [(start, end, arc.typical) for start, end, arc in arcs])
    return {end for end in ends if exact[end] > -math.inf or loose[end] > loose[-1] - margin}


def _best_through(length: int, edges: list[_Edge]) -> list[float]:
    """For each place, the score of the best whole path through it: Viterbi, forwards and backwards."""
    forward, backward = [0.0] + [-math.inf] * length, [-math.inf] * length + [0.0]
    edges = sorted(edges)
    for start, end, score in edges:
        forward[end] = max(forward[end], forward[start] + score)
    for start, end, score in reversed(edges):
        backward[start] = max(backward[start], backward[end] + score)
    return [before + after for before, after in zip(forward, backward, strict=True)]
