"""Mending: a word of the converted sentence has the focus, or the sentence holds words that were pinned."""

from dataclasses import replace

from imelm.composer.mending import Mender
from imelm.composer.menu import Entry, Menu
from imelm.composer.modes.pinyin import Pinyin
from imelm.composer.sentence import Sentence, candidate_of, keys_of, shown_of, syllables_of
from imelm.composer.state import State


class Pinned(Pinyin):
    """The one candidate is the sentence as it has been mended."""

    def __init__(self, state: State, sentence: Sentence) -> None:
        self._sentence, self._mender = sentence, Mender(state.conversion, state.sides, sentence)
        self._mender.follow_edit(state.composition.keys)
        whole = candidate_of(sentence.syllables)
        self._whole = Entry(replace(whole, text=shown_of(sentence.syllables)), whole)
        super().__init__(state, self._menu(state))

    def _menu(self, state: State) -> Menu:
        return Menu([self._whole], state.settings.page_size)

    @property
    def leader(self) -> Entry:
        return self._whole

    def syllable_ends(self) -> list[int]:
        return list(self._whole.shown.ends)

    def idle(self) -> bool:
        return False

    def take(self, index: int, part: slice | None = None, *, by_number: bool = False) -> None:
        for choice in self._sentence.choices():
            self.composition.choose(choice)
        self.commit_choices()

    def forget(self) -> None:
        """A mended sentence is not among the user's words."""


class Focus(Pinned):
    """The candidates are for the focused word. Choosing one pins it, and commits nothing."""

    def __init__(self, state: State, sentence: Sentence, word: slice) -> None:
        self._word = word
        super().__init__(state, sentence)
        start = len(self.composition.chosen + shown_of(sentence.syllables[: word.start]))
        self.composition.browsed = True
        self.focus = start, start + len(shown_of(sentence.syllables[word]))

    def _menu(self, state: State) -> Menu:
        return Menu(self._mender.alternatives(self._word), state.settings.page_size)

    def take(self, index: int, part: slice | None = None, *, by_number: bool = False) -> None:
        entry, keys = self.menu[index], keys_of(self._sentence.syllables[self._word.start :])
        if part == slice(1):
            first = syllables_of(entry.candidate, keys, entry.shown.text)[:1]
            entry = Entry(replace(candidate_of(first), text=shown_of(first)), candidate_of(first))
        self._mender.pin(self._word, entry)
        self._leave()

    def cancel(self) -> None:
        """Escape only leaves the focus."""
        self._sentence.focus = None
        self._leave()

    def _leave(self) -> None:
        self.composition.browsed = False
        self.composition.move(len(self.composition.keys))
        self.refresh()
