"""Modes that last for one key, which decides what becomes of a mark, a predicted word or a space."""

from functools import cached_property

from imelm.composer.addresses import may_be_in_name
from imelm.composer.keymap import Key
from imelm.composer.modes.mode import Mode, Outcome
from imelm.composer.state import State
from imelm.composer.view import View


class WaitingMark(Mode):
    """A mark after a digit. The next key tells 3.14 from 429。"""

    def __init__(self, state: State, mark: Key) -> None:
        super().__init__(state)
        self._mark = mark

    def view(self) -> View:
        shown = self.state.mark_of(self._mark)
        return View(shown, caret=len(shown), typed=shown, typed_caret=len(shown))

    def refresh(self) -> None:
        """The mark goes on waiting."""

    def flush(self) -> None:
        self._write(self.state.mark_of(self._mark))

    def _write(self, text: str) -> None:
        state = self.state
        state.end_composition()
        # A comma is no part of the keys that follow it, so they must never erase it.
        (state.write if may_be_in_name(self._mark.character) else state.text.write)(text)

    def press(self, key: Key) -> Outcome:
        if "backspace" in key.commands or "cancel" in key.commands:
            self.state.end_composition()
            return Outcome.USED
        if key.character.isdigit() or key.character == " ":
            self._write(self.state.widened(self._mark.character))
        else:
            self.flush()
        return Outcome.USED if key == self._mark else Outcome.AGAIN


class Predicting(Mode):
    """After a commit, with the likeliest next word on offer."""

    @cached_property
    def _word(self) -> str:
        return self.state.conversion.prediction(self.state.sides) if self.state.settings.prediction else ""

    def view(self) -> View:
        return View(prediction=self._word)

    def press(self, key: Key) -> Outcome:
        self.state.mode = None
        if "take_prediction" in key.commands and self._word:
            self.state.write(self._word)
            self.state.mode = Predicting(self.state)
            return Outcome.USED
        return Outcome.USED if "cancel" in key.commands and self._word else Outcome.AGAIN


class WaitingSpace(Mode):
    """After the Space that ended a Latin word. Before another (New York) or a number, it is a space too."""

    def press(self, key: Key) -> Outcome:
        state = self.state
        state.mode, state.recent.follows_latin_word = None, key.character.isalpha() and state.converts
        state.text.write(" " if key.character.isdigit() else "")
        return Outcome.AGAIN

    def refresh(self) -> None:
        if not self.state.text.ends_in_latin:
            self.state.mode = None
