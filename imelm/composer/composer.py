"""Keys in, views out. The tables at the end say what each named key does."""

from collections.abc import Callable
from dataclasses import replace

from imelm.candidate import Choice
from imelm.candidates.converter import Converter
from imelm.composer import punctuation
from imelm.composer.composition import Composition
from imelm.composer.extras import menu_entries
from imelm.composer.menu import Menu
from imelm.composer.view import MAX_CONTEXT, Search, View
from imelm.errors import InputError
from imelm.lm.model import ModelPath
from imelm.pinyin.scripts import forms, to_simplified
from imelm.translation import NO_NOTICE, Notice
from imelm.user.learner import Learner
from imelm.user.settings import Settings
from imelm.user.store import UserStore

MAX_COMPOSITION = 500  # keys
_ALIASES = {"Space": " ", "\n": "Enter", "\r": "Enter", "\t": "Tab", "Return": "Enter"}
_SHIFT_STILL_HELD = {"Shift+Space": " ", "Shift+Enter": "Enter", "Shift+Backspace": "Backspace"}


class Composer:
    """For one text field and one thread. It learns only if it is given a `user` store."""

    def __init__(
        self, *, model: ModelPath = None, user: UserStore | None = None, settings: Settings | None = None
    ) -> None:
        self._model, self._learner = model, Learner(user)
        self.english = False  # letters pass through
        self.private = False  # nothing is learned
        self._context = ""  # as the application has it
        self._composition = Composition()
        self._literal = False  # the composition stays as typed
        self._mark = ""  # typed after a digit; the next key tells 3.14 from 429。
        self._spaced = False  # the last key was the Space that ended a capitalised word
        self._commit, self._prediction, self._notice = "", "", NO_NOTICE
        self.settings = settings or Settings()

    @property
    def settings(self) -> Settings:
        """Assign new ones to apply them at once."""
        return self._settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._settings, self._prediction = settings, ""
        self._converter = Converter(
            self._model, scheme=settings.scheme, fuzzy=settings.fuzzy, user_lexicon=self._learner
        )
        self._refresh()

    def set_context(self, text: str) -> None:
        """The text before the cursor. The Composer keeps it up to date with what is typed through it."""
        if not isinstance(text, str):
            raise TypeError(f"the context must be a string, not {type(text).__name__}")
        if text[-MAX_CONTEXT:] != self._context:
            self._context, self._prediction = text[-MAX_CONTEXT:], ""
            self._learner.keep_lesson()
            self._refresh()

    def press(self, key: str) -> View:
        """`key` is a character, or a name such as `Space`, `Left` or `Ctrl+Backspace`; `Shift` is a lone tap."""
        if not isinstance(key, str) or not key:
            raise InputError(f"a key is a character or a name such as 'Space', not {key!r}")
        key = _ALIASES.get(key) or key.removeprefix("KP_")
        if self._composition:
            key = _SHIFT_STILL_HELD.get(key, key)
        prediction, self._prediction = self._prediction, ""
        spacing = self._literal and key == " "
        if key == "Backspace" and not self._composition:
            self._learner.undo_lesson()
        self._learner.keep_lesson()
        if self._mark and self._settle_mark(key):
            handled = True
        elif key in _SWITCHES and self._may_switch(key):
            _SWITCHES[key](self)
            handled = True
        elif prediction and key in ("Tab", "Escape"):
            self._emit(prediction if key == "Tab" else "", predict=True)
            handled = True
        else:
            handled = self._route(key)
        self._spaced = spacing
        if not handled and self._commit and len(key) == 1:  # some applications would insert the key first
            self._emit(key)
            handled = True
        if not handled:
            self._pass_through(key)
        return self._take_view(handled)

    def select(self, place: int) -> View:
        """Choose the candidate at this place on the page, from 0, as a click does."""
        self._select(place)
        return self._take_view()

    def flush(self) -> View:
        """Commit the preedit as typed, as when the field loses focus."""
        self._settle_mark("")
        self._commit_raw()
        self._prediction = ""
        return self._take_view()

    @property
    def view(self) -> View:
        """What to show now; for after a change of context or settings."""
        menu, composition = self._menu, self._composition
        if self._mark:
            return View(self._marked(self._mark), caret=1, typed=self._marked(self._mark), typed_caret=1)
        preedit, caret = composition.preedit(self._syllable_ends())
        return View(
            preedit,
            menu.shown,
            caret=caret,
            typed=composition.chosen + composition.keys,
            typed_caret=len(composition.chosen) + composition.caret,
            highlight=menu.index - menu.start,
            page=menu.page,
            more_pages=menu.has_next_page,
            prediction=self._prediction,
        )

    @property
    def search(self) -> Search:
        source = self._menu[self._menu.index].source if self._menu else None
        return Search(self._model_context, self._composition.keys if self._menu else "", source.text if source else "")

    def _take_view(self, handled: bool = True) -> View:
        view, notice = self.view, self._notice or self._learner.take_notice()
        if self._commit or notice or not handled:
            view = replace(view, commit=self._commit, handled=handled, notice=notice)
        self._commit, self._notice = "", NO_NOTICE
        return view

    def _may_switch(self, key: str) -> bool:
        """In English, these keys are the application's, except to get out of full width."""
        return key == "Shift" or not self.english or (key == "Shift+Space" and self._settings.full_width)

    def _route(self, key: str) -> bool:
        if not self._composition:
            return len(key) == 1 and self._start(key)
        action = _EDITING.get(key) or (None if self._literal else _CHOOSING.get(key))
        if action:
            action(self)
        elif len(key) > 1:
            return False
        elif self._literal:
            return self._continue_literal(key)
        else:
            return self._continue_pinyin(key)
        return True

    def _start(self, key: str) -> bool:
        last = self._context[-1:]
        after_word = last.isascii() and last.isalnum()
        if self.english or not key.isascii():
            return self._emit_instead(key, key)
        if key.isalpha() or (key == "@" and after_word):
            self._learner.refresh()
            if self._spaced and key.isupper() and after_word:  # New York
                self._emit(" ")
            self._literal = not key.islower()
            self._insert(key)
        elif key in punctuation.NUMBER_MARKS and last.isdigit() and self._marked(key) != key:
            self._mark = key
        else:
            return self._emit_instead(key, self._marked(key))
        return True

    def _continue_pinyin(self, key: str) -> bool:
        composition = self._composition
        before = composition.keys[: composition.caret]
        if key == "'":
            if before and not before.endswith("'"):
                self._insert(key)
        elif key in self._converter.lattice.spelling.scheme.letters and not self._ends_sentence(key):
            self._insert(key)
        elif key in "0123456789":
            self._select(int(key) - 1)
        elif not composition.choices and punctuation.is_address(before + key):
            self._literal = True
            self._insert(key)
        else:
            while self._composition:
                self._choose(self._menu.index)
            self._prediction = ""
            self._learner.keep_lesson()  # a Backspace now would delete this key, not the choice
            return self._start(key)
        return True

    def _ends_sentence(self, key: str) -> bool:
        """Where a semicolon is a letter, it is only ever the second one of a syllable."""
        typed = self._composition.keys[: self._composition.caret].rpartition("'")[2]
        return key == ";" and not (len(typed) % 2 and typed[-1] + key in self._converter.lattice.spelling.codes)

    def _continue_literal(self, key: str) -> bool:
        typed = self._composition.keys
        if punctuation.continues_literal(typed, key, self._context):
            self._insert(key)
            return True
        if typed.endswith(".") and key in " .":  # nothing came after it, so it was a full stop
            self._composition.keys, key = typed[:-1], "."
        self._commit_raw()
        if key != " ":
            self._emit(self._widened(self._marked(key)))
        return True

    def _settle_mark(self, key: str) -> bool:
        """Commit the waiting mark as this key suggests, and say whether that used the key up."""
        mark, self._mark = self._mark, ""
        if mark and key not in ("Backspace", "Escape"):
            self._emit(self._widened(mark) if key.isdigit() or key == " " else self._marked(mark))
        return key in (mark, "Backspace", "Escape")

    def _marked(self, key: str) -> str:
        return punctuation.chinese_mark(key, self._context) if self._settings.chinese_punctuation else key

    def _insert(self, key: str) -> None:
        if len(self._composition.keys) < MAX_COMPOSITION:
            self._edit(Composition.insert, key)
        else:
            self._notice = Notice("A composition holds at most {} keys; choose a candidate to go on.", MAX_COMPOSITION)

    def _edit(self, edit: Callable[..., None], *arguments: object) -> None:
        edit(self._composition, *arguments)
        self._refresh()

    def _refresh(self) -> None:
        composition, converter, settings = self._composition, self._converter, self._settings
        self._literal &= bool(composition)
        keys = "" if self._literal else composition.keys
        self._model_context = before = to_simplified(self._context + composition.chosen, settings.script)
        converter.set_context(before)
        converter.set_keys(keys)
        self._menu = Menu()
        if keys:
            candidates = self._learner.arrange(keys, converter.page())
            entries = menu_entries(candidates, keys, before, settings, converter.lattice.lexicon)
            entries = (entry for entry in entries if entry.source or not self._learner.hides(entry.shown.text))
            self._menu = Menu(entries, settings.page_size)

    def _syllable_ends(self) -> list[int]:
        """As the highlighted candidate splits the keys; where it stops, as the first one does."""
        total = len(self._composition.keys)
        if not self._menu:
            return [total]
        ends = self._menu[self._menu.index].shown.ends
        return [*ends, *(end for end in self._menu[0].shown.ends if end > ends[-1])]

    def _select(self, place: int) -> None:
        if 0 <= place < len(self._menu.shown):
            self._choose(self._menu.start + place, by_number=True)

    def _choose(self, index: int, part: slice | None = None, *, by_number: bool = False) -> None:
        composition, (shown, source) = self._composition, self._menu[index]
        text, keys = shown.text[part] if part and source else shown.text, composition.keys[: shown.ends[-1]]
        leader, candidate, whole = self._menu[0].source or shown, source or shown, keys == composition.keys
        picked = index > 0 or (
            whole
            and self._learner.is_becoming_habit(keys, candidate.text)
            and (by_number or self._converter.untaught_leader() != candidate.text)
        )
        composition.choose(Choice(candidate, text, keys, leader.text, picked, learnable=bool(source) and not part))
        if composition.keys:
            self._refresh()
            return
        if self._may_learn:
            self._learner.learn(composition.choices)
        self._composition = Composition()
        self._emit(composition.chosen, predict=True)

    @property
    def _may_learn(self) -> bool:
        return self._settings.learning and not self.private

    def _commit_raw(self) -> None:
        composition, self._composition = self._composition, Composition()
        self._emit(composition.chosen + self._widened(composition.keys))

    def _clear(self) -> None:
        self._composition = Composition()
        self._refresh()

    def _emit(self, text: str, *, predict: bool = False) -> None:
        self._commit += text
        self._context = (self._context + text)[-MAX_CONTEXT:]
        self._refresh()
        if text and predict and self._settings.prediction:
            for word in self._converter.predict(1, self._converter.tuning.prediction_threshold):
                if not self._learner.hides(word.text):
                    self._prediction = forms(word.text, self._settings.script, self._model_context)[0]

    def _emit_instead(self, key: str, text: str) -> bool:
        """A key that would come out unchanged is left to the application."""
        text = self._widened(text)
        if text != key:
            self._emit(text)
        return text != key

    def _widened(self, text: str) -> str:
        return punctuation.full_width(text) if self._settings.full_width else text

    def _pass_through(self, key: str) -> None:
        """Follow what the application will do, for those that never say what their text is."""
        if len(key) == 1 or key == "Enter":
            self.set_context(self._context + ("\n" if key == "Enter" else key))
        elif key == "Backspace":
            self.set_context(self._context[:-1])

    def _switch_language(self) -> None:
        self._commit_raw()
        self.english = not self.english

    def _switch(self, name: str) -> None:
        self._settings = replace(self._settings, **{name: not getattr(self._settings, name)})  # type: ignore[arg-type]

    def _forget(self) -> None:
        if not self._menu:
            return
        shown, source = self._menu[self._menu.index]
        if self._learner.forget(source or shown, lasting=self._may_learn):
            self._notice = Notice("Forgot {}.", shown.text)
        else:
            self._notice = Notice("Hid {}.", shown.text)
        self._converter.restart()
        self._refresh()


