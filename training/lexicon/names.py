"""The statistics of Chinese personal names, and the lists from which an unlisted name is put together."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from heapq import nlargest
from itertools import product
from pathlib import Path

from training.lexicon import cedict
from training.lexicon.cedict import Spoken
from training.lexicon.dictionaries import EVERYDAY
from training.lexicon.lists import read_table
from training.lexicon.readings import Readings, Spellings, blend, in_a_row, normalised
from training.lexicon.word_list import SpeltEntry

_COMPOUND_USES = 30  # the counts lack two-character surnames, so each gets this many
_UNSEEN_USES = 0.05  # of a character in a given name
_NAME_SHARE = 0.3  # of the lists' entries of two or three characters
_SEEN_SHARE = 0.5  # of the probability goes to given names that were seen, and the rest to any pair of characters
_ONE_CHARACTER = 0.2  # the share of given names that are so short
_TITLE_SHARE = 0.2  # of what follows a surname
_PER_SPELLING = 4  # given names
_LEAST_GIVEN = 2e-7


class Names:
    def __init__(self, folder: Path, readings: Readings, entries: Collection[str]) -> None:
        """The `entries` are all that the lists hold, names among them."""
        self._readings, self._spoken = readings, cedict.surname_readings()
        surnames = {name: _COMPOUND_USES if len(name) > 1 else 1 for name in self._spoken}
        places: list[dict[str, float]] = [{}, {}, {}]  # first of two characters, second of two, alone
        for character, as_surname, *in_given in read_table(folder, "name-characters-hanlp"):
            if int(as_surname) > 1:
                surnames[character] = int(as_surname)
            for place, count in zip(places, in_given, strict=True):
                place[character] = int(count) + _UNSEEN_USES
        self._surnames = normalised(surnames)
        self._places = list(map(normalised, places))
        self._background = normalised(Counter("".join(entries)))

    def _split(self, text: str) -> tuple[str, str]:
        length = 2 if len(text) > 2 and text[:2] in self._surnames else 1
        return text[:length], text[length:]

    def _by_characters(self, given: str) -> float:
        first, second, alone = self._places
        if len(given) == 1:
            return alone.get(given, 0)
        return first.get(given[0], 0) * second.get(given[1], 0) if len(given) == 2 else 0

    def probability(self, text: str) -> float:
        """That the text is a personal name, going by its characters."""
        surname, given = self._split(text)
        if not (as_name := _NAME_SHARE * self._surnames.get(surname, 0) * self._by_characters(given)):
            return 0
        return as_name / (as_name + (1 - _NAME_SHARE) * math.prod(self._background.get(c, 0) for c in text))

    def spellings(self, name: str) -> Spellings:
        surname, given = self._split(name)
        return in_a_row([self._of_surname(surname), self._readings.by_character(given)])

    def _of_surname(self, surname: str) -> Spellings:
        spoken = self._spoken.get(surname)
        return normalised(dict.fromkeys(spoken, 1)) if spoken else self._readings.of_word(surname)

    def surnames(self) -> Iterator[SpeltEntry]:
        for surname, probability in self._surnames.items():
            for spoken, share in self._of_surname(surname).items() if self._readings.is_standard(surname) else ():
                yield surname, spoken, math.log(probability * share)

    def given_names(self, texts: Collection[str]) -> Iterator[SpeltEntry]:
        """The likeliest for each spelling, and the titles. Those of the `texts` that look like names are examples."""
        seen: list[dict[str, float]] = [defaultdict(float), defaultdict(float)]  # by length
        for text in texts:
            if (probability := self.probability(text)) > 0.5:
                given = self._split(text)[1]
                seen[len(given) - 1][given] += probability
        single = blend(self._places[2], normalised(seen[0]), _SEEN_SHARE)
        double = blend(dict(self._pairs(seen[1])), normalised(seen[1]), _SEEN_SHARE)
        given_names = blend(blend(double, single, _ONE_CHARACTER), normalised(EVERYDAY["titles"]), _TITLE_SHARE)
        by_spelling: dict[Spoken, dict[str, float]] = defaultdict(dict)
        for given, probability in given_names.items():
            spell = self._readings.of_word if given in EVERYDAY["titles"] else self._readings.by_character
            for spoken, share in spell(given).items():
                if probability * share >= _LEAST_GIVEN:
                    by_spelling[spoken][given] = probability * share
        for spoken, names in by_spelling.items():
            for given in nlargest(_PER_SPELLING, names, key=names.__getitem__):
                yield given, spoken, math.log(names[given])

    def _pairs(self, seen: Mapping[str, float]) -> Iterator[tuple[str, float]]:
        """Any two characters, each as likely in its place as the counts and the seen names make it."""
        places = []
        for place in (0, 1):
            characters: dict[str, float] = defaultdict(float)
            for given, weight in seen.items():
                characters[given[place]] += weight
            shares = blend(self._places[place], normalised(characters), _SEEN_SHARE)
            places.append(normalised(shares, least=1e-4).items())
        for (first, share), (second, other) in product(*places):
            if share * other >= _LEAST_GIVEN:
                yield first + second, share * other
