"""Readings and words: flat arrays that open at once and are searched without Python loops.

A reading is a character with one of its syllables. Words form a trie whose first nodes are the readings.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from imelm.assets import SHIPPED_LEXICON
from imelm.errors import ModelError
from imelm.loading import loaded_once

FORMAT_VERSION = 1
READING_BITS = 16  # a node's key is its parent, then its reading in this many bits

Indices = NDArray[np.intp]


class Lexicon:
    def __init__(self, path: Path = SHIPPED_LEXICON) -> None:
        try:
            self._arrays = arrays = load_file(path)
            current = arrays["format"][0] == FORMAT_VERSION
        except (OSError, SafetensorError, KeyError) as error:
            raise ModelError(f"{path} is missing or damaged; reinstall imelm") from error
        if not current:
            raise ModelError(f"{path} belongs to another release; reinstall imelm")
        self.syllables = self._lines("syllables")  # in alphabetical order
        # Readings are sorted by syllable, and then commonest first.
        self.reading_points = arrays["reading_character"]
        self.characters = self.reading_points.tobytes().decode("utf-32-le")
        self.reading_syllable = arrays["reading_syllable"]
        self.reading_log_prob = arrays["reading_log_prob"]  # of the syllable, when no neighbour tells
        self.lone_log_prob = arrays["reading_lone_log_prob"]  # that a word which it opens ends with it
        self.reading_count = arrays["reading_count"]
        firsts = self.reading_syllable.searchsorted(np.arange(len(self.syllables) + 1)).tolist()
        self._readings_by_syllable = dict(zip(self.syllables, map(range, firsts, firsts[1:]), strict=True))
        self.reading_frequency = np.log(self.reading_count / self.reading_count.sum())
        # One entry at a time, a memoryview is read several times faster than an array.
        self._node_keys, self._pair_keys = arrays["node_key"].data, arrays["pair_key"].data
        self._pair_log_probs = arrays["pair_log_prob"].data
        words = self._lines("latin_words")
        self._latin = dict(zip(map(str.lower, words), range(len(words)), strict=True)), words
        self._crude: dict[str, list[str]] = {}
        for word in self._lines("crude_words"):
            self._crude.setdefault(word[-1], []).append(word)

    def _lines(self, name: str) -> list[str]:
        return self._arrays[name].tobytes().decode().splitlines()

    def readings_of_syllable(self, syllable: str) -> range:
        return self._readings_by_syllable[syllable]

    def syllable_of(self, reading: int) -> str:
        return self.syllables[int(self.reading_syllable.item(reading))]

    def reading(self, character: str, syllable: str) -> int | None:
        """If the character is never read so, another of its readings stands in; None if it has none."""
        span = self._readings_by_syllable.get(syllable, range(0))
        reading = self.characters.find(character, span.start, span.stop)
        reading = reading if reading >= 0 else self.characters.find(character)
        return reading if reading >= 0 else None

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

    def latin_word(self, keys: str) -> tuple[str, float] | None:
        """The word as it is usually capitalised, and its log-probability among Latin words."""
        ids, words = self._latin
        index = ids.get(keys)
        return None if index is None else (words[index], float(self._arrays["latin_log_prob"][index]))

    def crude_ending(self, text: str) -> int:
        """The length of the crude word that ends the text, or 0."""
        for word in self._crude.get(text[-1], ()):
            if text.endswith(word):
                return len(word)
        return 0

    def is_crude(self, text: str) -> bool:
        return any(self.crude_ending(text[: last + 1]) for last in range(len(text)))

    @cached_property
    def emoji(self) -> dict[str, list[str]]:
        return {word: symbols for word, *symbols in (line.split("\t") for line in self._lines("emoji"))}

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

    def ends_word(self, node: int) -> bool:
        return bool(self._arrays["node_end_log_prob"].item(node - len(self.characters)) > -math.inf)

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
