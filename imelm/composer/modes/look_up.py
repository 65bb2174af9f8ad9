"""Keys that start with v or u, which no syllable does: numbers, groups of symbols, and characters by their parts."""

import re
from collections.abc import Iterable
from itertools import chain
from string import ascii_lowercase

from imelm.candidates.sources import symbols
from imelm.candidates.sources.characters import characters
from imelm.candidates.sources.numbers import numbers
from imelm.candidates.sources.source import Kind, Offer
from imelm.composer.keymap import Key
from imelm.composer.modes.composing import Composing
from imelm.composer.modes.literal import Literal
from imelm.composer.modes.mode import Outcome
from imelm.composer.state import State
from imelm.pinyin.schemes import Shuangpin

_IN_SUM = "0123456789.,+-*/()%="
_SUM = re.compile(f"[0-9(-][{re.escape(_IN_SUM)}]*")
_VERSION = re.compile(r"(版本|[A-Za-z] ?)[vV][0-9.]+$|[vV]([0-9]\.[0-9]|[0-9]{2}\.0)$")  # by its place or its look


def look_up(state: State) -> "LookUp | None":
    """The mode for the composition's keys, if they look something up."""
    keys, conversion = state.composition.keys, state.conversion
    shuangpin = isinstance(state.settings.spelling, Shuangpin)  # there, v and u start syllables
    lead, rest = keys[0].swapcase() if shuangpin else keys[0], keys[1:]
    if lead not in "uv" or state.composition.choices or state.settings.shortcut_texts(keys):
        return None
    as_typed = [Offer(keys, Kind.AS_TYPED)]
    if lead == "v" and _SUM.fullmatch(rest):
        offers, typed = numbers(rest.rstrip(".,")), Offer(keys.rstrip(".,"), Kind.AS_TYPED)
        is_version = _VERSION.search(state.text.before[-2:] + typed.text)
        return Sum(state, [typed, *offers] if is_version else [*offers, typed])
    if lead == "v" and not rest:
        return Browsing(state, as_typed + symbols.groups(keys))
    spelt = rest.replace("'", "")
    if shuangpin:
        pairs = (spelt[start : start + 2] for start in range(0, len(spelt), 2))
        codes = conversion.spelling.codes
        spelt = "".join(codes[pair].syllable if pair in codes else pair for pair in pairs)
    found = characters(spelt, rest) if lead == "u" else iter(symbols.group(rest) or symbols.group(spelt))
    if not (first := next(found, None)) or conversion.is_latin_word(keys):
        return None
    return LookUp(state, chain([first], found))


class LookUp(Composing):
    def __init__(self, state: State, offers: Iterable[Offer]) -> None:
        super().__init__(state, state.conversion.menu_of(offers, state.composition.keys))

    def type(self, key: Key) -> Outcome:
        character = key.character
        if character.isascii() and (character.isalpha() or character == "'"):
            self.insert(character)
        elif character in "0123456789_@":
            Literal(self.state).append(character)
        else:
            self.choose()
            return Outcome.AGAIN
        return Outcome.USED

    def select(self, place: int) -> Outcome:
        if not 0 <= place < len(self.menu.shown):
            return Outcome.UNUSED
        shown, _, kind = self.menu[self.menu.start + place]
        if kind is Kind.SYMBOL_GROUP:
            self.composition.retype(shown.note)
            self.refresh()
        else:
            self.state.end_composition(shown.text)
        return Outcome.USED

    def choose(self) -> None:
        self.select(self.menu.index - self.menu.start)


class Browsing(LookUp):
    """The lead key alone. The groups show their own keys, since a digit would start a number."""

    labels = ("",) * 9

    def takes_as_text(self, key: Key) -> bool:
        return key.character.isdigit() or super().takes_as_text(key)

    def type(self, key: Key) -> Outcome:
        if not _SUM.fullmatch(key.character):
            return super().type(key)
        self.insert(key.character)
        return Outcome.USED


class Sum(LookUp):
    """A number or a sum. Digits are part of it, so letters choose."""

    labels = tuple(ascii_lowercase[:9])

    def takes_as_text(self, key: Key) -> bool:
        return bool(key.character) and key.character in _IN_SUM

    def type(self, key: Key) -> Outcome:
        character, keys = key.character, self.composition.keys
        if keys[-1] in ".," and not character.isdigit():  # that mark ended the number
            self.choose()
            return Outcome.USED if character == keys[-1] else Outcome.AGAIN
        if character in _IN_SUM:
            self.insert(character)
        elif character in self.labels[: len(self.menu.shown)] and len(self.menu.shown) > 1:
            self.select(self.labels.index(character))
        elif character.isalpha() and character.isascii():
            Literal(self.state).append(character)
        else:
            return super().type(key)
        return Outcome.USED

    def select(self, place: int) -> Outcome:
        outcome, last = super().select(place), self.composition.keys[-1]
        if outcome is Outcome.USED and last in ".,":
            self.state.write(self.state.mark_of(Key(last, last)))
        return outcome
