"""Looks text up in the lexicon when its pinyin is not known."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from imelm.pinyin.lexicon import load_lexicon


class Listing(NamedTuple):
    log_count: float
    node: int  # in the lexicon's trie


@cache
def readings_of(character: str) -> list[int]:
    """The commonest first; none for a character that has no pinyin."""
    lexicon = load_lexicon()
    readings: list[int] = np.flatnonzero(lexicon.reading_points == ord(character)).tolist()
    return sorted(readings, key=lambda reading: -lexicon.reading_log_prob.item(reading))


@lru_cache(4096)
def listing(text: str) -> Listing | None:
    """The text as a word of two characters or more, under its likeliest reading."""
    lexicon = load_lexicon()
    paths = [(math.log1p(lexicon.reading_count.item(reading)), -math.inf, reading) for reading in readings_of(text[0])]
    for character in text[1:]:
        steps = [(score, lexicon.child(node, own)) for score, _, node in paths for own in readings_of(character)]
        paths = [(score + child[1], child[2], child[0]) for score, child in steps if child]
    return max((Listing(score + end, node) for score, end, node in paths if end > -math.inf), default=None)
