"""What every mode does: it gives a key to the first command that takes it, or else types it."""

from enum import Enum, auto

from imelm.candidate import Candidate
from imelm.composer.keymap import Key
from imelm.composer.state import State
from imelm.composer.view import SearchInput, View
from imelm.user.commands import CHOOSE_BY_NUMBER


class Outcome(Enum):
    """Of a key. A command that returns nothing has used it."""

    USED = auto()
    UNUSED = auto()
    AGAIN = auto()  # the mode has ended, and the next one gets the key


class Mode:
    def __init__(self, state: State) -> None:
        self.state = state

    def press(self, key: Key) -> Outcome:
        for command in () if self.takes_as_text(key) else key.commands:
            if command in CHOOSE_BY_NUMBER:
                outcome = self.select(CHOOSE_BY_NUMBER[command])
            else:
                outcome = getattr(self, command, lambda: Outcome.UNUSED)() or Outcome.USED
            if outcome is not Outcome.UNUSED:
                return outcome
        return self.type(key) if key.character else Outcome.UNUSED

    def takes_as_text(self, key: Key) -> bool:
        """Whether a key is typed here even if it is bound to a command."""
        return False

    def type(self, key: Key) -> Outcome:
        return Outcome.UNUSED

    def select(self, place: int) -> Outcome:
        return Outcome.UNUSED

    def view(self) -> View:
        return View()

    @property
    def search(self) -> SearchInput:
        return SearchInput()

    def pages(self, first: int, count: int) -> list[list[Candidate]]:
        return []

    def turn_to(self, page: int) -> None:
        """Where there is a menu."""

    def flush(self) -> None:
        """Commit what is shown, as it was typed."""
        state = self.state
        state.end_composition(state.composition.chosen + state.widened(state.composition.keys))

    def refresh(self) -> None:
        """The context or the settings have changed."""
        self.state.mode = None

    def idle(self) -> bool:
        self.state.conversion.set_input(self.state.sides)
        return self.state.conversion.converter.idle()

    def switch_language(self) -> None:
        self.flush()
        self.state.english = not self.state.english

    def switch_width(self) -> Outcome:
        full_width = self.state.settings.full_width
        return self._switch(in_english=full_width, full_width=not full_width)

    def switch_punctuation(self) -> Outcome:
        return self._switch(chinese_punctuation=not self.state.settings.chinese_punctuation)

    def switch_script(self) -> Outcome:
        settings = self.state.settings
        if settings.script == "simplified":
            outcome = self._switch(script=settings.other_script)
        else:
            outcome = self._switch(script="simplified", other_script=settings.script)
        self.refresh()
        return outcome

    def _switch(self, *, in_english: bool = False, **changes: object) -> Outcome:
        """In English these keys are the application's, except to get out of full width."""
        if not (self.state.converts or in_english):
            return Outcome.UNUSED
        self.state.change_settings(**changes)
        return Outcome.USED
