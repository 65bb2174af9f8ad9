"""The arcs of the lattice: for a few keys, every character that they may mean, as arrays."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from imelm.lm.model import Floats
from imelm.lm.tokens import FIRST_HAN, LATIN, RARE, Vocabulary
from imelm.loading import loaded_once
from imelm.pinyin.capitals import verbatim_match
from imelm.pinyin.lexicon import Indices, Lexicon, load_lexicon
from imelm.pinyin.schemes import Scheme
from imelm.pinyin.spelling import Looseness, Match, Spelling
from imelm.tuning import Tuning

LONGEST_ARC = 20  # keys; a Latin word may be this long
NO_READING = -1
_CACHED_ARCS = 1024
_VOWELS = frozenset("aeiou")
_COMMON_READINGS = 12  # of each syllable; enough to tell how likely it is
SEPARATOR = "'"  # a key that ends the arc before it, and belongs to none

_Integers = NDArray[np.integer[Any]]  # narrow ones, since arcs are cached


class Runs(NamedTuple):
    """Syllables as ranges of readings, which is how the trie is searched."""

    bounds: Indices  # each run's first and past-last, in one row
    costs: Floats


@dataclass(frozen=True, slots=True)
class Arc:
    """The arrays have one entry for each option: a reading, or a Latin word."""

    matches: list[Match]
    slots: _Integers  # into `matches`
    readings: _Integers
    tokens: _Integers
    points: _Integers  # code points
    costs: Floats  # of the spelling and, if its neighbours suit it, the reading
    upper_bounds: Floats  # the most that an option adds to the LSTM's score, rarity included
    openers: _Integers  # the options that may open a word of the lexicon
    whole: dict[str, Match]  # by syllable: the matches that look-ahead follows
    runs: Runs  # the same
    least_cost: float
    typical: float  # the log-probability of these keys, knowing nothing of the context
    exact: bool  # the keys are a syllable
    abbreviates: bool  # the keys are a bare initial


class ArcPair(NamedTuple):
    """Two arcs that stand only together: two syllables whose letters were swapped where they meet."""

    start: int
    middle: int
    first: Arc
    second: Arc


class Completions(NamedTuple):
    """The common readings whose keys start alike. The arrays have one entry for each."""

    next_keys: list[str]
    slots: Indices  # into `next_keys`
    tokens: Indices
    upper_bounds: Floats


class Lattice:
    """Shared by every search with the same model and spelling."""

    def __init__(self, lexicon: Lexicon, vocabulary: Vocabulary, spelling: Spelling, tuning: Tuning) -> None:
        self.lexicon, self.spelling, self._tuning = lexicon, spelling, tuning
        tokens = vocabulary.classify(lexicon.reading_points).astype(np.intp)
        rare, counts = tokens < FIRST_HAN, lexicon.reading_count
        self.tokens: Indices = np.where(rare, RARE, tokens)
        totals = np.bincount(lexicon.reading_points, counts)[lexicon.reading_points].astype(np.float32)
        # The model sees a rare character only as a class, so it pays to be picked from among its class.
        self.rarity: Floats = np.log(np.where(rare, totals / (counts[rare].sum() + 1), 1), dtype=np.float32)
        self.upper_bounds: Floats = self.rarity + np.maximum(
            lexicon.reading_log_prob, np.log(counts / totals, dtype=np.float32)
        )
        # From an upper bound to the score of a character that is a word by itself.
        self.lone_offsets: Floats = lexicon.reading_log_prob + lexicon.lone_log_prob + self.rarity - self.upper_bounds
        self.arc = lru_cache(_CACHED_ARCS)(self._arc)
        self._slipped_arc = lru_cache(_CACHED_ARCS)(self._as_slip)
        self.completions = lru_cache(_CACHED_ARCS)(self._completions)
        self.alternatives = lru_cache(_CACHED_ARCS)(self._alternatives)

    def arcs_to(self, keys: str) -> Iterator[tuple[int, Arc]]:
        """Each arc that ends at the last key, with the index of its first key."""
        for start in range(max(0, len(keys) - LONGEST_ARC), len(keys)):
            if arc := self.arc_for(keys[start:]):
                yield start, arc

    def arc_for(self, keys: str) -> Arc | None:
        return self.arc(keys) if keys in self.spelling or self._latin_match(keys) else None

    def _latin_match(self, keys: str) -> Match | None:
        if not keys.islower():
            return verbatim_match(keys, self.lexicon, self.spelling, self._tuning)
        if not (listed := self.lexicon.latin_word(keys)):
            return None
        word, log_prob = listed
        ordinary = len(word) > 2 and word.islower() and not _VOWELS.isdisjoint(word[1:])
        return Match(word, self._tuning.latin_cost - log_prob - self._tuning.english_bonus * ordinary, Looseness.LATIN)

    def _completions(self, start: str) -> Completions:
        """For guessing the key after the `start` of a syllable."""
        found = {
            (code[len(start)], reading)
            for code, match in self.spelling.codes.items()
            if code.startswith(start) and code != start
            for reading in self.lexicon.readings_of_syllable(match.syllable)[:_COMMON_READINGS]
        }
        keys, slots = np.unique([key for key, _ in sorted(found)], return_inverse=True)
        readings = np.array([reading for _, reading in sorted(found)], np.intp)
        return Completions(keys.tolist(), slots, self.tokens[readings], self.upper_bounds[readings])

    def arc_pairs_to(self, keys: str) -> Iterator[ArcPair]:
        for start, first, second in self.spelling.swaps(keys):
            yield ArcPair(start, start + len(first), self._slipped_arc(first), self.arc(second))

    def _as_slip(self, code: str) -> Arc:
        """The arc of a right spelling that was not typed rightly."""
        exact = [match.syllable for match in self.spelling.matches(code) if match.looseness == Looseness.EXACT]
        return self._build([Match(syllable, self._tuning.slip_cost, Looseness.CORRECTED) for syllable in exact])

    def _alternatives(self, keys: str, match: Match) -> list[Match]:
        """Every way to read the keys as loosely as `match` does. A correction stands for itself alone."""
        matches = self.arc(keys).matches if keys in self.spelling else []
        if match.looseness == Looseness.CORRECTED or match not in matches:  # not there after a swap
            return [match]
        loosely = match.looseness & ~Looseness.FUZZY
        return [other for other in matches if other.looseness & ~Looseness.FUZZY == loosely]

    def options(self, match: Match) -> Indices:
        readings = self._readings(match)
        return np.arange(readings.start, readings.stop)

    def _readings(self, match: Match) -> range:
        if match.only and (reading := self.lexicon.reading(match.only, match.syllable)) is not None:
            return range(reading, reading + 1)
        return self.lexicon.readings_of_syllable(match.syllable)

    def _arc(self, keys: str) -> Arc:
        return self._build(self.spelling.matches(keys), self._latin_match(keys), keys in self.spelling.codes)

    def _build(self, matches: list[Match], latin: Match | None = None, exact: bool = False) -> Arc:
        groups = [self.options(match) for match in matches]
        readings = np.concatenate([np.empty(0, np.intp), *groups])
        slots = np.arange(len(groups)).repeat([len(group) for group in groups] or 0)
        costs = np.array([match.cost for match in matches], np.float32)[slots]
        weights = self.lexicon.reading_frequency[readings] - costs
        typical = float(np.logaddexp.reduce(weights))
        if len(readings) > (most := self._tuning.arc_options):
            kept = np.sort(weights.argpartition(-most)[-most:])
            readings, slots, costs = readings[kept], slots[kept], costs[kept]
        followed = [not match.slip and match.looseness != Looseness.UNFINISHED for match in matches]
        whole = {match.syllable: match for match, follow in zip(matches, followed, strict=True) if follow}
        openers = np.flatnonzero(np.array(followed, bool)[slots])
        tokens, upper_bounds = self.tokens[readings], self.upper_bounds[readings] - costs
        costs = self.rarity[readings] - upper_bounds
        points = self.lexicon.reading_points[readings]
        if latin:
            cost = latin.cost
            slots, readings = np.append(slots, len(matches)), np.append(readings, NO_READING)
            tokens, points = np.append(tokens, LATIN), np.append(points, np.uint32(0))
            costs, upper_bounds = np.append(costs, np.float32(cost)), np.append(upper_bounds, np.float32(-cost))
            matches.append(latin)
            typical = max(typical, self._tuning.latin_log_prob - cost)
        return Arc(
            matches=matches,
            slots=slots.astype(np.uint16),
            readings=readings.astype(np.int32),
            tokens=tokens.astype(np.uint16),
            points=points.astype(np.int32),
            costs=costs,
            upper_bounds=upper_bounds,
            openers=openers.astype(np.uint16),
            whole=whole,
            runs=self.runs(whole.values()),
            least_cost=min(match.cost for match in matches),
            typical=typical,
            exact=exact,
            abbreviates=not exact and any(match.looseness == Looseness.INITIAL for match in matches),
        )

    def runs(self, matches: Iterable[Match]) -> Runs:
        bounds: list[int] = []
        costs: list[float] = []
        for match in sorted(matches):
            readings = self._readings(match)
            if costs and (bounds[-1], costs[-1]) == (readings.start, match.cost):
                bounds[-1] = readings.stop
            else:
                bounds += readings.start, readings.stop
                costs.append(match.cost)
        return Runs(np.array(bounds, np.intp), np.array(costs, np.float32))


@loaded_once
def load_spelling(scheme: Scheme, fuzzy: frozenset[str], tuning: Tuning) -> Spelling:
    return Spelling(load_lexicon().syllables, scheme, fuzzy, tuning)


@loaded_once
def load_lattice(vocabulary: Vocabulary, spelling: Spelling, tuning: Tuning) -> Lattice:
    return Lattice(load_lexicon(), vocabulary, spelling, tuning)
