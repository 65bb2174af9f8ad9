"""Lets words that the user has taught into the search. They raise scores and never lower one."""

import math
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple, Protocol

from imelm.candidate import Candidate
from imelm.hypothesis import Hypothesis, Word
from imelm.keys import shared_length
from imelm.lattice import Lattice
from imelm.scoring import Scorer
from imelm.spelling import Looseness, Match
from imelm.tuning import Tuning

LONGEST_WORD = 32  # syllables
_LONGEST_INSIDE = 8  # syllables; a longer word is found only when it opens the composition
_SPLITS = 2  # ways of splitting the keys that are looked up
_CUT_SHORT = (Looseness.INITIAL, Looseness.UNFINISHED)


class TaughtWord(NamedTuple):
    text: str
    syllables: Sequence[str]
    log_prob: float  # whatever the context


class Taught(Protocol):
    @property
    def has_words(self) -> bool: ...

    def words(self, patterns: Sequence[str]) -> Sequence[TaughtWord]:
        """The likeliest words with these syllables. A pattern that ends in `*` is the start of one."""


class TaughtWords:
    def __init__(self, taught: Taught, lattice: Lattice, scorer: Scorer, tuning: Tuning) -> None:
        self._taught, self._lattice, self._scorer, self._tuning = taught, lattice, scorer, tuning

    def apply(self, keys: str, found: list[Hypothesis]) -> list[Candidate]:
        """Lift the hypotheses that end in a taught word, and add the words that the beam has lost.

        Returns the taught words for all of the keys, best first.
        """
        if not self._taught.has_words:
            return []
        found.sort(key=attrgetter("score"), reverse=True)
        floor = found[0].score - self._tuning.revival_margin
        lifts: dict[Hypothesis, float] = {}
        whole: dict[str, Candidate] = {}
        revivals = self._tuning.revivals
        for word, log_prob in self._words(keys, found):
            score = word.parent.score + log_prob - self._spelling_cost(word)
            if word.parent.parent is None:
                syllables, ends = zip(*((match.syllable, end) for match, _, end in word.steps), strict=True)
                whole.setdefault(word.text, Candidate(word.text, score, syllables, ends))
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

    def _words(self, keys: str, found: list[Hypothesis]) -> Iterator[tuple[Word, float]]:
        """A taught word's syllables nearly always fall where some hypothesis has syllables too."""
        asked: set[tuple[str, ...]] = set()
        splits: set[tuple[int, ...]] = set()
        for hypothesis in found:
            path = hypothesis.path()
            split = tuple([step.end for step in path[-_LONGEST_INSIDE:]])
            if split in splits:
                continue
            splits.add(split)
            patterns: tuple[str, ...] = ()
            choices: list[dict[str, Match]] = []
            for first in range(len(path))[::-1][:LONGEST_WORD]:
                pattern, matches = self._pattern(keys, path[first])
                if not pattern:
                    break
                patterns, choices = (pattern, *patterns), [matches, *choices]
                lone_initial = len(patterns) == 1 and pattern.endswith("*")
                if (
                    patterns not in asked
                    and not lone_initial
                    and (first == 0 or len(patterns) <= _LONGEST_INSIDE)
                ):
                    asked.add(patterns)
                    yield from self._spelt(patterns, choices, path[first:])
            if len(splits) == _SPLITS:
                return

    def _spelt(
        self, patterns: Sequence[str], choices: list[dict[str, Match]], steps: list[Hypothesis]
    ) -> Iterator[tuple[Word, float]]:
        lexicon, parent = self._lattice.lexicon, steps[0].parent
        for text, syllables, log_prob in self._taught.words(patterns):
            readings = list(map(lexicon.reading, text, syllables))
            matches = list(map(dict.get, choices, syllables))
            if parent and all(matches) and None not in readings:
                spelt = [(m, r, step.end) for m, r, step in zip(matches, readings, steps, strict=True)]
                yield Word(parent, text, spelt), log_prob  # type: ignore[arg-type]  # no None is left

    def _pattern(self, keys: str, step: Hypothesis) -> tuple[str, dict[str, Match]]:
        match = step.match
        if match.looseness == Looseness.LATIN or not step.parent:
            return "", {}
        if match.looseness not in _CUT_SHORT:
            return match.syllable, {match.syllable: match}
        alternatives = self._lattice.alternatives(keys[step.parent.end : step.end].lstrip("'"), match)
        matches = {other.syllable: other for other in alternatives}
        start = min(matches)[: shared_length(min(matches), max(matches))]
        return start and start + "*", matches

    def _spelling_cost(self, word: Word) -> float:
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
        return math.log1p(math.exp(min(log_prob - (own - step.score), 200)))
