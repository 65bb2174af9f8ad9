"""Keys that stay as they are typed: an address, an identifier, a version."""

from imelm.candidates.sources.source import Kind, Offer
from imelm.composer import addresses
from imelm.composer.keymap import Key
from imelm.composer.modes.composing import Composing
from imelm.composer.modes.mode import Outcome
from imelm.composer.modes.waiting import WaitingSpace
from imelm.composer.state import State


class Literal(Composing):
    labels = ("",)  # digits are text here

    def __init__(self, state: State) -> None:
        keys = state.composition.keys
        super().__init__(state, state.conversion.menu_of([Offer(keys, Kind.AS_TYPED)], keys))

    def refresh(self) -> None:
        """Once what made the keys literal has been deleted, they are pinyin again."""
        keys = self.state.composition.keys
        self.state.mode = Literal(self.state) if keys and not keys.replace("'", "").isalpha() else None

    def takes_as_text(self, key: Key) -> bool:
        return bool(key.character)

    def type(self, key: Key) -> Outcome:
        state, typed, spaced = self.state, self.composition.keys, key.character == " "
        closes_quote = state.mark_of(key) == "’"
        if addresses.continues_literal(typed, key.character, state.conversion.codes) and not closes_quote:
            self.append(key.character)
            return Outcome.USED
        if typed.endswith(".") and key.character in " .":  # nothing came after it, so it was a full stop
            self.composition.keys, key = typed[:-1], Key(".", ".")
        self.flush()
        if key.character != " ":
            state.write(state.widened(state.mark_of(key)))
        if spaced:
            state.mode = WaitingSpace(state)
        return Outcome.USED

    def append(self, character: str) -> None:
        state = self.state
        self.insert(character)
        if state.run_is_name() or (character == "@" and state.may_restore_run):
            state.restore_run()
        state.mode = Literal(state)

    def select(self, place: int) -> Outcome:
        if place:
            return Outcome.UNUSED
        self.flush()
        return Outcome.USED

    def choose(self) -> None:
        self.flush()
