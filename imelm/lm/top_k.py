"""Picking the best of many scores without sorting them."""

from imelm.lm.model import Floats
from imelm.pinyin.lexicon import Indices


def best_indices(scores: Floats, floor: float, width: int) -> Indices:
    """Of at most `width` scores above the floor, in no order."""
    (kept,) = (scores > floor).nonzero()
    return kept if len(kept) <= width else kept[scores[kept].argpartition(-width)[-width:]]
