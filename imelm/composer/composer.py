"""Keys in, views out. The Composer hands each key to its present mode, and reports what came of it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from imelm.candidate import Candidate
from imelm.composer.addresses import may_be_in_name
from imelm.composer.keymap import Key
from imelm.composer.latin_words import LatinWords
from imelm.composer.modes.focus import Focus, Pinned
from imelm.composer.modes.literal import Literal
from imelm.composer.modes.look_up import look_up
from imelm.composer.modes.mode import Mode, Outcome
from imelm.composer.modes.pinyin import Pinyin
from imelm.composer.modes.ready import Ready
from imelm.composer.state import State
from imelm.composer.view import MAX_CONTEXT, SearchInput, View
from imelm.errors import InputError
from imelm.lm.model import ModelPath
from imelm.translation import NO_NOTICE
from imelm.user.commands import COMMANDS
from imelm.user.settings import Settings
from imelm.user.store import UserStore

_CONVERTIBLE = re.compile(r"[a-z';]*([A-Z][A-Za-z0-9';]*)?")  # digits only after a capital, as in MP3


class _Switch:
    """An attribute of the Composer that its modes read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, composer: "Composer", owner: type) -> bool:
        return bool(getattr(composer._state, self._name))

    def __set__(self, composer: "Composer", value: bool) -> None:
        if value != getattr(composer._state, self._name):
            setattr(composer._state, self._name, value)
            composer._refresh()


class Composer:
    """For one text field and one thread. It learns only if it is given a `user` store."""

    english = _Switch()  # letters pass through
    caps_lock = _Switch()  # the same, for as long as the front end says so
    private = _Switch()  # nothing is learned
    can_erase = _Switch()  # the front end carries out `View.erase`

    def __init__(
        self, *, model: ModelPath = None, user: UserStore | None = None, settings: Settings | None = None
    ) -> None:
        self._state = State(model, user, settings or Settings())
        self._latin = LatinWords(self._state)

    @property
    def settings(self) -> Settings:
        """Assign new ones to apply them at once."""
        return self._state.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._state.apply(settings)
        self._refresh()

    def set_context(self, before: str, after: str = "") -> None:
        """The text on each side of the cursor. The Composer keeps it up to date with what is typed through it."""
        for side in (before, after):
            if not isinstance(side, str):
                raise TypeError(f"the context must be a string, not {type(side).__name__}")
        text, sides = self._state.text, (before[-MAX_CONTEXT:], after[:MAX_CONTEXT])
        if sides != (text.before, text.after):
            if sides[1] != text.after or not text.is_same_place(sides[0]):
                self._state.reset_recent_keys()
            text.before, text.after = sides
            self._state.learner.keep_last()
            self._refresh()

    def press(self, key: str) -> View:
        """`key` is a character, or a name such as `Space`, `Left` or `Ctrl+Backspace`; `Shift` is a lone tap."""
        if not isinstance(key, str) or not key:
            raise InputError(f"a key is a character or a name such as 'Space', not {key!r}")
        state = self._state
        if state.caps_lock and state.composition:
            self._mode.flush()
        return self._handle(state.keymap.key(key, composing=bool(state.composition)))

    def run(self, command: str) -> View:
        """Carry out a command by its name, as a click on a button does."""
        if command not in COMMANDS:
            raise InputError(f"there is no command called {command!r}")
        return self._handle(Key(commands=(command,)))

    def select(self, place: int, page: int | None = None) -> View:
        """Choose the candidate at this place, from 0, on the page shown or another, as a click does."""
        if page is not None:
            if not self.pages(page, 1):
                return self._take_view()
            self._mode.turn_to(page)
        self._state.learner.keep_last()
        self._mode.select(place)
        self._latin.after_key(converted=True)
        self._state.reset_recent_keys()
        return self._take_view()

    def pages(self, first: int, count: int) -> list[list[Candidate]]:
        """Several pages at once, for a grid. The highlight stays where it is."""
        return self._mode.pages(first, count) if first >= 0 else []

    def flush(self) -> View:
        """Commit the preedit as typed, as when the field loses focus."""
        self._mode.flush()
        self._state.reset_recent_keys()
        return self._take_view()

    def idle(self) -> bool:
        """Work ahead for a millisecond or two, and say whether there is more to do. It changes no result."""
        return self._mode.idle()

    @property
    def view(self) -> View:
        """What to show now; for after a change of context or settings."""
        return self._mode.view()

    @property
    def search(self) -> SearchInput:
        return self._mode.search

    @property
    def _mode(self) -> Mode:
        if self._state.mode is None:
            self._state.mode = _mode_for(self._state)
        return self._state.mode

    def _refresh(self) -> None:
        if self._state.mode:
            self._state.mode.refresh()

    def _handle(self, key: Key) -> View:
        state, mode = self._state, self._mode
        if key.name == "Backspace" and not state.composition:
            state.learner.undo_last()
        self._latin.before_key(key)
        with self._recording(key):
            state.learner.keep_last()
            while (outcome := mode.press(key)) is Outcome.AGAIN:
                state.learner.keep_last()  # a Backspace now would delete this key, not the choice
                mode = self._mode
            self._latin.after_key(converted={"commit_as_typed", "switch_language"}.isdisjoint(key.commands))
            handled = outcome is Outcome.USED or self._leave_to_application(key)
        return self._take_view(handled=handled)

    @contextmanager
    def _recording(self, key: Key) -> Iterator[None]:
        """Add the key to the recent ones. If it only edits or browses, they follow the composition instead."""
        state, composition, recent = self._state, self._state.composition, self._state.recent
        keys, choices, earlier = composition.keys, len(composition.choices), recent.keys
        recorded = state.converts and may_be_in_name(key.character)
        recent.keys += key.character * recorded
        yield
        goes_on = keys and state.composition is composition and state.recent is recent
        if goes_on and len(composition.choices) == choices and (composition.keys == keys or earlier.endswith(keys)):
            recent.keys = earlier if composition.keys == keys else earlier.removesuffix(keys) + composition.keys
        elif not recorded:
            state.reset_recent_keys()

    def _leave_to_application(self, key: Key) -> bool:
        """Follow what it will do, since some never report their text. Returns whether the key was used instead."""
        state, text = self._state, self._state.text
        # Some applications would insert the key before the commit; and only the Composer's own text may be erased.
        if key.character and (
            text.commit or (state.can_erase and state.recent.written and may_be_in_name(key.character))
        ):
            state.write(key.character)
            return True
        if key.character or key.name == "Enter":
            text.follow(key.character or "\n")
            state.recent.kept += not state.recent.written
        elif key.name == "Backspace":
            text.before = text.before[:-1]
        return False

    def _take_view(self, *, handled: bool = True) -> View:
        state, view = self._state, self.view
        (erase, commit), changes = state.text.take_changes(), state.changed_settings
        notice = state.notice or state.learner.take_notice()
        state.notice, state.changed_settings = NO_NOTICE, {}
        if commit or erase or notice or changes or not handled:
            view = replace(view, erase=erase, commit=commit, handled=handled, notice=notice, changed_settings=changes)
        return view


def _mode_for(state: State) -> Mode:
    composition, sentence = state.composition, state.composition.sentence
    if not composition:
        return Ready(state)
    if mode := look_up(state):
        return mode
    if not _CONVERTIBLE.fullmatch(composition.keys):
        return Literal(state)
    if sentence and composition.is_mending:
        return Focus(state, sentence, sentence.focus) if sentence.focus else Pinned(state, sentence)
    return Pinyin(state)
