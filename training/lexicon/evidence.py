"""How likely each reading is in running text: alone, and beside a neighbour."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise, product

from training.lexicon.cedict import Spoken
from training.lexicon.counts import Counts
from training.lexicon.readings import Readings, Shares, normalised

Reading = tuple[str, str]  # character and syllable

_UNLISTED_WORD = 0.05  # the odds that a character's word is missing here, against its being known
_LEAST_LONE = 0.05  # people pick single characters to build names, whatever the corpus does
_TELLING = 0.3  # nats by which a neighbour must move some reading for the pair to be kept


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
            self.unaided[character] = normalised(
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
        scores = {syllable: math.log(share) for syllable, share in normalised(weights).items()}
        return {
            syllable: score
            for syllable, score in scores.items()
            if max(math.exp(score), unaided[syllable]) > 0.01
            and max(abs(scores[s] - math.log(unaided[s])) for s in scores if unaided[s] > 0.01 or s == syllable)
            > _TELLING
        }
