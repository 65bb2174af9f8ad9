"""Keys in, views out. The Composer hands each key to its present mode, and reports what came of it."""

from dataclasses import replace

from imelm.composer.keymap import Key
from imelm.composer.modes.mode import Mode, Outcome
from imelm.composer.modes.pinyin import Pinyin
from imelm.composer.modes.ready import Ready
from imelm.composer.state import State
from imelm.composer.view import MAX_CONTEXT, Search, View
from imelm.errors import InputError
from imelm.lm.model import ModelPath
from imelm.translation import NO_NOTICE
from imelm.user.commands import COMMANDS
from imelm.user.settings import Settings
from imelm.user.store import UserStore


class _Switch:
    """An attribute of the Composer that its modes read."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, composer: "Composer", owner: type) -> bool:
        return bool(getattr(composer._state, self._name))

    def __set__(self, composer: "Composer", value: bool) -> None:
        setattr(composer._state, self._name, value)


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
            text.before, text.after = sides
            self._state.learner.keep_lesson()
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

    def select(self, place: int) -> View:
        """Choose the candidate at this place on the page, from 0, as a click does."""
        self._mode.select(place)
        return self._take_view()

    def flush(self) -> View:
        """Commit the preedit as typed, as when the field loses focus."""
        self._mode.flush()
        return self._take_view()

    def idle(self) -> bool:
        """Work ahead for a millisecond or two, and say whether there is more to do. It changes no result."""
        return self._mode.idle()

    @property
    def view(self) -> View:
        """What to show now; for after a change of context or settings."""
        return self._mode.view()

    @property
    def search(self) -> Search:
        return self._mode.search

    @property
    def _mode(self) -> Mode:
        state = self._state
        if state.mode is None:
            state.mode = Pinyin(state) if state.composition else Ready(state)
        return state.mode

    def _refresh(self) -> None:
        if self._state.mode:
            self._state.mode.refresh()

    def _handle(self, key: Key) -> View:
        state, outcome = self._state, Outcome.AGAIN
        if key.name == "Backspace" and not state.composition:
            state.learner.undo_lesson()
        while outcome is Outcome.AGAIN:
            state.learner.keep_lesson()  # a Backspace after this key would not take the last choice back
            outcome = self._mode.press(key)
        if outcome is Outcome.UNUSED and state.text.commit and key.character:
            state.text.write(key.character)  # some applications would insert the key before the commit
        elif outcome is Outcome.UNUSED:
            self._pass_through(key)
            return self._take_view(handled=False)
        return self._take_view()

    def _pass_through(self, key: Key) -> None:
        """Follow what the application will do, for those that never say what their text is."""
        text = self._state.text
        if key.character or key.name == "Enter":
            text.follow(key.character or "\n")
        elif key.name == "Backspace":
            text.before = text.before[:-1]

    def _take_view(self, *, handled: bool = True) -> View:
        state, view = self._state, self.view
        commit, changes = state.text.take_commit(), state.changed_settings
        notice = state.notice or state.learner.take_notice()
        state.notice, state.changed_settings = NO_NOTICE, {}
        if commit or notice or changes or not handled:
            view = replace(view, commit=commit, handled=handled, notice=notice, changed_settings=changes)
        return view
