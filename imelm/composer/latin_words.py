"""Learns Latin words inside Chinese text. Letters that stand alone, or hold a digit or an @, may be a password."""

import re

from imelm.composer.keymap import Key
from imelm.composer.state import State
from imelm.han import HAN
from imelm.user.edit import Undo

_WORD = "[A-Za-z]{2,}"
_NOT_ASCII = r"[^\0-\x7f]"
_INSIDE_CHINESE = re.compile(rf"(?<={HAN}){_WORD}(?={_NOT_ASCII})|(?<![!-~]){_WORD}(?={HAN})")
_ENDING_CHINESE = re.compile(rf"(?<={HAN}){_WORD}\Z")
_REACH = 40  # characters before a commit that a word may start at


class LatinWords:
    def __init__(self, state: State) -> None:
        self._state = state
        self._open: list[Undo | None] = []  # for the word that ends the text, to which the next key may add a digit

    def before_key(self, key: Key) -> None:
        if self._open and key.character and not self._state.composition and key.character in "0123456789@_":
            self._state.learner.take_back(self._open)

    def after_key(self, *, converted: bool) -> None:
        """A word that was only kept as typed is not learned until Chinese follows it."""
        state, text = self._state, self._state.text
        if not (text.commit and state.may_learn):
            return
        start = len(text.before) - len(text.commit)
        for word in _INSIDE_CHINESE.finditer(text.before, max(start - _REACH, 0)):
            if word.end() >= start + bool(self._open):
                self._learn(word[0])
        last = _ENDING_CHINESE.search(text.before[-_REACH:]) if converted else None
        self._open = [self._learn(last[0])] if last else []

    def _learn(self, word: str) -> Undo | None:
        state = self._state
        if word.islower() and state.conversion.spelling.spells(word):  # it was left unconverted
            return None
        state.recent.learned.append(undo := state.learner.learn_latin(word))
        return undo
