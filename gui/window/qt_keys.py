"""Qt's key events as the Composer's key names."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from gui.key_names import key_name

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


def is_lone_shift(event: QKeyEvent) -> bool:
    return event.key() == _Key.Key_Shift and not event.modifiers() & ~_Modifier.ShiftModifier


def name_of(event: QKeyEvent) -> str:
    """Empty for a modifier, or a key that has no name."""
    key, text, held = event.key(), event.text(), event.modifiers()
    if key in _MODIFIER_KEYS:
        return ""
    ctrl, alt = bool(held & _Modifier.ControlModifier), bool(held & _Modifier.AltModifier)
    printable = len(text) == 1 and text.isprintable()
    if ctrl and alt and printable:  # how Windows reports AltGr
        return text
    base = _NAMES.get(key) or (text if printable else QKeySequence(key).toString())
    if key >= _Key.Key_Escape and not base.isascii():  # a dead key, for which Qt makes up a character
        return ""
    meta, shift = bool(held & _Modifier.MetaModifier), bool(held & _Modifier.ShiftModifier)
    return base and key_name(base, ctrl=ctrl, alt=alt, meta=meta, shift=shift)
