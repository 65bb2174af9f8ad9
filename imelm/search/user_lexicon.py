"""Lets words that the user has taught into the search. They raise scores and never lower one."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import attrgetter, or_
from typing import NamedTuple, Protocol

from imelm.candidate import Candidate
from imelm.pinyin.keys import shared_length
from imelm.pinyin.spelling import LONGEST_CODE, Looseness, Match
from imelm.search.hypothesis import Column, Hypothesis, Revival
from imelm.search.lattice import Lattice
from imelm.search.scoring import Scorer
from imelm.tuning import Tuning

LONGEST_WORD = 32  # syllables
_LONGEST_INSIDE = 8  # a longer word is found only when it opens the composition
_LONGEST_NAME = 4  # up to this length, a word is found even where no hypothesis splits the keys as it does
_GUIDES = 2  # hypotheses whose splits are looked up


class TaughtWord(NamedTuple):
    text: str
    syllables: Sequence[str]
    log_prob: float  # whatever the context


class Taught(Protocol):
    @property
    def has_words(self) -> bool: ...

    def words(self, patterns: Sequence[str]) -> Sequence[TaughtWord]:
        """The likeliest words with these syllables. A pattern that ends in `*` is the start of one."""


class _Slot(NamedTuple):
    """Keys that hold one syllable."""

    pattern: str
    matches: dict[str, Match]
    end: int


_Ending = tuple[Hypothesis, tuple[_Slot, ...]]  # the last keys as syllables, and what comes before them


class TaughtWords:
    def __init__(self, taught: Taught, lattice: Lattice, scorer: Scorer, tuning: Tuning) -> None:
        self._taught, self._lattice, self._scorer, self._tuning = taught, lattice, scorer, tuning

    def apply(self, keys: str, columns: Sequence[Column], found: list[Hypothesis]) -> list[Candidate]:
        """Lift the hypotheses that end in a taught word, and add the words that the beam has lost.

        Returns the taught words for all of the keys, best first.
        """
        if not self._taught.has_words:
            return []
        found.sort(key=attrgetter("score"), reverse=True)
        floor = found[0].score - self._tuning.full_beam.revival_margin
        lifts: dict[Hypothesis, float] = {}
        whole: dict[str, Candidate] = {}
        revivals = self._tuning.revivals
        endings = [*self._guided_endings(keys, found), *self._exact_endings(keys, columns, len(keys), ())]
        for word, log_prob in self._words(endings):
            score = word.parent.score + log_prob - self._spelling_cost(word)
            if word.parent.parent is None and (candidate := self._candidate(word, score)):
                whole.setdefault(word.text, candidate)
            holders = [h for h in found if h.text.endswith(word.text) and h.match == word.steps[-1][0]]
            if not holders and score > floor and revivals and (revived := self._scorer.spell_out(word)):
                found.append(revived)
                holders.append(revived)
                revivals -= 1
            for holder in holders:
                lifts[holder] = max(lifts.get(holder, 0), self._lift(holder, len(word.text), log_prob))
        for hypothesis, lift in lifts.items():
            hypothesis.score += lift
        return sorted(whole.values(), key=attrgetter("log_prob"), reverse=True)

    def _guided_endings(self, keys: str, found: list[Hypothesis]) -> Iterator[_Ending]:
        """As the best hypotheses read the keys, however loosely."""
        splits: set[tuple[int, ...]] = set()
        for hypothesis in found:
            path = hypothesis.path()[-LONGEST_WORD:]
            if (split := tuple([step.end for step in path[-_LONGEST_INSIDE:]])) in splits:
                continue
            splits.add(split)
            slots: tuple[_Slot, ...] = ()
            for step in reversed(path):
                if not (parent := step.parent) or not (slot := self._slot(keys[parent.end : step.end], step)):
                    break
                slots = (slot, *slots)
                if len(slots) <= _LONGEST_INSIDE or not parent.parent:
                    yield parent, slots
            if len(splits) == _GUIDES:
                return

    def _slot(self, keys: str, step: Hypothesis) -> _Slot | None:
        match = step.match
        if not match.looseness & (Looseness.INITIAL | Looseness.UNFINISHED | Looseness.LATIN):
            return _Slot(match.syllable, {match.syllable: match}, step.end)
        if match.looseness == Looseness.LATIN:
            return None
        matches = {other.syllable: other for other in self._lattice.alternatives(keys.lstrip("'"), match)}
        start = min(matches)[: shared_length(min(matches), max(matches))]
        return _Slot(start + "*", matches, step.end) if start else None

    def _exact_endings(
        self, keys: str, columns: Sequence[Column], end: int, later: tuple[_Slot, ...]
    ) -> Iterator[_Ending]:
        """Every split into whole syllables: 许安然 must be found though the beam reads only xuan'ran."""
        end = len(keys[:end].rstrip("'"))
        for start in range(max(end - LONGEST_CODE, 0), end):
            if match := self._lattice.spelling.codes.get(keys[start:end]):
                slots = (_Slot(match.syllable, {match.syllable: match}, end), *later)
                for parent in columns[start].hypotheses[:1]:
                    yield parent, slots
                if len(slots) < _LONGEST_NAME:
                    yield from self._exact_endings(keys, columns, start, slots)

    def _words(self, endings: list[_Ending]) -> Iterator[tuple[Revival, float]]:
        lexicon, asked = self._lattice.lexicon, set()
        for parent, slots in endings:
            patterns = tuple([slot.pattern for slot in slots])
            if patterns in asked or (len(slots) == 1 and patterns[0].endswith("*")):
                continue
            asked.add(patterns)
            for text, syllables, log_prob in self._taught.words(patterns):
                steps = [
                    (slot.matches[syllable], reading, slot.end)
                    for slot, character, syllable in zip(slots, text, syllables, strict=True)
                    if syllable in slot.matches and (reading := lexicon.reading(character, syllable)) is not None
                ]
                if len(steps) == len(slots):
                    yield Revival(parent, text, steps), log_prob

    def _candidate(self, word: Revival, score: float) -> Candidate | None:
        looseness = reduce(or_, [match.looseness for match, _, _ in word.steps])
        if looseness & Looseness.GUESSED and self._lattice.lexicon.is_crude(word.text):
            return None
        syllables, ends = zip(*((match.syllable, end) for match, _, end in word.steps), strict=True)
        return Candidate(word.text, score, syllables, ends, bool(looseness & Looseness.RESPELT))

    def _spelling_cost(self, word: Revival) -> float:
        cost, looseness = 0.0, word.parent.looseness
        for match, _, _ in word.steps:
            cost += self._scorer.spelling_cost(looseness, match)
            looseness |= match.looseness
        return cost

    def _lift(self, hypothesis: Hypothesis, length: int, log_prob: float) -> float:
        """The word becomes as likely as the model and the user's history make it together."""
        own, step = hypothesis.score, hypothesis
        for _ in range(length):
            if step.parent:
                own += self._scorer.spelling_cost(step.parent.looseness, step.match)
                step = step.parent
        odds = log_prob - (own - step.score)
        return max(odds, 0) + math.log1p(math.exp(-abs(odds)))
