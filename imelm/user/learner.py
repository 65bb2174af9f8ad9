"""Stands between a Composer and the store, and sees that no failure of the store stops the typing."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain

from imelm.candidate import Candidate, Choice
from imelm.errors import StoreError
from imelm.pinyin.lexicon import load_lexicon
from imelm.pinyin.scripts import TRADITIONAL_SCRIPTS
from imelm.search.words.source import SourceWord
from imelm.translation import NO_NOTICE, Notice
from imelm.tuning import Tuning
from imelm.user.database import StoreBusyError, StoreRepairedError
from imelm.user.edit import Undo
from imelm.user.own_forms import OwnForms
from imelm.user.records import HABIT, LONGEST_WORD, Update, Word, may_be_hidden, pieces_of
from imelm.user.store import Entry, Summary, UserStore, Write
from imelm.user.updates import UpdateBuilder, readings_in

_HABIT_REACH = 50  # candidates searched for the habit, before it is made up from the store
_LATIN_WORD = re.compile(f"[A-Za-z]{{2,{LONGEST_WORD}}}")
_MAX_MIXED = 2000


class Learner:
    def __init__(self, store: UserStore | None, tuning: Tuning = Tuning()) -> None:
        self._store, self._tuning = store, tuning
        self.scheme, self.script = "pinyin", "simplified"  # the Composer keeps these up to date
        self._readable: UserStore | None = None  # the store, if it has words and can be read just now
        self._summary = Summary(0, 0)
        self._looked_up: dict[tuple[str, ...], list[SourceWord]] = {}  # during this composition
        # These four are copies of what the store holds, as of its revision.
        self.latin_words: dict[str, SourceWord] = {}  # those with no Chinese in them, by their keys
        self.lettered_words: list[SourceWord] = []  # those with both: U盘
        self._hidden: set[str] = set()
        self._forms: dict[tuple[str, str], str] = {}
        self._hidden_for_now: set[str] = set()  # sentences, and whatever else could not be stored
        self._last: list[Undo] = []  # of the latest commit, for as long as Backspace would take it back
        self._notice, self._last_failure = NO_NOTICE, ""

    def take_notice(self) -> Notice:
        notice, self._notice = self._notice, NO_NOTICE
        return notice

    def refresh(self) -> None:
        """Catch up with other processes, as a composition starts."""
        self._catch_up()
        self._readable = None
        with self._reading():
            if self._store and (summary := self._store.summary()):
                self._summary = self._summary._replace(weight=summary.weight)
                if summary != self._summary:
                    self._copy(self._store)
                self._readable, self._summary = self._store, summary

    def _copy(self, store: UserStore) -> None:
        self._hidden, self._forms = store.hidden(), store.forms()
        words = list(map(self._source_word, store.lettered()))
        self.latin_words = {keys.lower(): w for w in reversed(words) if (keys := "".join(w.syllables)).isupper()}
        self.lettered_words = [word for word in words if not "".join(word.syllables).isupper()][:_MAX_MIXED]

    @property
    def has_words(self) -> bool:
        return self._readable is not None

    def words(self, patterns: Sequence[str]) -> list[SourceWord]:
        key = tuple(patterns)
        if self._readable and key not in self._looked_up:
            with self._reading():
                self._looked_up[key] = list(map(self._source_word, self._readable.matching(patterns)))
        return self._looked_up.get(key, [])

    def _source_word(self, entry: Entry) -> SourceWord:
        (text, spelt, weight, imported), tuning = entry, self._tuning
        used = tuning.used_share * weight / (min(self._summary.weight, tuning.used_horizon) + tuning.used_prior)
        # Counts from elsewhere are on any scale, so they only break ties.
        share = min(used, tuning.used_share) + math.exp(tuning.imported_log_prob) * math.log(2 + imported)
        syllables = spelt.split()
        return SourceWord(text, syllables, math.log(share), () if len(syllables) == len(text) else pieces_of(text))

    def forms(self, candidate: Candidate, before: str) -> list[str]:
        """Its texts in the user's script, likeliest first. What stands `before` it is simplified."""
        if self.script not in TRADITIONAL_SCRIPTS:
            return [candidate.text]
        return OwnForms(self._forms, self.script).of(candidate, before)

    def hides(self, text: str) -> bool:
        return text in self._hidden or text in self._hidden_for_now

    def hide_for_now(self, text: str) -> None:
        """Until the program ends. For a shortcut, the time, and whatever else must not be stored."""
        self._hidden_for_now.add(text)

    def habit(self, keys: str) -> Word | None:
        with self._reading():
            return self._readable.habit(keys, self.scheme) if self._readable else None
        return None

    def is_becoming_habit(self, keys: str, text: str) -> bool:
        with self._reading():
            return bool(self._readable and 0 < self._readable.strength(keys, self.scheme, text) < HABIT)
        return False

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

    def learn(self, choices: Sequence[Choice]) -> Undo | None:
        """Returns what `take_back` needs, if there was anything to learn."""
        self._last = []
        self._hidden_for_now -= {choice.candidate.text for choice in choices}
        if not self._store:
            return None
        update, names = self._builder([choice.candidate for choice in choices]).build(choices, self.scheme)
        if self.script in TRADITIONAL_SCRIPTS:
            OwnForms(self._forms, self.script).add_picks(update, choices, names)
        if update.uses or update.whole_choice or not self._hidden.isdisjoint(update.chosen):
            return self._apply(self._store, update)
        return None

    def learn_latin(self, word: str) -> Undo | None:
        """For letters that were committed next to Chinese. They are offered from their second use."""
        return self._apply(self._store, Update(latin=word)) if self._store and _LATIN_WORD.fullmatch(word) else None

    def _apply(self, store: UserStore, update: Update) -> Undo:
        self._last.append(undo := Undo())
        self._write(partial(store.learn, update, undo))
        return undo

    def take_back(self, undos: Iterable[Undo | None]) -> None:
        """What these commits taught, given in their order. Taking one back twice does no harm."""
        for undo in reversed(list(undos)):
            if self._store and undo:
                self._write(partial(self._store.unlearn, undo))

    def undo_last(self) -> None:
        self.take_back(self._last)
        self.keep_last()

    def keep_last(self) -> None:
        self._last = []

    def forget(self, candidate: Candidate, *, lasting: bool) -> bool:
        """Forget what the user has taught of it; if there is nothing, hide it. Returns whether it forgot."""
        text, builder, store = candidate.text, self._builder([candidate]), self._store if lasting else None
        with self._reading():
            if store and (store.has_habit(text) or (text, self.script) in self._forms or builder.is_own(candidate)):
                self._write(partial(store.remove, [text]))
                self.refresh()
                return True
        self._hidden_for_now.add(text)
        is_latin_word = text.isascii() and load_lexicon().latin_word(text.lower())
        if store and may_be_hidden(text) and (is_latin_word or builder.may_keep(candidate)):  # never a sentence
            self._write(partial(store.hide, text))
            if not store.waiting:
                self._hidden_for_now.discard(text)
                self.refresh()
        return False

    def _builder(self, candidates: Sequence[Candidate]) -> UpdateBuilder:
        known: dict[Word, int] = {}
        with self._reading():
            known = self._store.weights(readings_in(candidates)) if self._store else {}
        return UpdateBuilder(known, self._tuning)

    def _write(self, write: Write) -> None:
        if self._store:
            self._store.waiting.append(write)
        self._catch_up()

    def _catch_up(self) -> None:
        self._looked_up.clear()
        if self._store and self._store.waiting:
            try:
                try:
                    self._store.catch_up()
                except StoreRepairedError as repair:
                    self._report(repair)
                    self._store.catch_up()
                self._last_failure = ""
            except StoreError as error:
                self._report(error)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """A failure leaves the rest of this composition without the user's words."""
        try:
            yield
        except StoreBusyError:  # it passes, and nothing is at stake
            self._readable = None
        except StoreError as error:
            self._readable = None
            self._report(error)

    def _report(self, error: StoreError) -> None:
        if isinstance(error, StoreRepairedError):
            self._notice = Notice.of_error(error)
        elif str(error) != self._last_failure:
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
    leader = Candidate(habit.text, passed[0].log_prob if passed else 0, tuple(habit.syllables.split()), (len(keys),))
    return chain([leader], (other for other in chain(passed, candidates) if other.text != habit.text))
