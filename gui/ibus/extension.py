"""IBus's own input of emoji and code points. Its keys come to the engine, whose job it is to start it."""

from dbus_fast import Variant

from gui.ibus import wire
from gui.key_names import name_of_keysym


class PanelExtension:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}  # of `emoji` or `unicode`, by key
        self.running = ""  # its name; it gets only those keys that the engine passes on

    def register_keys(self, keys: Variant) -> None:
        """The desktop's settings decide them. Each is a keysym, a keycode and a state."""
        self._names = {
            name_of_keysym(key.value[0], key.value[2]).lower(): name
            for name, listed in keys.value[0].value.items()
            for key in listed.value
        }

    def toggle(self, key: str) -> Variant | None:
        """The event that starts or stops the extension, if this is one of its keys."""
        if not (name := self._names.get(key.lower())):
            return None
        self.running = "" if name == self.running else name
        return wire.extension_event(name, enabled=bool(self.running))
