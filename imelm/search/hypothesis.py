"""What the search works with. A hypothesis is a text, a way in which the keys spell it, and its score."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from imelm.candidate import Candidate
from imelm.lm.state_cache import Prefix
from imelm.pinyin.spelling import Looseness, Match
from imelm.search.lattice import NO_READING
from imelm.search.lookahead import NO_TOKENS, LookAheadTokens

by_score = attrgetter("score")


@dataclass(slots=True, eq=False)
class Hypothesis:
    score: float
    prefix: Prefix
    text: str = ""
    parent: "Hypothesis | None" = None  # the same without its last character or Latin word
    match: Match = Match("", 0, Looseness.EXACT)
    end: int = 0  # keys used
    looseness: int = Looseness.EXACT  # of the whole path
    reading: int = NO_READING
    # What the left neighbour says of the last reading, and the part of `score` that stands for that reading.
    # The right neighbour may yet say otherwise.
    evidence: float = -math.inf
    applied_reading_score: float = 0
    # The log-probability of the text as a row of independent words, and each word that is still open:
    # its node, and that log-probability up to it.
    as_words: float = 0
    open_words: Sequence[tuple[int, float]] = ()

    @property
    def abbreviates(self) -> bool:
        """Whether some syllable of it was typed as a bare initial."""
        return bool(self.looseness & Looseness.INITIAL)

    @property
    def unfinished(self) -> bool:
        """Whether its last syllable is cut short, so that no key can follow it."""
        return self.match.looseness == Looseness.UNFINISHED

    def path(self) -> "list[Hypothesis]":
        """One hypothesis for each syllable, ending with this one."""
        steps, step = [], self
        while step.parent is not None:
            steps.append(step)
            step = step.parent
        return steps[::-1]

    def candidate(self, keys: str, score: float) -> Candidate:
        path = self.path()
        syllables = tuple([step.match.syllable for step in path])
        ends = tuple([past_apostrophes(keys, step.end) for step in path] if "'" in keys else [s.end for s in path])
        corrected = bool(self.looseness & Looseness.RESPELT)
        return Candidate(self.text, score, syllables, ends, corrected)


@dataclass(slots=True)
class Column:
    """What the search knows of some keys. Both lists are best first."""

    keys: str
    hypotheses: list[Hypothesis]
    unfinished: list[Hypothesis]
    lookahead: LookAheadTokens = NO_TOKENS
    syllable_count: float = math.inf  # the fewest whole, rightly spelt syllables that make up the keys
    whole_words: Sequence[Candidate] = ()  # what the word sources have for all of the keys, best first
    tree_size: int = 0

    @property
    def all(self) -> list[Hypothesis]:
        return self.hypotheses + self.unfinished

    @property
    def exactly_spelt(self) -> bool:
        """Whether the keys can be read with no guess."""
        return self.syllable_count < math.inf


class Step(NamedTuple):
    """One syllable of a word."""

    match: Match
    reading: int
    end: int  # keys used
    text: str = ""  # what it writes, if that is not just the reading's character: U, ·马


class WordHypothesis(NamedTuple):
    """A word to put after a hypothesis, whatever the beam made of its first character."""

    parent: Hypothesis
    text: str
    steps: Sequence[Step]


def past_apostrophes(keys: str, end: int) -> int:
    return len(keys) - len(keys[end:].lstrip("'"))
