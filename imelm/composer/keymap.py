"""From keys to named commands, under the user's settings."""

from typing import NamedTuple

from imelm.user.commands import CHOOSE_BY_NUMBER, COMMANDS
from imelm.user.settings import Settings, as_tuple

_NAMES = {" ": "Space", "\n": "Enter", "\r": "Enter", "\t": "Tab", "Return": "Enter"}
_SHIFT_STILL_HELD = {"Shift+Space": "Space", "Shift+Enter": "Enter", "Shift+Backspace": "Backspace"}
_CHARACTERS = {"Space": " ", "Decimal": "."}


class Key(NamedTuple):
    name: str = ""  # none for a click
    character: str = ""  # that it types
    commands: tuple[str, ...] = ()


DOT = Key(".", ".")


def bindings(settings: Settings) -> dict[str, tuple[str, ...]]:
    """The keys of each command. A key that the user has given to one command is taken from the others."""
    own = {name: as_tuple(keys) for name, keys in settings.keys.items()}
    taken = {key for keys in own.values() for key in keys}
    keys = {name: command.keys for name, command in COMMANDS.items()} | {"switch_language": (settings.language_key,)}
    if settings.page_with_comma:
        keys["previous_page"] += (",",)
        keys["next_page"] += (".",)
    if settings.choose_with_semicolon:
        keys["choose_2"] += (";",)
        keys["choose_3"] += ("'",)
    return {name: own.get(name, tuple(key for key in keys[name] if key not in {*taken, "none"})) for name in keys}


class Keymap:
    def __init__(self, settings: Settings) -> None:
        bound = bindings(settings)
        self._commands: dict[str, tuple[str, ...]] = {}
        for command, keys in bound.items():
            for key in keys:
                self._commands[key] = (*self._commands.get(key, ()), command)
        self.labels = tuple(next(iter(bound[command]), "") for command in CHOOSE_BY_NUMBER)

    def key(self, name: str, *, composing: bool) -> Key:
        name = _NAMES.get(name, name)
        if len(name) > 2 and name[-2] == "+":
            name = name[:-1] + name[-1].upper()
        if composing:  # as after a capital
            name = _SHIFT_STILL_HELD.get(name, name)
        return Key(name, name if len(name) == 1 else _CHARACTERS.get(name, ""), self._commands.get(name, ()))
