"""Stands between a Composer and the store, and sees that no failure of the store stops the typing."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain

from imelm.candidate import Candidate, Choice
from imelm.errors import StoreError
from imelm.pinyin.lexicon import load_lexicon
from imelm.pinyin.traditional import forms
from imelm.search.words.source import SourceWord
from imelm.translation import NO_NOTICE, Notice
from imelm.tuning import Tuning
from imelm.user.store import HABIT, Update, UserStore, Word, Write
from imelm.user.updates import Teacher, word_of

_HABIT_REACH = 50  # candidates searched for the habit, before it is made up from the store


class Learner:
    def __init__(self, store: UserStore | None, tuning: Tuning = Tuning()) -> None:
        self._store, self._tuning = store, tuning
        self.scheme, self.script = "pinyin", "simplified"  # the Composer keeps these up to date
        self._readable: UserStore | None = None  # the store, if it has words and can be read just now
        self._uses = 0
        self._hidden: set[str] = set()
        self._hidden_for_now: set[str] = set()  # sentences, and whatever could not be stored
        self._offered: dict[Word, int] = {}  # during this composition, with their uses
        self._last_lesson: Update | None = None
        self._notice, self._last_failure = NO_NOTICE, ""

    def take_notice(self) -> Notice:
        notice, self._notice = self._notice, NO_NOTICE
        return notice

    def refresh(self) -> None:
        """Catch up with other processes, as a composition starts."""
        self._offered.clear()
        self._catch_up()
        self._readable = None
        with self._guarded():
            if self._store and (summary := self._store.summary()):
                self._uses, hidden = summary
                self._hidden = self._store.hidden() if hidden else set()
                self._readable = self._store

    def words(self, patterns: Sequence[str]) -> list[SourceWord]:
        try:
            rows = self._readable.matching(patterns) if self._readable else []
        except StoreError as error:
            self._report(error)
            rows = []
        self._offered.update({Word(text, syllables): uses for text, syllables, uses, _ in rows})
        return [SourceWord(text, syllables.split(), self._log_prob(*counts)) for text, syllables, *counts in rows]

    @property
    def has_words(self) -> bool:
        return self._readable is not None

    def _log_prob(self, uses: int, imported: int) -> float:
        tuning = self._tuning
        used = tuning.used_share * uses / (min(self._uses, tuning.used_horizon) + tuning.used_prior)
        # Counts from elsewhere are on any scale, so they only break ties.
        return math.log(min(used, tuning.used_share) + math.exp(tuning.imported_log_prob) * math.log(2 + imported))

    def hides(self, text: str) -> bool:
        return text in self._hidden or text in self._hidden_for_now

    def hide_for_now(self, text: str) -> None:
        """Until the program ends. For a shortcut, the time, and whatever else must not be stored."""
        self._hidden_for_now.add(text)

    def forms(self, candidate: Candidate, before: str) -> list[str]:
        """Its texts in the user's script, likeliest first. What stands `before` it is simplified."""
        return forms(candidate.words or [candidate.text], self.script, before)

    def habit(self, keys: str) -> Word | None:
        with self._guarded():
            return self._readable.habit(keys) if self._readable else None
        return None

    def arrange(self, keys: str, candidates: Iterator[Candidate]) -> Iterator[Candidate]:
        """The habit for these keys first, and what the user has hidden last of all."""
        if habit := self.habit(keys):
            candidates = _led_by(habit, keys, candidates)
        last = []
        for candidate in candidates:
            if self.hides(candidate.text):
                last.append(candidate)
            else:
                yield candidate
        yield from last

    def learn(self, choices: Sequence[Choice]) -> None:
        self._hidden_for_now -= {choice.candidate.text for choice in choices}
        if self._store:
            lesson = self._teacher().lesson(choices)
            if lesson.uses or lesson.choices or not self._hidden.isdisjoint(lesson.chosen):
                self._last_lesson = lesson
                self._write(partial(self._store.learn, lesson))

    def undo_lesson(self) -> None:
        if self._store and self._last_lesson:
            self._write(partial(self._store.unlearn, self._last_lesson))
        self._last_lesson = None

    def keep_lesson(self) -> None:
        self._last_lesson = None

    def is_becoming_habit(self, keys: str, text: str) -> bool:
        with self._guarded():
            return bool(self._readable and 0 < self._readable.strength(keys, text) < HABIT)
        return False

    def forget(self, candidate: Candidate, *, lasting: bool) -> bool:
        """Forget what the user has taught of it; if there is nothing, hide it. Returns whether it forgot."""
        text, teacher, store = candidate.text, self._teacher(), self._store if lasting else None
        with self._guarded():
            if store and (
                store.has_habit(text) or (word_of(candidate) in self._offered and not teacher.is_listed(candidate))
            ):
                self._write(partial(store.remove, [text]))
                return True
        self._hidden_for_now.add(text)
        if store and (len(candidate.syllables) == 1 or teacher.may_keep(candidate)):  # never a sentence
            self._write(partial(store.hide, text))
            if not store.waiting:
                self._hidden_for_now.discard(text)
                self.refresh()
        return False

    def _teacher(self) -> Teacher:
        return Teacher(load_lexicon(), self._offered, self._tuning)

    def _write(self, write: Write) -> None:
        if self._store:
            self._store.waiting.append(write)
        self._catch_up()

    def _catch_up(self) -> None:
        if self._store and self._store.waiting:
            with self._guarded():
                self._store.catch_up()
                self._last_failure = ""

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            self._report(error)

    def _report(self, error: StoreError) -> None:
        self._readable = None
        if str(error) != self._last_failure:
            self._notice = Notice("Typing goes on, but words are not being learned: {}", Notice.of_error(error))
        self._last_failure = str(error)


def _led_by(habit: Word, keys: str, candidates: Iterator[Candidate]) -> Iterator[Candidate]:
    passed: list[Candidate] = []
    for candidate in candidates:
        if candidate.text == habit.text and candidate.ends[-1] == len(keys):
            return chain([candidate], passed, candidates)
        passed.append(candidate)
        if len(passed) == _HABIT_REACH:
            break
    leader = Candidate(habit.text, passed[0].log_prob, tuple(habit.syllables.split()), (len(keys),))
    return chain([leader], (other for other in chain(passed, candidates) if other.text != habit.text))
