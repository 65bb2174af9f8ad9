"""Keys that stay as they are typed: an address, an identifier, a version."""

import re

from imelm.candidates.sources.source import Kind, Offer
from imelm.composer import addresses
from imelm.composer.keymap import DOT, Key
from imelm.composer.modes.composing import Composing
from imelm.composer.modes.mode import Outcome
from imelm.composer.modes.waiting import WaitingSpace
from imelm.composer.state import State
from imelm.han import HAN

_WORD_THEN_LETTERS = re.compile(rf"{HAN}([A-Za-z0-9]*[A-Z][A-Za-z0-9]*)(\.|-|#|\+\+)([a-z]+)")


class Literal(Composing):
    labels = ("",)  # digits are text here

    def __init__(self, state: State) -> None:
        keys = state.composition.keys
        super().__init__(state, state.conversion.menu_of([Offer(keys, Kind.AS_TYPED)], keys))

    def takes_as_text(self, key: Key) -> bool:
        return bool(key.character)

    def type(self, key: Key) -> Outcome:
        state, typed, spaced = self.state, self.composition.keys, key.character == " "
        mark = state.mark_of(key)
        ends_sentence = typed.endswith(".") and (spaced or (key.character == "." and mark != "."))
        if (
            mark != "’"
            and not ends_sentence
            and addresses.continues_literal(typed, key.character, state.conversion.spelling)
        ):
            self.append(key.character)
            return Outcome.USED
        if ends_sentence:  # nothing came after the dot, so it was a full stop
            self.composition.keys, key = typed[:-1], DOT
        self.flush()
        if key.character != " ":
            state.write(state.widened(state.mark_of(key)))
        if spaced:
            state.mode = WaitingSpace(state)
        return Outcome.USED

    def append(self, character: str) -> None:
        state = self.state
        self.insert(character)
        is_address = state.recent_keys_are_name() or (character == "@" and state.may_restore_keys)
        if is_address and addresses.may_be_in_name(character):
            state.restore_keys()
        elif self._resume_pinyin():
            return
        state.mode = Literal(state)

    def _resume_pinyin(self) -> bool:
        """In Chinese text, a word such as AI. or C++ is over when pinyin follows it."""
        state, spelling = self.state, self.state.conversion.spelling
        if not (found := _WORD_THEN_LETTERS.fullmatch(state.text.before[-1:] + self.composition.keys)):
            return False
        word, mark, letters = found.groups()
        if mark in ".-" and (
            letters in spelling.codes or not spelling.spells(letters) or state.conversion.is_latin_word(letters)
        ):
            return False
        state.end_composition(word + (state.mark_of(DOT) if mark == "." else mark))
        state.composition.retype(letters)
        state.reset_recent_keys()
        return True

    def select(self, place: int) -> Outcome:
        if place:
            return Outcome.UNUSED
        self.flush()
        return Outcome.USED

    def choose(self) -> None:
        self.flush()
