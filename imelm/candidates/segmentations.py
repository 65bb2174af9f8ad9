"""The rival ways to split the keys, each searched on its own so that even a hopeless one has a sentence."""

from collections.abc import Callable
from dataclasses import replace
from heapq import nlargest
from itertools import pairwise

from imelm.candidate import Candidate, Segmentation
from imelm.pinyin.spelling import Looseness
from imelm.search.decoder import Decoder
from imelm.search.hypothesis import Column, Hypothesis, past_apostrophes
from imelm.search.lattice import Lattice
from imelm.search.rescoring import Rescorer

_SHOWN = 4

_Split = tuple[str, ...]


def competing_segmentations(
    column: Column, lattice: Lattice, rescorer: Rescorer, new_decoder: Callable[[], Decoder]
) -> list[Segmentation]:
    keys = column.keys
    finalists = rescorer.finalists(column, thorough=True)
    best: dict[_Split, Candidate] = {}
    for place, (score, hypothesis) in enumerate(finalists):
        if place and column.exactly_spelt and hypothesis.looseness & Looseness.GUESSED:
            continue  # a losing guess at good pinyin is no way to split it
        best.setdefault(_pieces(keys, hypothesis), hypothesis.candidate(keys, score))
    best = dict(list(best.items())[:_SHOWN])
    for pieces in _plain_splits(keys, lattice, finalists[0][1]):
        if pieces not in best and len(best) < _SHOWN:
            forced, ends = new_decoder(), [0]
            for piece in pieces:
                forced.push_arc(piece)
                ends.append(past_apostrophes(keys, past_apostrophes(keys, ends[-1]) + len(piece)))
            score, hypothesis = rescorer.finalists(forced.columns[-1], thorough=True)[0]
            best[pieces] = replace(hypothesis.candidate(forced.keys, score), ends=tuple(ends[1:]))
    found = [Segmentation(*item) for item in best.items()]
    return sorted(found, key=lambda segmentation: -segmentation.best.log_prob)


def _pieces(keys: str, hypothesis: Hypothesis) -> _Split:
    ends = [0, *(step.end for step in hypothesis.path())]
    return tuple(keys[start:end].strip("'") for start, end in pairwise(ends))


def _plain_splits(keys: str, lattice: Lattice, guide: Hypothesis) -> list[_Split]:
    """The likeliest splits by the frequency of their syllables: whole ones, or what the guide has there."""
    guided = {(step.end, piece) for step, piece in zip(guide.path(), _pieces(keys, guide), strict=True)}
    splits: list[list[tuple[float, _Split]]] = [[(0, ())]]
    for end in range(1, len(keys) + 1):
        longer = [
            (score + arc.typical, (*pieces, keys[start:end]))
            for start, arc in lattice.arcs_to(keys[:end])
            if arc.exact or (end, keys[start:end]) in guided
            for score, pieces in splits[start]
        ]
        splits.append(splits[-1] if keys[end - 1] == "'" else nlargest(_SHOWN, longer))
    return [pieces for _, pieces in splits[-1]]
