"""Personal names that no list has: any surname with a given name or a title (曾晓敏, 李工)."""

from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter

from imelm.pinyin.lexicon import Lexicon
from imelm.pinyin.word_list import Entry

_LONGEST_PART = 2  # syllables in a surname, a given name or a title
_CACHED_PARTS = 1024


class PersonalNames:
    def __init__(self, lexicon: Lexicon) -> None:
        self._surnames = lru_cache(_CACHED_PARTS)(lambda syllables: list(lexicon.surnames.entries(syllables)))
        self._given_names = lru_cache(_CACHED_PARTS)(lambda syllables: list(lexicon.given_names.entries(syllables)))

    def has_ending(self, syllables: Sequence[str]) -> bool:
        surname = tuple(syllables[:-_LONGEST_PART])
        return len(surname) < _LONGEST_PART or (len(surname) == _LONGEST_PART and bool(self._surnames(surname)))

    def entries(self, syllables: Sequence[str], least: float) -> list[Entry]:
        names = [
            Entry([*surname.pieces, *given.pieces], surname.log_prob + given.log_prob)
            for cut in range(max(len(syllables) - _LONGEST_PART, 1), min(len(syllables), _LONGEST_PART + 1))
            for surname in self._surnames(tuple(syllables[:cut]))
            if surname.log_prob >= least
            for given in self._given_names(tuple(syllables[cut:]))
            if surname.log_prob + given.log_prob >= least
        ]
        return sorted(names, key=attrgetter("log_prob"), reverse=True)
