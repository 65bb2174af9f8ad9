"""Qt's key events as the Composer's key names."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from gui.key_names import CAPS_LOCK, key_name

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_NAMES: dict[int, str] = {
    _Key.Key_Space: "Space",
    _Key.Key_Return: "Enter",
    _Key.Key_Enter: "Enter",
    _Key.Key_Escape: "Escape",
    _Key.Key_Backspace: "Backspace",
    _Key.Key_Delete: "Delete",
    _Key.Key_Tab: "Tab",
    _Key.Key_Backtab: "Tab",
    _Key.Key_PageUp: "PageUp",
    _Key.Key_PageDown: "PageDown",
}
_MODIFIER_KEYS = (_Key.Key_Shift, _Key.Key_Control, _Key.Key_Alt, _Key.Key_AltGr, _Key.Key_Meta, _Key.Key_CapsLock)
_NATIVE_CAPS_LOCK = {"win32": 1 << 8, "darwin": 1 << 16}  # Qt has no flag of its own


def _control() -> tuple[Qt.Key, Qt.KeyboardModifier, Qt.KeyboardModifier]:
    """The key marked Control, its modifier, and that of the Meta or ⌘ key. On macOS, Qt swaps their names."""
    if sys.platform == "darwin":
        return _Key.Key_Meta, _Modifier.MetaModifier, _Modifier.ControlModifier
    return _Key.Key_Control, _Modifier.ControlModifier, _Modifier.MetaModifier


def lone_modifier(event: QKeyEvent) -> str:
    """`Shift` or `Ctrl`, if it is that key and no other modifier is held."""
    for name, key, modifier in (("Shift", _Key.Key_Shift, _Modifier.ShiftModifier), ("Ctrl", *_control()[:2])):
        if event.key() == key and not event.modifiers() & ~modifier:
            return name
    return ""


def caps_lock_after(event: QKeyEvent) -> bool:
    """For a key press. X and Wayland give the state from before the key."""
    if mask := _NATIVE_CAPS_LOCK.get(sys.platform):
        return bool(event.nativeModifiers() & mask)
    return bool(event.nativeModifiers() & CAPS_LOCK) != (event.key() == _Key.Key_CapsLock)


def name_of(event: QKeyEvent) -> str:
    """Empty for a modifier, or a key that has no name."""
    key, text, held = event.key(), event.text(), event.modifiers()
    if key in _MODIFIER_KEYS:
        return ""
    ctrl, meta, alt, shift = (bool(held & m) for m in (*_control()[1:], _Modifier.AltModifier, _Modifier.ShiftModifier))
    printable = len(text) == 1 and text.isprintable()
    if ctrl and alt and printable and sys.platform == "win32":  # how it reports AltGr
        return text
    base = _NAMES.get(key) or (text if printable else QKeySequence(key).toString())
    if key >= _Key.Key_Escape and not base.isascii():  # a dead key, for which Qt makes up a character
        return ""
    if base == "." and held & _Modifier.KeypadModifier:
        base = "Decimal"
    return base and key_name(base, ctrl=ctrl, alt=alt, meta=meta, shift=shift)
