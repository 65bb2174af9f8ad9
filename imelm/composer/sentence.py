"""A converted sentence as a row of syllables, so that any part of it can be replaced while it is mended."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

from imelm.candidate import Candidate, Choice
from imelm.search.hypothesis import pieces_of


class Syllable(NamedTuple):
    keys: str
    sound: str  # rightly spelt
    text: str  # as the model knows it; a Latin word is one syllable
    shown: str  # in the user's script
    confidence: float
    starts_word: bool
    pinned_over: str | None = None  # if the typist has pinned it: what stood there
    passed: bool = False  # Tab has gone on from it, so the typist has seen that it is right


def syllables_of(candidate: Candidate, keys: str, shown: str = "") -> list[Syllable]:
    """`keys` start where the candidate does."""
    # A candidate that does not say which keys spell which character is all one piece.
    whole = len(candidate.ends) != len(candidate.syllables)
    pieces = [candidate.text] if whole else pieces_of(candidate)
    sounds = [" ".join(candidate.syllables)] if whole else candidate.syllables
    ends = candidate.ends[-1:] if whole else candidate.ends
    word_starts = set(accumulate(map(len, candidate.words), initial=0))
    spans = pairwise(accumulate(map(len, pieces), initial=0))
    return [
        Syllable(
            keys[first_key:last_key],
            sound,
            candidate.text[start:end],
            (shown or candidate.text)[start:end],
            min(candidate.confidence[start:end], default=1.0),
            start in word_starts,
        )
        for (start, end), (first_key, last_key), sound in zip(spans, pairwise((0, *ends)), sounds, strict=True)
    ]


def keys_of(syllables: Sequence[Syllable]) -> str:
    return "".join([syllable.keys for syllable in syllables])


def text_of(syllables: Sequence[Syllable]) -> str:
    return "".join([syllable.text for syllable in syllables])


def shown_of(syllables: Sequence[Syllable]) -> str:
    return "".join([syllable.shown for syllable in syllables])


def candidate_of(syllables: Sequence[Syllable]) -> Candidate:
    return Candidate(
        text_of(syllables),
        0,
        tuple(sound for syllable in syllables for sound in syllable.sound.split()),
        tuple(accumulate(len(syllable.keys) for syllable in syllables)),
        words=tuple(text_of(syllables[word]) for word in words_of(syllables)),
        confidence=tuple(syllable.confidence for syllable in syllables for _ in syllable.text),
    )


def words_of(syllables: Sequence[Syllable]) -> list[slice]:
    starts = [place for place, syllable in enumerate(syllables) if syllable.starts_word or not place]
    return [slice(start, end) for start, end in pairwise([*starts, len(syllables)])]


@dataclass(slots=True)
class Sentence:
    syllables: list[Syllable]
    focus: slice | None = None  # a word, by its syllables
    _passed: list[slice] = field(default_factory=list)

    @property
    def has_pins(self) -> bool:
        return any(syllable.pinned_over is not None for syllable in self.syllables)

    def move_focus(self, step: int) -> None:
        """Through the words, from the least certain to the most; round again after the last."""
        order = self._least_certain_first()
        place = order.index(self.focus) + step if self.focus in order else min(step, 0)
        self.focus = order[place % len(order)]
        self._passed = order[:place] if 0 < place < len(order) else []

    def note_passed_words(self) -> None:
        """Before a pin: the words that Tab went past on its way here will come last from now on."""
        for word in self._passed:
            self.syllables[word] = [syllable._replace(passed=True) for syllable in self.syllables[word]]
        self._passed = []

    def _least_certain_first(self) -> list[slice]:
        doubts = [(s.passed or s.pinned_over is not None, s.confidence) for s in self.syllables]
        return sorted(words_of(self.syllables), key=lambda word: min(doubts[word]))

    def focus_at(self, caret: int) -> None:
        """On the word whose keys follow the caret; at the end there is none."""
        ends, self._passed = list(accumulate(len(syllable.keys) for syllable in self.syllables)), []
        self.focus = next((word for word in words_of(self.syllables) if caret < ends[word.stop - 1]), None)

    def show_as(self, shown: Callable[[Candidate], str]) -> None:
        """In another script."""
        characters = iter(shown(candidate_of(self.syllables)))
        self.syllables[:] = [s._replace(shown="".join(islice(characters, len(s.text)))) for s in self.syllables]

    def choices(self) -> Iterator[Choice]:
        """For learning: what was pinned is a correction, and the rest was accepted."""
        for pinned, run in groupby(self.syllables, lambda syllable: syllable.pinned_over is not None):
            syllables = list(run)
            for part in [syllables[word] for word in words_of(syllables)] if pinned else [syllables]:
                passed_over = "".join(syllable.pinned_over or syllable.text for syllable in part)
                picked = passed_over != text_of(part) or shown_of(part) != text_of(part)
                yield Choice(candidate_of(part), shown_of(part), keys_of(part), passed_over, pinned and picked)
