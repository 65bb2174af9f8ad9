"""The syllables of a word: checked if a dictionary gives them, and worked out if it does not."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from imelm.errors import InputError
from imelm.pinyin.keys import normalise_keys
from imelm.pinyin.lexicon import Lexicon
from imelm.pinyin.schemes import INTERJECTIONS, FullPinyin
from imelm.pinyin.spelling import LONGEST_CODE

_SCHEME = FullPinyin()
_IN_USE = 1e-4  # a reading rarer than this beside the commonest is never guessed


class Pronouncer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # Every right spelling, with the one that is stored.
        self.syllables = {code: syllable for syllable in lexicon.syllables for code in _SCHEME.codes(syllable)}
        self._readings: dict[str, list[int]] = {}
        for reading in np.argsort(-lexicon.reading_log_prob, kind="stable").tolist():
            self._readings.setdefault(lexicon.characters[reading], []).append(reading)
        self._in_use = cache(self._readings_in_use)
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
        keys = "'".join(INTERJECTIONS.get(piece, piece) for piece in pieces)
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

    def are_its_own(self, text: str, syllables: Sequence[str]) -> bool:
        own = (map(self._lexicon.syllable_of, self._readings[character]) for character in text)
        return all(syllable in readings for syllable, readings in zip(syllables, own, strict=True))

    def _readings_in_use(self, character: str) -> list[int]:
        first, *others = self._readings[character]
        return [
            first,
            *(
                reading
                for reading in others
                if self._lexicon.reading_count[reading] >= _IN_USE * self._lexicon.reading_count[first]
            ),
        ]

    def _as_listed(self, choices: list[list[int]]) -> list[int]:
        lexicon = self._lexicon
        trails = [(math.log(lexicon.reading_count[reading]), -math.inf, reading) for reading in choices[0]]
        for own in choices[1:]:
            children = ((score, lexicon.child(node, reading)) for score, _, node in trails for reading in own)
            trails = [(score + child[1], child[2], child[0]) for score, child in children if child]
        best, node = max(((score + end, node) for score, end, node in trails), default=(-math.inf, 0))
        return lexicon.path(node) if best > -math.inf else []

    def pronounce(self, text: str) -> list[str]:
        """As the lexicon lists it, or else each character's likeliest reading beside its neighbours."""
        lexicon, choices = self._lexicon, [self._in_use(character) for character in text]
        if all(len(own) == 1 for own in choices):
            return [lexicon.syllable_of(own[0]) for own in choices]
        if listed := self._as_listed(choices):
            return list(map(lexicon.syllable_of, listed))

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
