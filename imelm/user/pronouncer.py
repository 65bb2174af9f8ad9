"""The syllables of a word: checked if a dictionary gives them, and worked out if it does not."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from imelm.errors import InputError
from imelm.keys import normalise_keys
from imelm.lexicon import Lexicon
from imelm.schemes import FullPinyin
from imelm.spelling import LONGEST_CODE

_SCHEME = FullPinyin()
_OTHER_SPELLINGS = {"n": "en", "ng": "en"}


class Pronouncer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # Every right spelling, with the one that is stored.
        self.syllables = {
            code: syllable for syllable in lexicon.syllables for code in _SCHEME.codes(syllable)
        }
        self._readings: dict[str, list[int]] = {}
        for reading in np.argsort(-lexicon.reading_log_prob, kind="stable").tolist():
            self._readings.setdefault(lexicon.characters[reading], []).append(reading)
        self._cell_keys = cache(lambda cell: normalise_keys(cell, _SCHEME.letters).split("'"))

    def checked(self, text: str, spelling: Sequence[str]) -> list[str]:
        """`spelling` is the pinyin in any form that people write, split at its spaces; it may be empty."""
        for character in text:
            if character not in self._readings:
                raise InputError(f"{character!r} has no pinyin")
        if not spelling:
            return self.pronounce(text)
        pieces = [piece for cell in spelling for piece in self._cell_keys(cell)]
        if len(pieces) == len(text) and all(piece in self.syllables for piece in pieces):
            return [self.syllables[piece] for piece in pieces]
        keys = "'".join(_OTHER_SPELLINGS.get(piece, piece) for piece in pieces)
        if (syllables := self._aligned(text, keys)) is None:
            raise InputError(f"{' '.join(spelling)!r} is not one syllable for each character of {text}")
        return syllables

    def _aligned(self, text: str, keys: str) -> list[str] | None:
        """Cut pinyin that is run together, by the readings that the characters have."""
        cuts: dict[str, list[str]] = {keys: []}  # by the keys that remain
        for character in text:
            own = set(map(self._lexicon.syllable_of, self._readings[character]))
            cuts = {
                rest[length:].lstrip("'"): [*done, self.syllables[rest[:length]]]
                for rest, done in cuts.items()
                for length in range(1, LONGEST_CODE + 1)
                if self.syllables.get(rest[:length]) in own
            }
        return cuts.get("")

    def pronounce(self, text: str) -> list[str]:
        """Each character's likeliest reading beside its neighbours. Every character must have one."""
        lexicon, choices = self._lexicon, [self._readings[character] for character in text]

        def likelihood(place: int, reading: int) -> float:
            told = [-math.inf]
            if place:
                told.append(lexicon.pair_evidence(choices[place - 1][0], reading)[1])
            if place + 1 < len(text):
                told.append(lexicon.pair_evidence(reading, choices[place + 1][0])[0])
            return max(told) if max(told) > -math.inf else lexicon.reading_log_prob.item(reading)

        return [
            lexicon.syllable_of(max(own, key=lambda r: likelihood(place, r)) if len(own) > 1 else own[0])
            for place, own in enumerate(choices)
        ]
