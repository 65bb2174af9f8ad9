"""The keys being typed, the caret among them, and the candidates already chosen for the first ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from imelm.candidate import Choice
from imelm.composer.sentence import Sentence


@dataclass(slots=True)
class Composition:
    keys: str = ""  # those that no choice covers yet
    caret: int = 0
    choices: list[Choice] = field(default_factory=list)
    replaced: str = ""  # text that was erased to make way for the keys; Escape puts it back
    browsed: bool = False  # since the last edit, the typist has turned a page or moved the highlight
    sentence: Sentence | None = None  # for the keys, while it is being mended
    _edited: bool = False  # since the last choice

    def __bool__(self) -> bool:
        return bool(self.keys or self.choices)

    @property
    def chosen(self) -> str:
        return "".join([choice.shown for choice in self.choices])

    @property
    def is_mending(self) -> bool:
        return bool(self.sentence and (self.sentence.focus or self.sentence.has_pins))

    def insert(self, key: str) -> None:
        self._replace(self.caret, self.caret, key)

    def retype(self, keys: str) -> None:
        self._replace(0, len(self.keys), keys)

    def delete(self) -> None:
        self._replace(self.caret, self.caret + 1)

    def backspace(self) -> None:
        just_chosen = self.caret == len(self.keys) and not self._edited and not self.is_mending
        if self.choices and (not self.caret or just_chosen):
            self._unchoose()
        elif self.caret:
            self._replace(self.caret - 1, self.caret)

    def drop_syllable(self, ends: Sequence[int]) -> None:
        if self.caret:
            self._replace(self._previous(ends), self.caret)
        else:
            self.backspace()

    def move(self, caret: int) -> None:
        self.caret = min(max(caret, 0), len(self.keys))

    def next_syllable(self, ends: Sequence[int]) -> int:
        """From the end, it goes round to the first."""
        return next((end for end in ends if end > self.caret), ends[0])

    def previous_syllable(self, ends: Sequence[int]) -> int:
        return self._previous(ends) if self.caret else len(self.keys)

    def choose(self, choice: Choice) -> None:
        self.choices.append(choice)
        self.sentence, self.browsed = None, False
        self.keys = self.keys[len(choice.keys) :]
        self.caret, self._edited = len(self.keys), False

    def preedit(self, ends: Sequence[int]) -> tuple[str, int]:
        """With an apostrophe at each of the `ends`; and the caret's place in that."""
        keys, chosen = self.keys, self.chosen
        cuts = [end for end in ends if end < len(keys) and "'" not in keys[end - 1 : end + 1]]
        pieces = [keys[start:end] for start, end in zip([0, *cuts], [*cuts, len(keys)], strict=True)]
        return chosen + "'".join(pieces), len(chosen) + self.caret + sum(cut < self.caret for cut in cuts)

    def _previous(self, ends: Sequence[int]) -> int:
        return max((end for end in ends if end < self.caret), default=0)

    def _replace(self, start: int, end: int, text: str = "") -> None:
        keys = self.keys[:start] + text + self.keys[end:]
        self.keys, self._edited = keys.lstrip("'"), True
        self._note_edit()
        self.move(start + len(text) - (len(keys) - len(self.keys)))
        if self.choices and not self.keys:
            self._unchoose()

    def _unchoose(self) -> None:
        self.keys = self.choices.pop().keys + self.keys
        self._note_edit()
        self.caret, self._edited = len(self.keys), False

    def _note_edit(self) -> None:
        self.browsed = False
        if self.sentence:
            self.sentence.focus = None
