"""Keys that are being converted."""

from imelm.candidate import Choice
from imelm.candidates.sources.source import Kind
from imelm.composer import punctuation
from imelm.composer.keymap import Key
from imelm.composer.modes.composing import Composing
from imelm.composer.modes.literal import Literal
from imelm.composer.modes.mode import Outcome
from imelm.composer.modes.waiting import Predicting
from imelm.composer.state import State
from imelm.composer.view import Search
from imelm.translation import Notice


class Pinyin(Composing):
    def __init__(self, state: State) -> None:
        composition = state.composition
        super().__init__(state, state.conversion.menu(state.text.before + composition.chosen, composition.keys))

    @property
    def search(self) -> Search:  # type: ignore[override]
        entry = self.menu.highlighted
        text = entry.candidate.text if entry.kind is Kind.CONVERTED else ""
        return Search(self.state.conversion.context, self.composition.keys, text)

    def syllable_ends(self) -> list[int]:
        """As the highlighted candidate splits the keys; where it stops, as the first one does."""
        ends = self.menu.highlighted.shown.ends
        return [*ends, *(end for end in self.menu[0].shown.ends if end > ends[-1])]

    def idle(self) -> bool:
        return False

    def type(self, key: Key) -> Outcome:
        composition, character = self.composition, key.character
        before = composition.keys[: composition.caret]
        if character == "'":
            if before and not before.endswith("'"):
                self.insert(character)
        elif self._spells(character):
            self.insert(character)
        elif character in "0123456789":
            pass
        elif not composition.choices and punctuation.is_address(before + character):
            self.state.mode = literal = Literal(self.state)
            literal.insert(character)
        else:
            self.choose()
            return Outcome.AGAIN
        return Outcome.USED

    def _spells(self, character: str) -> bool:
        """Where a semicolon is a letter, it is only ever the second one of a syllable."""
        spelling = self.state.conversion.converter.lattice.spelling
        typed = self.composition.keys[: self.composition.caret].rpartition("'")[2]
        if character == ";":
            return bool(len(typed) % 2) and typed[-1] + character in spelling.codes
        return character in spelling.scheme.letters

    def select(self, place: int) -> Outcome:
        if not 0 <= place < len(self.menu.shown):
            return Outcome.UNUSED
        self._choose(self.menu.start + place, by_number=True)
        return Outcome.USED

    def choose(self) -> None:
        self._choose(self.menu.index)

    def first_character(self) -> None:
        self._choose(self.menu.index, slice(1))

    def last_character(self) -> None:
        self._choose(self.menu.index, slice(-1, None))

    def _choose(self, index: int, part: slice | None = None, *, by_number: bool = False) -> None:
        state, composition, (shown, candidate, kind) = self.state, self.composition, self.menu[index]
        converted, keys = kind is Kind.CONVERTED, composition.keys[: shown.ends[-1]]
        text = shown.text[part] if part and converted else shown.text
        picked = index > 0 or (
            keys == composition.keys
            and state.learner.is_becoming_habit(keys, candidate.text)
            and (by_number or state.conversion.converter.untaught_leader() != candidate.text)
        )
        passed_over = self.menu[0].candidate.text
        composition.choose(Choice(candidate, text, keys, passed_over, picked, learnable=converted and not part))
        self.refresh()
        if not composition.keys:
            if state.may_learn:
                state.learner.learn(composition.choices)
            state.end_composition(composition.chosen)
            state.mode = Predicting(state)

    def forget(self) -> None:
        state, (shown, candidate, _) = self.state, self.menu.highlighted
        forgot = state.learner.forget(candidate, lasting=state.may_learn)
        state.notice = Notice("Forgot {}.", shown.text) if forgot else Notice("Hid {}.", shown.text)
        state.conversion.converter.restart()
        self.refresh()
