"""The user's settings. A bad value is refused by name."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields

from imelm.errors import SettingsError
from imelm.pinyin.schemes import SCHEMES
from imelm.pinyin.spelling import FUZZY_PAIRS

CHOICES = {
    "scheme": tuple(SCHEMES),
    "script": ("simplified", "traditional", "hong-kong"),
    "theme": ("system", "light", "dark"),
}
RANGES = {"page_size": range(3, 10), "font_size": range(8, 49)}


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
    ibus_prediction: bool = False  # there, Tab belongs to the application
    learning: bool = True
    font_size: int = 16
    theme: str = "system"
    why_panel: bool = True
    welcome: bool = True
    shortcuts: Mapping[str, str] = field(default_factory=dict)  # keys to any text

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
        self._require("shortcuts", isinstance(self.shortcuts, Mapping), "a table of keys and text")
        for keys, text in self.shortcuts.items():
            if not re.fullmatch("[a-z]+", str(keys)) or not isinstance(text, str) or not text:
                raise SettingsError(f"the shortcut {keys!r} needs keys from a to z, and some text")

    def changes_from(self, other: "Settings") -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value != getattr(other, name)}

    def _require(self, name: str, valid: bool, wanted: str) -> None:
        if not valid:
            raise SettingsError(f"{name} is {getattr(self, name)!r}, but must be {wanted}")
