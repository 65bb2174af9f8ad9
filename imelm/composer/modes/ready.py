"""Nothing is being composed. A letter starts a composition, and a mark is written at once."""

from imelm.composer import punctuation
from imelm.composer.keymap import Key
from imelm.composer.modes.literal import Literal
from imelm.composer.modes.mode import Mode, Outcome
from imelm.composer.modes.waiting import WaitingMark


class Ready(Mode):
    def type(self, key: Key) -> Outcome:
        state, character = self.state, key.character
        if not state.converts or not character.isascii():
            return self._write(key, character)
        if character.isalpha():
            state.learner.refresh()
            state.composition.insert(character)
            state.mode = None
        elif character == "@" and state.text.ends_in_latin:
            Literal(state).append(character)
        elif character == "." and punctuation.is_list_number(state.text.before):
            return self._write(key, character)
        elif (
            character in punctuation.NUMBER_MARKS
            and state.text.before[-1:].isdigit()
            and state.mark_of(key) != character
        ):
            state.mode = WaitingMark(state, key)
        else:
            return self._write(key, state.mark_of(key))
        return Outcome.USED

    def _write(self, key: Key, text: str) -> Outcome:
        """A key that would come out unchanged is left to the application."""
        if (text := self.state.widened(text)) == key.character:
            return Outcome.UNUSED
        self.state.write(text)
        return Outcome.USED
