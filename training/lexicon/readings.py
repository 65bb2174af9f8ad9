"""How characters and words are read: as the dictionaries say, and worked out where they are silent."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import TypeVar

from training.lexicon.cedict import Spoken
from training.lexicon.dictionaries import EVERYDAY, audited_readings, character_readings, standard_readings

Shares = dict[str, float]  # syllable to probability
Spellings = dict[Spoken, float]  # the same for a word
_Key = TypeVar("_Key")

_ARCHAIC = 1e-5  # the least share of any listed reading, so that it stays typable
_STANDARD = 1e-3  # the least share of a reading that is still in use
_USUAL = 0.7  # alone, a character has its first listed reading this often; else it is read as in words
_UNSEEN = 0.03  # what a word that the corpus lacks says of its characters; one that it has once says 0.7
_AS_ALONE = 0.3  # a character that is in no known part of a word may be a word by itself
_GUESSED = 0.12  # beside the likeliest guess at a word, one that is less likely than this is dropped
_MOST_GUESSES = 6
_RARE = 0.03  # among the words that hold a character
_DOUBT, _DOUBT_OF_RARE = 0.15, 0.5
_SECOND = 0.3  # the share of a word's second everyday reading


def normalised(weights: Mapping[_Key, float], least: float = 0) -> dict[_Key, float]:
    """As shares, without those under `least` times the largest."""
    floor = least * max(weights.values())
    kept = {key: weight for key, weight in weights.items() if weight >= floor}
    total = sum(kept.values())
    return {key: weight / total for key, weight in kept.items()}


def blend(first: Mapping[_Key, float], second: Mapping[_Key, float], second_share: float) -> dict[_Key, float]:
    return {
        key: (1 - second_share) * first.get(key, 0) + second_share * second.get(key, 0) for key in [*first, *second]
    }


def in_a_row(parts: Iterable[Spellings], least: float = _GUESSED) -> Spellings:
    """The likely ways to type the parts one after another."""
    whole: Spellings = {(): 1}
    for part in parts:
        whole = {head + tail: share * other for head, share in whole.items() for tail, other in part.items()}
        if len(whole) > 1:
            whole = normalised(dict(Counter(whole).most_common(_MOST_GUESSES)), least)
    return whole


class Readings:
    def __init__(self, listed: Mapping[str, Counter[Spoken]], word_counts: Counter[str]) -> None:
        self._standard, self._known = standard_readings(), character_readings()
        self._listed = {word: valid for word, votes in listed.items() if (valid := self._valid(word, votes))}
        self._audited = audited_readings()
        self._counts, self._total = word_counts, word_counts.total()
        in_words: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for word, votes in self._listed.items():
            for character, syllable in zip(word, max(votes, key=votes.__getitem__), strict=True):
                in_words[character][syllable] += math.log1p(word_counts[word]) + _UNSEEN
        self._in_words = {character: normalised(weights) for character, weights in in_words.items()}
        self.alone = {character: self._alone(character, syllables) for character, syllables in self._known.items()}
        self._of_part = cache(self._spell_part)

    def _valid(self, word: str, votes: Counter[Spoken]) -> dict[Spoken, int]:
        """A dictionary that gives a character a reading that it never has is mistaken."""
        return {
            spoken: count
            for spoken, count in votes.items()
            if all(syllable in self._known.get(c, ()) for c, syllable in zip(word, spoken, strict=True))
        }

    def _alone(self, character: str, syllables: list[str]) -> Shares:
        standard = self._standard.get(character, syllables)
        usual = {next((syllable for syllable in syllables if syllable in standard), syllables[0]): 1.0}
        given = EVERYDAY["alone"].get(character)
        shares = given or blend(self._in_words.get(character, usual), usual, _USUAL)
        typed: Shares = defaultdict(float, dict.fromkeys(syllables, 0))
        for spoken, share in normalised(shares).items():
            for syllable, part in _as_typed(character, spoken).items():
                typed[syllable] += share * part
        return {s: max(share, _STANDARD if s in standard and not given else _ARCHAIC) for s, share in typed.items()}

    def is_standard(self, word: str) -> bool:
        return all(character in self._standard for character in word)

    def of_word(self, word: str) -> Spellings:
        """Each way the word is typed, with its share; nothing if a character has no reading."""
        if not all(character in self.alone for character in word):
            return {}
        return self._guess(word) if self._is_guessed(word) else self._of_part(word)

    def by_character(self, word: str, least: float = _GUESSED) -> Spellings:
        """For text that is not made of today's words: names and verse."""
        return in_a_row(map(self._of_part, word), least)

    def _is_guessed(self, word: str) -> bool:
        return word not in self._listed and word not in self._audited

    def _guess(self, word: str) -> Spellings:
        return in_a_row(map(self._of_part, self._parts(word)))

    def _parts(self, word: str) -> list[str]:
        """Its likeliest split into characters and shorter words whose readings are known."""
        best: list[tuple[float, list[str]]] = [(1, [])]  # for each length: a probability, and the parts
        for end in range(1, len(word) + 1):
            best.append(
                max(
                    (best[start][0] * (self._counts[part] + _UNSEEN) / self._total, [*best[start][1], part])
                    for start in range(end)
                    if len(part := word[start:end]) == 1 or (part != word and not self._is_guessed(part))
                )
            )
        return best[-1][1]

    def _of_character(self, character: str) -> Spellings:
        alone = self.alone[character]
        shares = blend(self._in_words.get(character, alone), alone, _AS_ALONE)
        return {(syllable,): share for syllable, share in shares.items()}

    def _spell_part(self, part: str) -> Spellings:
        if len(part) == 1:
            return self._of_character(part)
        given = self._as_audited(part) if part in self._audited else self._as_listed(part)
        typed: Spellings = defaultdict(float)
        for spoken, share in _with_second_readings(part, given).items():
            for choice in product(*(_as_typed(*reading).items() for reading in zip(part, spoken, strict=True))):
                syllables = tuple(syllable for syllable, _ in choice)
                if all(syllable in self.alone[c] for c, syllable in zip(part, syllables, strict=True)):
                    typed[syllables] += share * math.prod(fraction for _, fraction in choice)
        return dict(typed)

    def _as_audited(self, word: str) -> Spellings:
        rest = self._as_listed(word) if word in self._listed else self._guess(word)
        likeliest = zip(word, max(rest, key=rest.__getitem__), strict=True)
        choices = [self._audited[word].get(character, [syllable]) for character, syllable in likeliest]
        return normalised(dict.fromkeys(product(*choices), 1))

    def _as_listed(self, word: str) -> Spellings:
        votes = self._listed[word]
        # Squared, since a reading that only one dictionary gives is often its mistake.
        given = normalised({spoken: count**2 for spoken, count in votes.items()})
        if sum(votes.values()) > 1 or not self._counts[word]:
            return given
        # One dictionary alone is sometimes wrong about a word that people use, most of all with a rare reading.
        rarest = min(self._in_words[c][s] for c, s in zip(word, next(iter(votes)), strict=True))
        return blend(given, normalised(self._guess(word), least=1), _DOUBT_OF_RARE if rarest < _RARE else _DOUBT)


def _with_second_readings(word: str, spellings: Spellings) -> Spellings:
    for start in range(len(word) - 1):
        if second := EVERYDAY["second_reading"].get(word[start : start + 2]):
            changed = {(*s[:start], *second.split(), *s[start + 2 :]): share for s, share in spellings.items()}
            spellings = blend(spellings, changed, _SECOND)
    return spellings


def _as_typed(character: str, syllable: str) -> Shares:
    for given, also, share in EVERYDAY["also_typed"].get(character, ()):
        if given == syllable:
            return {given: 1 - share, also: share}
    return {syllable: 1}
