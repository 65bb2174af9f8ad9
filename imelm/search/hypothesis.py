"""What the search works with. A hypothesis is a text, a way in which the keys spell it, and its score."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from imelm.candidate import Candidate
from imelm.lm.state_cache import Prefix
from imelm.pinyin.spelling import Looseness, Match
from imelm.search.lattice import NO_READING
from imelm.search.lookahead import NO_TRAILS, Trails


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
    # What the left neighbour says of the last reading, and what that reading has been charged so far.
    # The right neighbour may yet say otherwise.
    evidence: float = -math.inf
    charged: float = 0
    # The log-probability of the text as a row of independent words, and each word that is still open:
    # its node, and that log-probability up to it.
    as_words: float = 0
    open_words: Sequence[tuple[int, float]] = ()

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
    """What the search knows of the keys so far. Both lists are best first."""

    hypotheses: list[Hypothesis]
    unfinished: list[Hypothesis]  # their last syllable is cut short, so no key can follow it
    trails: Trails = NO_TRAILS
    syllable_count: float = math.inf  # the fewest whole, rightly spelt syllables that make up the keys
    taught: Sequence[Candidate] = ()  # the user's own words for all these keys
    tree_size: int = 0

    @property
    def all(self) -> list[Hypothesis]:
        return self.hypotheses + self.unfinished


class Revival(NamedTuple):
    """Characters to put after a hypothesis, whatever the beam made of the first of them."""

    parent: Hypothesis
    text: str
    steps: Sequence[tuple[Match, int, int]]  # the match, the reading and the keys used


def past_apostrophes(keys: str, end: int) -> int:
    return len(keys) - len(keys[end:].lstrip("'"))
