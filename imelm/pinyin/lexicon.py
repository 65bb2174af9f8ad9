"""Readings and the words in use: flat arrays that are mapped, and searched without Python loops.

A reading is a character with one of its syllables. Words form a trie whose first nodes are the readings.
Rarer names and terms are in the word lists beside it.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from imelm.assets import SHIPPED_LEXICON
from imelm.errors import ModelError
from imelm.loading import loaded_once
from imelm.pinyin.mapped import map_arrays
from imelm.pinyin.word_list import LatinList, WordList

FORMAT_VERSION = 2
READING_BITS = 16  # a node's key is its parent, then its reading in this many bits

Indices = NDArray[np.intp]


class Lexicon:
    def __init__(self, path: Path = SHIPPED_LEXICON) -> None:
        self._path = path
        self._arrays = arrays = map_arrays(path)
        if "format" not in arrays or arrays["format"][0] != FORMAT_VERSION:
            raise ModelError(f"{path} belongs to another release; reinstall imelm")
        self.syllables = self._lines("syllables")  # in alphabetical order
        # Readings are sorted by syllable, and then commonest first.
        self.reading_points = arrays["reading_character"]
        self.characters = self.reading_points.tobytes().decode("utf-32-le")
        self.reading_syllable = arrays["reading_syllable"]
        self.standard = arrays["reading_standard"]  # whether its character is in the 2013 standard list
        self.reading_log_prob = arrays["reading_log_prob"]  # of the syllable, when no neighbour tells
        self.lone_log_prob = arrays["reading_lone_log_prob"]  # that a word which it opens ends with it
        self.reading_count = arrays["reading_count"]
        firsts = self.reading_syllable.searchsorted(np.arange(len(self.syllables) + 1)).tolist()
        self._readings_by_syllable = dict(zip(self.syllables, map(range, firsts, firsts[1:]), strict=True))
        self.reading_frequency = np.log(self.reading_count / self.reading_count.sum())
        # One entry at a time, a memoryview is read several times faster than an array.
        self._node_keys, self._pair_keys = arrays["node_key"].data, arrays["pair_key"].data
        self._pair_log_probs = arrays["pair_log_prob"].data
        self.terms = WordList(self._beside("terms"))
        self.surnames, self.given_names = WordList(self._beside("surnames")), WordList(self._beside("given-names"))
        self.lettered = WordList(self._beside("lettered"))  # U盘
        self.taiwan = WordList(self._beside("taiwan"))  # by the readings that are Taiwan's alone
        self.latin_word = LatinList(self._beside("latin")).look_up
        self._crude: dict[str, list[str]] = {}
        for word in self._lines("crude_words"):
            self._crude.setdefault(word[-1], []).append(word)

    def _beside(self, name: str) -> Path:
        return self._path.with_name(f"{self._path.stem}-{name}.marisa")

    def _lines(self, name: str) -> list[str]:
        return self._arrays[name].tobytes().decode().splitlines()

    def readings_of_syllable(self, syllable: str) -> range:
        return self._readings_by_syllable[syllable]

    def syllable_of(self, reading: int) -> str:
        return self.syllables[int(self.reading_syllable.item(reading))]

    def reading(self, character: str, syllable: str) -> int | None:
        """If the character is never read so, its commonest reading stands in; None if it has none."""
        span = self._readings_by_syllable.get(syllable, range(0))
        if (reading := self.characters.find(character, span.start, span.stop)) >= 0:
            return reading
        readings = np.flatnonzero(self.reading_points == ord(character))
        return int(readings[self.reading_count[readings].argmax()]) if len(readings) else None

    def word_lengths(self, text: str, syllables: Sequence[str]) -> Iterator[int]:
        """The length of each listed word that opens the text."""
        readings = map(self.reading, text, syllables)
        node = next(readings, None)
        for length, reading in enumerate(readings, 2):
            if node is None or reading is None or not (found := self.child(node, reading)):
                return
            node, _, end = found
            if end > -math.inf:
                yield length

    def crude_ending(self, text: str) -> int:
        """The length of the crude word that ends the text, or 0."""
        for word in self._crude.get(text[-1], ()):
            if text.endswith(word):
                return len(word)
        return 0

    def is_crude(self, text: str) -> bool:
        return any(self.crude_ending(text[: last + 1]) for last in range(len(text)))

    def pair_evidence(self, left: int, right: int) -> tuple[float, float]:
        """The log-probability of each of two readings, given both characters; minus infinity if no news."""
        key = left << READING_BITS | right
        row = bisect_left(self._pair_keys, key)
        if row < len(self._pair_keys) and self._pair_keys[row] == key:
            return self._pair_log_probs[row, 0], self._pair_log_probs[row, 1]
        return -math.inf, -math.inf

    def child(self, node: int, reading: int) -> tuple[int, float, float] | None:
        """The node that continues a word, with its `step_log_prob` and `end_log_prob`."""
        key = node << READING_BITS | reading
        row = bisect_left(self._node_keys, key)
        if row == len(self._node_keys) or self._node_keys[row] != key:
            return None
        step, end = self._arrays["node_log_prob"].item(row), self._arrays["node_end_log_prob"].item(row)
        return row + len(self.characters), step, end

    def children(self, nodes: Indices, runs: Indices) -> tuple[Indices, Indices]:
        """The nodes that follow `nodes` with a reading in one of the `runs` (first, past-last, first, ...).

        With each comes its origin: the index of its parent times the number of runs, plus that of its run.
        """
        bounds = self._arrays["node_key"].searchsorted(((nodes << READING_BITS)[:, None] + runs).ravel())
        sizes = bounds[1::2] - bounds[::2]
        origins = np.arange(len(sizes)).repeat(sizes)
        offsets = bounds[1::2] - sizes.cumsum() + len(self.characters)
        return np.arange(len(origins)) + offsets[origins], origins

    def step_log_prob(self, nodes: Indices) -> NDArray[np.float16]:
        """Of each node's last reading, given those before it. Not for first nodes."""
        return self._arrays["node_log_prob"][nodes - len(self.characters)]

    def end_log_prob(self, nodes: Indices) -> NDArray[np.float16]:
        """That the word ends at each node: minus infinity for half a word. Not for first nodes."""
        return self._arrays["node_end_log_prob"][nodes - len(self.characters)]

    def everyday(self, nodes: Indices) -> NDArray[np.bool_]:
        """Whether each is a word in real use. Not for first nodes."""
        return self._arrays["node_everyday"][nodes - len(self.characters)]

    def path(self, node: int) -> list[int]:
        """The readings that lead to a node."""
        readings = []
        while node >= len(self.characters):
            node, reading = divmod(self._node_keys[node - len(self.characters)], 1 << READING_BITS)
            readings.append(reading)
        return [node, *reversed(readings)]


@loaded_once
def load_lexicon() -> Lexicon:
    return Lexicon()
