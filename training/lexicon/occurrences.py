"""Finds millions of words in a text at once, by hashing it with array operations."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from imelm.lm.tokens import code_points
from imelm.pinyin.lexicon import Indices
from training.lexicon.counts import read_source

_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_SPARE_BITS = 5  # the filter has 32 places or more for each word
_OPENS, _ENDS = 1, 2

_Hashes = NDArray[np.uint64]


def _hashed(hashes: _Hashes, points: NDArray[np.uint32]) -> _Hashes:
    return (hashes + points) * _HASH_FACTOR


class WordFinder:
    def __init__(self, words: Sequence[str]) -> None:
        array = np.array(words, str)
        self.lengths: Indices = np.strings.str_len(array)
        self._longest = array.itemsize // 4  # bytes in a code point
        bits = len(words).bit_length() + _SPARE_BITS
        self._shift = np.uint64(64 - bits)
        # By the top bits of a hash: whether such a string may open a word, and whether it may be one.
        self._filter = np.zeros(1 << bits, np.uint8)
        hashes = np.zeros(len(words), np.uint64)
        for place, points in enumerate(array.view(np.uint32).reshape(-1, self._longest).T):
            going = self.lengths > place
            hashes[going] = _hashed(hashes[going], points[going])
            self._filter[hashes[going] >> self._shift] = _OPENS
        self._filter[hashes >> self._shift] = _OPENS | _ENDS
        self._order = hashes.argsort()
        self._hashes = hashes[self._order]

    def find(self, text: str) -> Iterator[tuple[Indices, Indices]]:
        """For each length, the words that occur, by index, and where each occurrence starts."""
        points = code_points(text + "\n" * self._longest)
        starts, hashes = np.arange(len(text)), np.zeros(len(text), np.uint64)
        for place in range(self._longest):
            hashes = _hashed(hashes, points[starts + place])
            flags = self._filter[hashes >> self._shift]
            likely = np.flatnonzero(flags & _ENDS)
            nearest = self._hashes.searchsorted(hashes[likely]).clip(max=len(self._hashes) - 1)
            hits = self._hashes[nearest] == hashes[likely]
            yield self._order[nearest[hits]], starts[likely[hits]]
            starts, hashes = starts[flags > 0], hashes[flags > 0]


def corpus_uses(paths: Sequence[Path], words: Sequence[str]) -> dict[str, float]:
    """How much the corpus uses each word that it holds. Repeats in one source count by their square root."""
    finder, uses = WordFinder(words), np.zeros(len(words))
    for path in tqdm(paths, "Finding entries", unit="file", disable=None):
        for found, _ in finder.find(read_source(path)):
            distinct, counts = np.unique(found, return_counts=True)
            uses[distinct] += np.sqrt(counts)
    return {word: use for word, use in zip(words, uses.tolist(), strict=True) if use}
