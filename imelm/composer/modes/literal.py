"""Keys that stay as they are typed: an address, an identifier, a version."""

from imelm.composer import punctuation
from imelm.composer.keymap import Key
from imelm.composer.menu import Menu
from imelm.composer.modes.composing import Composing
from imelm.composer.modes.mode import Outcome
from imelm.composer.modes.waiting import WaitingSpace
from imelm.composer.state import State


class Literal(Composing):
    def __init__(self, state: State) -> None:
        super().__init__(state, Menu())

    def refresh(self) -> None:
        self.state.mode = self if self.composition else None

    def takes_as_text(self, key: Key) -> bool:
        return bool(key.character)

    def type(self, key: Key) -> Outcome:
        state, typed, spaced = self.state, self.composition.keys, key.character == " "
        if punctuation.continues_literal(typed, key.character, state.text.before):
            self.insert(key.character)
            return Outcome.USED
        if typed.endswith(".") and key.character in " .":  # nothing came after it, so it was a full stop
            self.composition.keys, key = typed[:-1], Key(".", ".")
        self.flush()
        if key.character != " ":
            state.text.write(state.widened(state.mark_of(key)))
        if spaced:
            state.mode = WaitingSpace(state)
        return Outcome.USED
