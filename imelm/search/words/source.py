"""What a word source is: it proposes words for the syllables that end at the last key."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from imelm.pinyin.keys import shared_length
from imelm.pinyin.spelling import LONGEST_CODE, Looseness, Match
from imelm.search.hypothesis import Column, Hypothesis, Step, WordHypothesis, by_score
from imelm.search.lattice import NO_READING, Lattice
from imelm.tuning import Floor

OUTRIGHT = Floor((0,))  # as the user's own words are trusted
LONGEST_WORD = 32  # syllables
_LONGEST_INSIDE = 8  # a longer word is found only when it opens the composition
_LONGEST_NAME = 4  # up to this length, a word is found even where no hypothesis splits the keys as it does
_GUIDES = 2  # hypotheses whose splits are looked up


class SourceWord(NamedTuple):
    text: str
    syllables: Sequence[str]  # a letter's is its capital
    log_prob: float  # whatever the context
    pieces: Sequence[str] = ()  # the text for each syllable, unless that is one character each: 卡, 尔, ·马, 克, 思


class Proposal(NamedTuple):
    word: WordHypothesis
    log_prob: float  # whatever the context
    floor: Floor = OUTRIGHT


class WordSource(Protocol):
    def propose(self, query: "WordQuery") -> Iterable[Proposal]:
        """Words that end at the last key. It is called for every key, and must depend on nothing but the query."""


class Slot(NamedTuple):
    """Keys that hold one syllable."""

    pattern: str  # the syllable, or how it starts and then `*`
    matches: dict[str, Match]
    end: int


class Ending(NamedTuple):
    """The last keys as syllables, and what comes before them."""

    parent: Hypothesis
    slots: tuple[Slot, ...]


class WordQuery:
    """What the search knows at one key. `columns` are those before it, and `found` is what ends at it."""

    def __init__(self, keys: str, columns: Sequence[Column], found: list[Hypothesis], lattice: Lattice) -> None:
        self.keys, self.columns, self.found, self.lattice = keys, columns, found, lattice

    def look_up(self, words: Callable[[Sequence[str]], Iterable[SourceWord]]) -> Iterator[Proposal]:
        """Propose whatever a dictionary has for the patterns of each ending."""
        for patterns, ending in self.endings.items():
            for word in words(patterns):
                if spelt := self._spell(ending, word):
                    yield Proposal(spelt, word.log_prob)

    @cached_property
    def endings(self) -> dict[tuple[str, ...], Ending]:
        """The ways to read the last keys that are worth looking up, by their patterns."""
        endings: dict[tuple[str, ...], Ending] = {}
        for ending in (*self._guided_endings(), *self._exact_endings(len(self.keys), ())):
            patterns = tuple([slot.pattern for slot in ending.slots])
            if len(patterns) > 1 or not patterns[0].endswith("*"):
                endings.setdefault(patterns, ending)
        return endings

    def write(
        self, parent: Hypothesis, pieces: Sequence[str], matches: Sequence[Match], ends: Sequence[int]
    ) -> WordHypothesis | None:
        """A word with one piece of text for each match; None if a match cannot stand for its piece."""
        steps = []
        for piece, match, end in zip(pieces, matches, ends, strict=True):
            if match.only not in piece:
                return None
            plain = len(piece) == 1 and not piece.isascii()
            reading = self.lattice.lexicon.reading(piece, match.syllable) if plain else None
            steps.append(Step(match, NO_READING, end, piece) if reading is None else Step(match, reading, end))
        return WordHypothesis(parent, "".join(pieces), steps)

    def _spell(self, ending: Ending, word: SourceWord) -> WordHypothesis | None:
        """None if the ending's keys cannot mean the word's syllables."""
        typed = list(zip(ending.slots, word.syllables, strict=True))
        matches = [slot.matches[syllable] for slot, syllable in typed if syllable in slot.matches]
        if len(matches) < len(typed):
            return None
        return self.write(ending.parent, word.pieces or word.text, matches, [slot.end for slot in ending.slots])

    def _guided_endings(self) -> Iterator[Ending]:
        """As the best hypotheses read the keys, however loosely."""
        splits: set[tuple[int, ...]] = set()
        self.found.sort(key=by_score, reverse=True)
        for hypothesis in self.found:
            path = hypothesis.path()[-LONGEST_WORD:]
            if (split := tuple([step.end for step in path[-_LONGEST_INSIDE:]])) in splits:
                continue
            splits.add(split)
            slots: tuple[Slot, ...] = ()
            for step in reversed(path):
                if not (parent := step.parent) or not (slot := self._slot(self.keys[parent.end : step.end], step)):
                    break
                slots = (slot, *slots)
                if len(slots) <= _LONGEST_INSIDE or not parent.parent:
                    yield Ending(parent, slots)
            if len(splits) == _GUIDES:
                return

    def _slot(self, keys: str, step: Hypothesis) -> Slot | None:
        match = step.match
        if not match.looseness & (Looseness.INITIAL | Looseness.UNFINISHED | Looseness.LATIN):
            return Slot(match.syllable, {match.syllable: match}, step.end)
        if match.looseness == Looseness.LATIN:
            return None
        matches = {other.syllable: other for other in self.lattice.alternatives(keys.lstrip("'"), match)}
        start = min(matches)[: shared_length(min(matches), max(matches))]
        return Slot(start + "*", matches, step.end) if start else None

    def _exact_endings(self, end: int, later: tuple[Slot, ...]) -> Iterator[Ending]:
        """Every split into whole syllables: 许安然 must be found though the beam reads only xuan'ran."""
        end = len(self.keys[:end].rstrip("'"))
        for start in range(max(end - LONGEST_CODE, 0), end):
            if match := self.lattice.spelling.codes.get(self.keys[start:end]):
                slots = (Slot(match.syllable, {match.syllable: match}, end), *later)
                for parent in self.columns[start].hypotheses[:1]:
                    yield Ending(parent, slots)
                if len(slots) < _LONGEST_NAME:
                    yield from self._exact_endings(start, slots)