_Action = Callable[[Composer], None]

_SWITCHES: dict[str, _Action] = {
    "Shift": Composer._switch_language,
    "Shift+Space": lambda c: c._switch("full_width"),
    "Ctrl+.": lambda c: c._switch("chinese_punctuation"),
}
_EDITING: dict[str, _Action] = {
    "Enter": Composer._commit_raw,
    "Escape": Composer._clear,
    "Backspace": lambda c: c._edit(Composition.backspace),
    "Ctrl+Backspace": lambda c: c._edit(Composition.drop_syllable, c._syllable_ends()),
    "Ctrl+Delete": Composer._forget,
    "Delete": lambda c: c._edit(Composition.delete),
    "Left": lambda c: c._composition.move(c._composition.caret - 1),
    "Right": lambda c: c._composition.move(c._composition.caret + 1),
    "Home": lambda c: c._composition.move(0),
    "End": lambda c: c._composition.move(len(c._composition.keys)),
    "Tab": lambda c: c._composition.to_next_syllable(c._syllable_ends()),
    "Shift+Tab": lambda c: c._composition.to_previous_syllable(c._syllable_ends()),
    "Up": lambda c: c._menu.move(-1),
    "Down": lambda c: c._menu.move(1),
    "PageUp": lambda c: c._menu.turn(-1),
    "PageDown": lambda c: c._menu.turn(1),
}
_CHOOSING: dict[str, _Action] = {
    " ": lambda c: c._choose(c._menu.index),
    "-": _EDITING["PageUp"],
    "=": _EDITING["PageDown"],
    "[": lambda c: c._choose(c._menu.index, slice(1)),
    "]": lambda c: c._choose(c._menu.index, slice(-1, None)),
}
