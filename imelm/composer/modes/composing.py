"""What the modes with a preedit share: editing the keys, and moving through the menu."""

from collections.abc import Callable

from imelm.composer.composition import Composition
from imelm.composer.menu import Menu
from imelm.composer.modes.mode import Mode
from imelm.composer.state import State
from imelm.composer.view import View
from imelm.translation import Notice

MAX_COMPOSITION = 500  # keys


class Composing(Mode):
    def __init__(self, state: State, menu: Menu) -> None:
        super().__init__(state)
        self.composition, self.menu = state.composition, menu

    def syllable_ends(self) -> list[int]:
        return [len(self.composition.keys)]

    def view(self) -> View:
        menu, composition = self.menu, self.composition
        preedit, caret = composition.preedit(self.syllable_ends())
        return View(
            preedit,
            menu.shown,
            caret=caret,
            typed=composition.chosen + composition.keys,
            typed_caret=len(composition.chosen) + composition.caret,
            labels=self.state.keymap.labels,
            highlight=menu.index - menu.start,
            page=menu.page,
            more_pages=menu.has_next_page,
        )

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

    def cancel(self) -> None:
        self.state.end_composition()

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
        self.menu.move(-1)

    def next_candidate(self) -> None:
        self.menu.move(1)

    def previous_page(self) -> None:
        self.menu.turn(-1)

    def next_page(self) -> None:
        self.menu.turn(1)

    def forget(self) -> None:
        """There is nothing to forget here, but the key must not delete the application's text."""
