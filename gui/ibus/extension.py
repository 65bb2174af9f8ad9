"""IBus's own input of emoji and code points. Its keys come to the engine, whose job it is to start it."""

from dbus_fast import Variant

from gui.ibus import wire
from gui.key_names import name_of_keysym


class PanelExtension:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}  # of `emoji` or `unicode`, by key
        self._running = ""

    def register_keys(self, keys: Variant) -> None:
        """The desktop's settings decide them. Each is a keysym, a keycode and a state."""
        self._names = {
            name_of_keysym(key.value[0], key.value[2]).lower(): name
            for name, listed in keys.value.value.items()
            for key in listed.value
        }

    def toggle(self, key: str) -> Variant | None:
        """The event that starts or stops the extension, if this is one of its keys."""
        if not (name := self._names.get(key.lower())):
            return None
        self._running = "" if name == self._running else name
        return wire.extension_event(name, enabled=bool(self._running))

    def follow(self, event: Variant) -> None:
        """It also stops by itself, on a commit or Escape."""
        if not wire.is_extension_enabled(event):
            self._running = ""
