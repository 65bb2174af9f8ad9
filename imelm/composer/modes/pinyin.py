"""Keys that are being converted."""

from dataclasses import replace

from imelm.candidate import Choice
from imelm.candidates.sources.source import Kind, Offer
from imelm.composer import addresses
from imelm.composer.keymap import DOT, Key
from imelm.composer.menu import Menu
from imelm.composer.modes.composing import Composing
from imelm.composer.modes.literal import Literal
from imelm.composer.modes.mode import Outcome
from imelm.composer.modes.waiting import Predicting, WaitingSpace
from imelm.composer.recent_keys import RecentKeys
from imelm.composer.sentence import Sentence, syllables_of
from imelm.composer.state import State
from imelm.composer.view import SearchInput, View
from imelm.translation import Notice
from imelm.tuning import Letters


class Pinyin(Composing):
    def __init__(self, state: State, menu: Menu | None = None) -> None:
        self._name = state.recent.keys if state.recent_keys_are_name() else ""
        as_typed = [Offer(self._name, Kind.AS_TYPED)] if self._name else []
        if self._name.endswith(suffix := "." + state.composition.keys) and len(state.recent.written) > 1:
            as_typed.append(Offer(suffix, Kind.AS_TYPED))  # the name may be meant in Chinese, as in 会议记录.txt
        super().__init__(state, menu or state.conversion.menu(state.sides, state.composition.keys, as_typed))

    def view(self) -> View:
        return replace(super().view(), labels=("",) * len(self.menu.shown)) if self._takes_digits() else super().view()

    @property
    def search(self) -> SearchInput:
        before, after = self.state.conversion.simplified(self.state.sides)
        return SearchInput(before, self.composition.keys, after)

    def syllable_ends(self) -> list[int]:
        """As the highlighted candidate splits the keys; where it stops, as the first one does."""
        ends = self.menu.highlighted.shown.ends
        return [*ends, *(end for end in self.menu[0].shown.ends if end > ends[-1])]

    def idle(self) -> bool:
        return self.state.conversion.converter.idle()

    def takes_as_text(self, key: Key) -> bool:
        """Some keys that usually choose or turn the page can only be meant as text here."""
        character, keys = key.character, self.composition.keys
        if _is_digit(character):
            return self._takes_digits() or self.state.recent_keys_are_name()
        if character == ";":
            return self._spells(character)
        if character == "." and (self._name or self._capitalised_word() or addresses.url_opening(keys + character)):
            return True
        return super().takes_as_text(key)

    def _takes_digits(self) -> bool:
        """As in MP3 or python3; but not once the typist is looking for another candidate."""
        keys, conversion = self.composition.keys, self.state.conversion
        if self.composition.browsed:
            return False
        is_english = len(keys) >= Letters.shortest_english and self.leader.candidate.text.lower() == keys
        return bool(self._capitalised_word()) or (is_english and not conversion.spelling.spells(keys))

    def type(self, key: Key) -> Outcome:
        state, composition, character = self.state, self.composition, key.character
        if self._spells(character) or (_is_digit(character) and self._capitalised_word()):
            self.insert(character)
        elif character == "'" and not self._capitalised_word():
            if composition.keys[: composition.caret][-1:] not in ("", "'"):
                self.insert(character)
        elif state.mark_of(key) != "’" and self._turns_literal(character):
            Literal(state).append(character)
        else:
            self.choose()
            return Outcome.AGAIN
        return Outcome.USED

    def _spells(self, character: str) -> bool:
        """Where a semicolon is a letter, it is only ever the second one of a syllable."""
        if character != ";":
            return character.isascii() and character.isalpha()
        typed = self.composition.keys[: self.composition.caret].rpartition("'")[2]
        return bool(len(typed) % 2) and typed[-1] + character in self.state.conversion.spelling.codes

    def _capitalised_word(self) -> str:
        """The one that the keys end in, as the first candidate reads them."""
        keys, first = self.composition.keys, self.leader.candidate
        word = first.syllables[-1] if self.composition.caret == len(keys) else ""
        return word if word != word.lower() and keys.endswith(word) and first.text.endswith(word) else ""

    def _turns_literal(self, character: str) -> bool:
        """If so, the composition is left with the keys that stay as typed."""
        state, composition = self.state, self.composition
        if self._name and addresses.may_be_in_name(character):
            state.restore_keys()
            state.composition.backspace()  # the recent keys hold the character already
        elif (word := self._capitalised_word()) and character in addresses.JOINING:
            if opening := composition.chosen + self.leader.shown.text.removesuffix(word):
                state.end_composition(opening)
            self._start_literal(word, character)
        elif url := addresses.url_opening(composition.keys + character)[:-1]:
            composition.retype(composition.keys.removesuffix(url))
            while state.composition:
                Pinyin(state).choose()
            self._start_literal(url, character)
        else:
            return (_is_digit(character) or character in "_@-") and not composition.is_mending
        return True

    def _start_literal(self, keys: str, character: str) -> None:
        state = self.state
        state.composition.retype(keys)
        spaced = state.recent.follows_latin_word and not state.recent.written
        state.recent = RecentKeys(keys + character, follows_latin_word=spaced)

    def _restore_name(self, name: str) -> None:
        """`name` is all of the recent keys, or those from the last dot on."""
        state = self.state
        if name != self._name:
            mark = state.mark_of(DOT)
            state.recent = RecentKeys(written=mark if state.recent.written.endswith(mark) else ".")
        state.recent.keys = name  # without the key that chose it
        state.restore_keys()

    def commit_as_typed(self) -> None:
        if self._name:
            self._restore_name(self._name)
        self.flush()

    def focus_next(self) -> None:
        if sentence := self._sentence_to_mend():
            sentence.move_focus(1)
            self.refresh()

    def focus_previous(self) -> None:
        if sentence := self._sentence_to_mend():
            sentence.move_focus(-1)
            self.refresh()

    def _move_caret(self, caret: int) -> None:
        super()._move_caret(caret)
        if self.leader.kind is not Kind.CONVERTED:
            return
        if sentence := self._sentence_to_mend():
            focus = sentence.focus
            sentence.focus_at(self.composition.caret)
            if sentence.focus != focus:
                self.refresh()

    def _sentence_to_mend(self) -> Sentence | None:
        """The first converted candidate for all of the keys, unless mending has begun."""
        composition, keys = self.composition, self.composition.keys
        if not composition.is_mending:
            entries = (self.menu[index] for index in range(self.menu.start + len(self.menu.shown)))
            whole = next((e for e in entries if e.kind is Kind.CONVERTED and e.shown.ends[-1] == len(keys)), None)
            composition.sentence = whole and Sentence(syllables_of(whole.candidate, keys, whole.shown.text))
        return composition.sentence

    def select(self, place: int) -> Outcome:
        if not 0 <= place < len(self.menu.shown):
            return Outcome.UNUSED
        self.take(self.menu.start + place, by_number=True)
        return Outcome.USED

    def choose(self) -> None:
        self.take(self.menu.index)

    def first_character(self) -> None:
        self.take(self.menu.index, slice(1))

    def last_character(self) -> None:
        self.take(self.menu.index, slice(-1, None))

    def take(self, index: int, part: slice | None = None, *, by_number: bool = False) -> None:
        """Choose an entry of the menu, or only some of its characters."""
        state, composition, (shown, candidate, kind) = self.state, self.composition, self.menu[index]
        if kind is Kind.AS_TYPED:
            self._restore_name(shown.text)
            self.flush()
            return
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
            self.commit_choices()

    def commit_choices(self) -> None:
        state, composition = self.state, self.composition
        if state.may_learn:
            state.recent.learned.append(state.learner.learn(composition.choices))
        state.end_composition(composition.chosen)
        if state.recent.keys[-1:].isdigit() and _is_sentence(composition.choices):
            state.reset_recent_keys()  # it was chosen by its number, and is no part of an address
        state.mode = WaitingSpace(state) if state.text.ends_in_latin else Predicting(state)

    def forget(self) -> None:
        state, (shown, candidate, kind) = self.state, self.menu.highlighted
        if kind is not Kind.CONVERTED:  # it may be an address or the time, which the store must never hold
            state.learner.hide_for_now(candidate.text)
        forgot = kind is Kind.CONVERTED and state.learner.forget(candidate, lasting=state.may_learn)
        state.notice = Notice("Forgot {}.", shown.text) if forgot else Notice("Hid {}.", shown.text)
        state.conversion.restart()
        self.refresh()


def _is_digit(character: str) -> bool:
    return character.isascii() and character.isdigit()


def _is_sentence(choices: list[Choice]) -> bool:
    syllables = [syllable for choice in choices for syllable in choice.candidate.syllables]
    spelt_in_full = "".join(syllables) == "".join(choice.keys for choice in choices)
    return spelt_in_full and len(syllables) >= Letters.shortest_sentence
