"""The list of names, terms and verse: which entries it has, how likely each is, and how each is spelt."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from training.lexicon import cedict
from training.lexicon.lists import DOT, damped, read_list
from training.lexicon.names import Names
from training.lexicon.readings import Readings, Spellings, blend, in_a_row, normalised
from training.lexicon.word_list import SpeltEntry

_PIECE = re.compile(f"{DOT}?.")

# Weights are in the unit of the lists: a Wikipedia title that nothing else mentions.
_UNIT_LOG_PROB = -19.5
_STEEPNESS = 1.4  # people type a prominent entry more often than its weight says
_USE_WEIGHT = 3  # of one use in the corpus
_PART_POWER = 0.3  # a name with dots gains this power of the weight of its least known part
_COMMON_USES = 200  # the model knows such a word of two characters, and only context can choose among its homophones
# The list is held in memory, so the lightest entries are left out if they are very short or very long,
# or fairly long and made of well-known parts.
_LIGHT, _WELL_KNOWN = 1.2, 6
_FAIRLY_LONG, _VERY_LONG = 6, 9  # characters

_SUREST_NAME = 0.95
_VERSE_BY_CHARACTER = 0.3  # today's words mislead about old verse, so this share ignores them
_LEAST_SHARE = 0.1  # of an entry's likeliest spelling
_LEAST_VERSE_SHARE = 0.02


def weigh_terms(listed: Mapping[str, float], words: Mapping[str, float], uses: Mapping[str, float]) -> dict[str, float]:
    """The `listed` entries, and the dictionaries' `words`, whose weights are in uses in the corpus."""
    weights = defaultdict(float, listed)
    for word, count in words.items():
        weights[word] += _USE_WEIGHT * damped(count)
    for text in uses.keys() & weights.keys():
        weights[text] += _USE_WEIGHT * uses[text]
    for text in listed:
        if DOT in text:
            weights[text] += min(weights.get(part, 0) for part in text.split(DOT)) ** _PART_POWER
    well_known = {text for text, weight in weights.items() if weight >= _WELL_KNOWN}

    def wanted(text: str) -> bool:
        if len(text) == 2:
            return words.get(text, 0) < _COMMON_USES and (text in listed or weights[text] > _LIGHT)
        if len(text) < _FAIRLY_LONG or weights[text] > _LIGHT:
            return True
        return len(text) < _VERY_LONG and not _made_of(text, well_known)

    return {text: weight for text, weight in weights.items() if wanted(text)}


def _made_of(text: str, parts: Collection[str]) -> bool:
    """A last character may be left over: it says what kind of thing is named (站, 属)."""
    return len(text) < 2 or any(text[:cut] in parts and _made_of(text[cut:], parts) for cut in range(2, len(text) + 1))


class Speller:
    """Spells anything that a list holds."""

    def __init__(self, folder: Path, readings: Readings, names: Names) -> None:
        self._readings, self._names = readings, names
        self._verse = {row.text for row in read_list(folder, "classics-lines")}
        self._verse |= {row.text for row in read_list(folder, "thuocl") if row.note == "poem"}
        self._headwords = {word.text for word in cedict.headwords()}

    def __call__(self, text: str) -> Spellings:
        if DOT in text:
            return in_a_row(map(self._readings.of_word, text.split(DOT)))
        spellings = self._readings.of_word(text)
        if not spellings or text in self._headwords:
            return spellings
        if text in self._verse:
            loosely = self._readings.by_character(text, _LEAST_VERSE_SHARE)
            return normalised(blend(spellings, loosely, _VERSE_BY_CHARACTER), _LEAST_VERSE_SHARE)
        if (as_name := self._names.probability(text)) > _LEAST_SHARE:
            return normalised(blend(spellings, self._names.spellings(text), min(as_name, _SUREST_NAME)), _LEAST_SHARE)
        return spellings


def terms(weights: Mapping[str, float], spell: Speller) -> Iterator[SpeltEntry]:
    for text, weight in weights.items():
        pieces, spellings = _PIECE.findall(text) if DOT in text else text, spell(text)
        for spoken, share in spellings.items():
            yield (
                pieces,
                spoken,
                min(_UNIT_LOG_PROB + _STEEPNESS * math.log(weight), 0) + math.log(share / max(spellings.values())),
            )
