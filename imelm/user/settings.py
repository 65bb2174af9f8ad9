"""The user's settings. A bad value is refused by name."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from string import punctuation as ascii_marks
from typing import Any

from imelm.errors import SettingsError
from imelm.pinyin.schemes import SCHEMES, Scheme, own_layout
from imelm.pinyin.spelling import FUZZY_PAIRS
from imelm.user.commands import COMMANDS, is_key_name

CHOICES = {
    "scheme": (*SCHEMES, "own"),
    "script": ("simplified", "traditional", "hong-kong"),
    "other_script": ("traditional", "hong-kong"),
    "language_key": ("Shift", "Ctrl", "Ctrl+Space", "none"),
    "candidate_layout": ("horizontal", "vertical"),
    "theme": ("system", "light", "dark"),
}
RANGES = {"page_size": range(3, 10), "font_size": range(8, 49)}

OneOrMore = str | Sequence[str]


@dataclass(frozen=True)
class Settings:
    scheme: str = "pinyin"
    fuzzy: Collection[str] = ()
    script: str = "simplified"
    page_size: int = 7
    chinese_punctuation: bool = True
    full_width: bool = False
    emoji: bool = True
    prediction: bool = True
    ibus_prediction: bool = False  # in other applications, to which Tab belongs
    learning: bool = True
    font_size: int = 16
    theme: str = "system"
    why_panel: bool = True
    welcome: bool = True
    shortcuts: Mapping[str, OneOrMore] = field(default_factory=dict)  # keys to any text
    other_script: str = "traditional"  # the one that `switch_script` goes to from simplified
    candidate_layout: str = "horizontal"  # in IBus's panel
    language_key: str = "Shift"
    page_with_comma: bool = False
    choose_with_semicolon: bool = False
    punctuation: Mapping[str, str] = field(default_factory=dict)  # a key to the mark that it writes
    keys: Mapping[str, OneOrMore] = field(default_factory=dict)  # a command to its keys
    layout: Mapping[str, Any] = field(default_factory=dict)  # of shuangpin, for the scheme "own"

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            self._require(name, getattr(self, name) in choices, f"one of {', '.join(choices)}")
        for name, span in RANGES.items():
            value = getattr(self, name)
            self._require(name, type(value) is int and value in span, f"a whole number from {span[0]} to {span[-1]}")
        for name in (setting.name for setting in fields(self) if setting.type is bool):
            self._require(name, isinstance(getattr(self, name), bool), "true or false")
        listed = isinstance(self.fuzzy, list | tuple | set | frozenset)
        valid = listed and all(pair in FUZZY_PAIRS for pair in self.fuzzy)
        self._require("fuzzy", valid, f"a list of some of {', '.join(FUZZY_PAIRS)}")
        object.__setattr__(self, "fuzzy", tuple(pair for pair in FUZZY_PAIRS if pair in self.fuzzy))
        for name in ("shortcuts", "punctuation", "keys", "layout"):
            self._require(name, isinstance(getattr(self, name), Mapping), "a table")
        self._check_tables()

    def _check_tables(self) -> None:
        for keys, texts in self.shortcuts.items():
            if not re.fullmatch("[a-z]+", str(keys)) or not texts or not _are_texts(texts):
                raise SettingsError(f"the shortcut {keys!r} needs keys from a to z, and some text")
        for key, mark in self.punctuation.items():
            if key not in set(ascii_marks) or not mark or not isinstance(mark, str):
                raise SettingsError(f"the punctuation {key!r} needs one punctuation key, and some text")
        for command, names in self.keys.items():
            if command not in COMMANDS:
                raise SettingsError(f"there is no command called {command!r}")
            if not _are_texts(names) or not all(map(is_key_name, as_tuple(names))):
                raise SettingsError(
                    f"the keys of {command} are {names!r}, but must be like 'F2', ',' or 'Ctrl+Shift+F'"
                )
        if self.layout or self.scheme == "own":
            own_layout(self.layout)

    @property
    def spelling(self) -> Scheme:
        return own_layout(self.layout) if self.scheme == "own" else SCHEMES[self.scheme]

    def shortcut_texts(self, keys: str) -> tuple[str, ...]:
        return as_tuple(self.shortcuts.get(keys, ()))

    def _require(self, name: str, valid: bool, wanted: str) -> None:
        if not valid:
            raise SettingsError(f"{name} is {getattr(self, name)!r}, but must be {wanted}")


def as_tuple(value: OneOrMore) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def _are_texts(value: object) -> bool:
    return isinstance(value, str | list | tuple) and all(text and isinstance(text, str) for text in as_tuple(value))
