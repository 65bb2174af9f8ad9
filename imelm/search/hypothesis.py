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
    # its node, that log-probability up to it, and its syllables so far.
    as_words: float = 0
    open_words: Sequence[tuple[int, float, int]] = ()
    word_length: int = 1  # syllables in the last word of that row
    alone_bonus: float = 0  # it is one listed entry, which is likelier if no more keys follow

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
        return Candidate(self.text, score, syllables, ends, corrected, self._words(path))

    def _words(self, path: "list[Hypothesis]") -> tuple[str, ...]:
        words, count = [], len(path)
        while count > 0:
            last = path[count - 1]
            count -= last.word_length
            words.append(last.text[len(path[count - 1].text) if count > 0 else 0 :])
        return tuple(words[::-1]) if len(words) > 1 else ()

    def moved(self, parent: "Hypothesis", onto: "Hypothesis", shift: int) -> "Hypothesis":
        """The same last step after another hypothesis than its `parent`, and `shift` keys further on."""
        return Hypothesis(
            onto.score + self.score - parent.score,
            self.prefix,
            onto.text + self.text[len(parent.text) :],
            onto,
            self.match,
            self.end + shift,
            onto.looseness | self.match.looseness,
            self.reading,
            self.evidence,
            self.applied_reading_score,
            self.as_words,
            self.open_words,
            self.word_length,
        )


@dataclass(slots=True, eq=False)
class Column:
    """What the search knows of some keys. Both lists are best first."""

    keys: str
    hypotheses: list[Hypothesis]
    unfinished: list[Hypothesis]
    lookahead: LookAheadTokens = NO_TOKENS
    syllable_count: float = math.inf  # the fewest whole, rightly spelt syllables that make up the keys
    whole_words: Sequence[Candidate] = ()  # the user's own for all of the keys, best first
    listed_words: Sequence[Candidate] = ()  # the same from the lexicon's lists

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


def pieces_of(candidate: Candidate) -> Sequence[str]:
    """The text of each syllable. A space or a dot goes with what follows it."""
    text = candidate.text
    if len(text) == len(candidate.syllables):
        return text
    pieces = []
    for syllable in candidate.syllables[:-1]:
        gap = len(text) - len(text.lstrip(" ·"))
        length = gap + (len(syllable) if text[gap:].lower().startswith(syllable.lower()) else 1)
        pieces.append(text[:length])
        text = text[length:]
    return [*pieces, text]


def past_apostrophes(keys: str, end: int) -> int:
    while keys.startswith("'", end):
        end += 1
    return end
