"""How likely each reading is: for a character alone, inside a word, and beside a neighbour."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise, product

from training.lexicon.counts import Counts
from training.lexicon.dictionaries import EVERYDAY, Spoken, character_readings, standard_readings

Shares = dict[str, float]  # syllable to probability
Reading = tuple[str, str]  # character and syllable

_ARCHAIC = 1e-5  # the least share of any listed reading, so that it stays typable
_STANDARD = 1e-3  # the least share of a reading that is still in use
_USUAL = 0.7  # alone, a character has its first listed reading this often; else it is read as in words
_UNLISTED_WORD = 0.05  # the odds that a character's word is missing here, against its being known
_GUESSED = 0.15  # in a word with no listed reading, rarer readings of a character are not tried
_SECOND = 0.3  # the share of a word's second everyday reading
_LEAST_LONE = 0.05  # people pick single characters to build names, whatever the corpus does
_TELLING = 0.3  # nats by which a neighbour must move some reading for the pair to be kept


class Readings:
    def __init__(self, listed: Mapping[str, Counter[Spoken]]) -> None:
        self._listed = listed
        self._standard = standard_readings()
        in_words: dict[str, Counter[str]] = defaultdict(Counter)
        for word, votes in listed.items():
            for character, syllable in zip(word, votes.most_common(1)[0][0], strict=True):
                in_words[character][syllable] += 1
        self.alone = {
            character: self._alone(character, syllables, in_words[character])
            for character, syllables in character_readings().items()
        }

    def _alone(self, character: str, syllables: list[str], in_words: Counter[str]) -> Shares:
        standard = self._standard.get(character, syllables)
        usual = next((syllable for syllable in syllables if syllable in standard), syllables[0])
        shares = EVERYDAY["alone"].get(character)
        if shares is None:
            shares = {syllable: (1 - _USUAL) * count / in_words.total() for syllable, count in in_words.items()}
            shares[usual] = shares.get(usual, 0) + _USUAL
        typed: Shares = defaultdict(float, dict.fromkeys(syllables, 0))
        for given, share in _normalised(shares).items():
            for syllable, part in _as_typed(character, given).items():
                typed[syllable] += share * part
        in_use = () if character in EVERYDAY["alone"] else standard
        return {s: max(share, _STANDARD if s in in_use else _ARCHAIC) for s, share in typed.items()}

    def is_standard(self, word: str) -> bool:
        return all(character in self._standard for character in word)

    def of_word(self, word: str) -> dict[Spoken, float]:
        """Each way the word is typed, with its share; nothing if a character has no reading."""
        if not all(character in self.alone for character in word):
            return {}
        typed: dict[Spoken, float] = defaultdict(float)
        for spoken, share in self._with_second_readings(word, self._spoken(word)).items():
            for choice in product(*(_as_typed(*reading).items() for reading in zip(word, spoken, strict=True))):
                syllables = tuple(syllable for syllable, _ in choice)
                if all(syllable in self.alone[c] for c, syllable in zip(word, syllables, strict=True)):
                    typed[syllables] += share * math.prod(part for _, part in choice)
        return typed

    def _spoken(self, word: str) -> dict[Spoken, float]:
        """As listed; else as its longest listed opening, or first character, and then the rest."""
        if word in self._listed:
            votes = self._listed[word]
            # Squared, since a reading that only one dictionary gives is often its mistake.
            total = sum(count**2 for count in votes.values())
            return {spoken: count**2 / total for spoken, count in votes.items()}
        if len(word) == 1:
            return {(s,): share for s, share in _normalised(self.alone[word], least=_GUESSED).items()}
        cut = next((n for n in range(len(word) - 1, 1, -1) if word[:n] in self._listed), 1)
        halves = product(self._spoken(word[:cut]).items(), self._spoken(word[cut:]).items())
        return {head + tail: first * second for (head, first), (tail, second) in halves}

    @staticmethod
    def _with_second_readings(word: str, readings: dict[Spoken, float]) -> dict[Spoken, float]:
        for start in range(len(word) - 1):
            if second := EVERYDAY["second_reading"].get(word[start : start + 2]):
                mixed = defaultdict(float, {spoken: share * (1 - _SECOND) for spoken, share in readings.items()})
                for spoken, share in readings.items():
                    mixed[(*spoken[:start], *second.split(), *spoken[start + 2 :])] += share * _SECOND
                readings = mixed
        return readings


def _as_typed(character: str, syllable: str) -> Shares:
    for given, also, share in EVERYDAY["also_typed"].get(character, ()):
        if given == syllable:
            return {given: 1 - share, also: share}
    return {syllable: 1}


def _normalised(weights: Mapping[str, float], least: float = 0) -> Shares:
    kept = {syllable: weight for syllable, weight in weights.items() if weight >= least * max(weights.values())}
    total = sum(kept.values())
    return {syllable: weight / total for syllable, weight in kept.items()}


class Evidence:
    """Readings weighed by how often the corpus has each word."""

    def __init__(self, readings: Readings, words: Mapping[tuple[str, Spoken], float], counts: Counts) -> None:
        self._counts = counts
        in_words: dict[Reading, float] = defaultdict(float)
        opened: dict[str, float] = defaultdict(float)
        self._pairs: dict[str, dict[Spoken, float]] = defaultdict(lambda: defaultdict(float))
        for (word, spoken), count in words.items():
            opened[word[0]] += count
            for reading in zip(word, spoken, strict=True):
                in_words[reading] += count
            for (left, right), syllables in zip(pairwise(word), pairwise(spoken), strict=True):
                self._pairs[left + right][syllables] += count
        self.reading_counts: dict[Reading, float] = {}
        self.lone: dict[str, float] = {}  # the share of the words that it opens which are just itself
        self.unaided: dict[str, Shares] = {}  # when neither neighbour says anything
        for character, shares in readings.alone.items():
            lone = counts.words[character] + 1
            self.lone[character] = max(lone / (lone + opened[character]), _LEAST_LONE)
            alone = {syllable: share * lone for syllable, share in shares.items()}
            self.unaided[character] = _normalised(
                {s: count + _UNLISTED_WORD * in_words[character, s] for s, count in alone.items()}
            )
            self.reading_counts |= {(character, s): count + in_words[character, s] for s, count in alone.items()}

    def pairs(self) -> Iterator[tuple[Reading, Reading, float, float]]:
        """Two readings in a row, then each one's log-probability given both characters.

        It is minus infinity where the neighbour tells nothing.
        """
        for pair, in_words in self._pairs.items():
            # Where the two meet at a word boundary, each is read as it would be unaided.
            apart = max(self._counts.character_pairs[pair] - sum(in_words.values()), 0)
            left, right = (self._given_pair(pair[side], side, in_words, apart) for side in (0, 1))
            for a, b in product(self.unaided[pair[0]], self.unaided[pair[1]]):
                scores = left.get(a, -math.inf), right.get(b, -math.inf)
                if max(scores) > -math.inf:
                    yield (pair[0], a), (pair[1], b), *scores

    def _given_pair(self, character: str, side: int, in_words: Mapping[Spoken, float], apart: float) -> Shares:
        unaided = self.unaided[character]
        doubt = 0.01 * sum(in_words.values()) ** 0.5  # dictionaries are surer of commoner words
        weights = {syllable: share * (apart + doubt) for syllable, share in unaided.items()}
        for syllables, count in in_words.items():
            weights[syllables[side]] += count
        scores = {syllable: math.log(share) for syllable, share in _normalised(weights).items()}
        return {
            syllable: score
            for syllable, score in scores.items()
            if max(math.exp(score), unaided[syllable]) > 0.01
            and max(abs(scores[s] - math.log(unaided[s])) for s in scores if unaided[s] > 0.01 or s == syllable)
            > _TELLING
        }
