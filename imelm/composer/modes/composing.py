"""What the modes with a preedit share: editing the keys, and moving through the menu."""

from collections.abc import Callable

from imelm.candidate import Candidate
from imelm.composer.composition import Composition
from imelm.composer.keymap import Key
from imelm.composer.menu import Entry, Menu
from imelm.composer.modes.mode import Mode
from imelm.composer.state import State
from imelm.composer.view import View
from imelm.translation import Notice

MAX_COMPOSITION = 500  # keys


class Composing(Mode):
    labels: tuple[str, ...] = ()  # the keys that choose, if they are not the usual ones
    focus: tuple[int, int] | None = None

    def __init__(self, state: State, menu: Menu) -> None:
        super().__init__(state)
        self.composition, self.menu = state.composition, menu

    @property
    def leader(self) -> Entry:
        return self.menu[0]

    def syllable_ends(self) -> list[int]:
        return [len(self.composition.keys)]

    def sentence(self) -> tuple[str, tuple[float, ...]]:
        """The best text for the whole composition, and the confidence in each of its characters."""
        first, chosen = self.leader.shown, self.composition.chosen
        text = first.text + self.composition.keys[first.ends[-1] :]
        confidence = (1.0,) * len(chosen) + first.confidence
        return chosen + text, confidence + (1.0,) * (len(chosen + text) - len(confidence))

    def view(self) -> View:
        menu, composition = self.menu, self.composition
        preedit, caret = composition.preedit(self.syllable_ends())
        sentence, confidence = self.sentence()
        return View(
            preedit,
            menu.shown,
            caret=caret,
            typed=composition.chosen + composition.keys,
            typed_caret=len(composition.chosen) + composition.caret,
            labels=self.labels or self.state.keymap.labels,
            sentence=sentence,
            confidence=confidence,
            focus=self.focus,
            highlight=menu.index - menu.start,
            page=menu.page,
            more_pages=menu.has_next_page,
        )

    def pages(self, first: int, count: int) -> list[list[Candidate]]:
        return self.menu.pages(first, count)

    def turn_to(self, page: int) -> None:
        self.menu.turn(page - self.menu.page)

    def takes_as_text(self, key: Key) -> bool:
        """A mark that is bound to turning the page is a mark where there is no page to turn to."""
        back, on = "previous_page" in key.commands, "next_page" in key.commands and not self.menu.has_next_page
        return bool(key.character) and (back or on) and not self.composition.browsed

    def insert(self, character: str) -> None:
        if len(self.composition.keys) < MAX_COMPOSITION:
            self._edit(Composition.insert, character)
        else:
            self.state.notice = Notice(
                "A composition holds at most {} keys; choose a candidate to go on.", MAX_COMPOSITION
            )

    def _edit(self, edit: Callable[..., None], *arguments: object) -> None:
        edit(self.composition, *arguments)
        self.refresh()

    def commit_as_typed(self) -> None:
        self.flush()

    def switch_language(self) -> None:
        self.commit_as_typed()
        super().switch_language()

    def cancel(self) -> None:
        replaced = self.composition.replaced
        self.state.end_composition()
        self.state.text.write(replaced)

    def backspace(self) -> None:
        self._edit(Composition.backspace)

    def delete(self) -> None:
        self._edit(Composition.delete)

    def delete_syllable(self) -> None:
        self._edit(Composition.drop_syllable, self.syllable_ends())

    def caret_left(self) -> None:
        self._move_caret(self.composition.caret - 1)

    def caret_right(self) -> None:
        self._move_caret(self.composition.caret + 1)

    def caret_to_start(self) -> None:
        self._move_caret(0)

    def caret_to_end(self) -> None:
        self._move_caret(len(self.composition.keys))

    def previous_syllable(self) -> None:
        self._move_caret(self.composition.previous_syllable(self.syllable_ends()))

    def next_syllable(self) -> None:
        self._move_caret(self.composition.next_syllable(self.syllable_ends()))

    def _move_caret(self, caret: int) -> None:
        self.composition.move(caret)

    def previous_candidate(self) -> None:
        self.composition.browsed = True
        self.menu.move(-1)

    def next_candidate(self) -> None:
        self.composition.browsed = True
        self.menu.move(1)

    def previous_page(self) -> None:
        self.composition.browsed = True
        self.menu.turn(-1)

    def next_page(self) -> None:
        self.composition.browsed = True
        self.menu.turn(1)

    def focus_next(self) -> None:
        """There is nothing to mend here, but Tab must not take the focus from the field."""

    def focus_previous(self) -> None:
        self.focus_next()

    def forget(self) -> None:
        """There is nothing to forget here, but the key must not delete the application's text."""
