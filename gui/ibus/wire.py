"""IBus's objects and key codes as they travel over D-Bus."""

from collections.abc import Sequence

from dbus_fast import Variant

from gui.key_names import key_name

RELEASE = 1 << 30
_SHIFT, _CTRL, _ALT = 1 << 0, 1 << 2, 1 << 3
_META = 1 << 6 | 1 << 26 | 1 << 27 | 1 << 28  # Mod4, Super, Hyper and Meta
SHIFT_KEYS = (0xFFE1, 0xFFE2)
_OTHER_MODIFIERS = (*range(0xFFE3, 0xFFEF), 0xFE03, 0xFF7F)
_NAMED_KEYS = {
    "Space": (0x20, 0xFF80),
    "Backspace": (0xFF08,),
    "Tab": (0xFF09, 0xFE20),
    "Enter": (0xFF0D, 0xFF8D),
    "Escape": (0xFF1B,),
    "Delete": (0xFFFF, 0xFF9F),
    "Home": (0xFF50, 0xFF95),
    "Left": (0xFF51, 0xFF96),
    "Up": (0xFF52, 0xFF97),
    "Right": (0xFF53, 0xFF98),
    "Down": (0xFF54, 0xFF99),
    "PageUp": (0xFF55, 0xFF9A),
    "PageDown": (0xFF56, 0xFF9B),
    "End": (0xFF57, 0xFF9C),
}
_NAMES = {keysym: name for name, keysyms in _NAMED_KEYS.items() for keysym in keysyms}
_NAMES |= {keysym: chr(keysym) for keysym in (*range(0x21, 0x7F), *range(0xA1, 0x100))}
_NAMES |= {keysym: chr(keysym - 0xFF80) for keysym in range(0xFFAA, 0xFFBA)}  # the keypad


def name_of(keysym: int, state: int) -> str:
    """Empty for a modifier."""
    if keysym in SHIFT_KEYS or keysym in _OTHER_MODIFIERS:
        return ""
    held = [bool(state & mask) for mask in (_CTRL, _ALT, _META, _SHIFT)]
    return key_name(_NAMES.get(keysym, "Other"), ctrl=held[0], alt=held[1], meta=held[2], shift=held[3])


def is_lone_shift(keysym: int, state: int) -> bool:
    return keysym in SHIFT_KEYS and not state & (_CTRL | _ALT | _META)


def _object(name: str, signature: str, *fields: object) -> Variant:
    return Variant(f"(sa{{sv}}{signature})", [name, {}, *fields])


def text(content: str, *, underlined: bool = False) -> Variant:
    underline = [_object("IBusAttribute", "uuuu", 1, 1, 0, len(content))] if underlined else []
    return _object("IBusText", "sv", content, _object("IBusAttrList", "av", underline))


_BLANK = text("")


def lookup_table(page: Sequence[str], highlight: int, size: int, *, earlier: bool, later: bool) -> Variant:
    """Only the page shown is computed; blanks on either side make the panel offer its arrows."""
    before = [_BLANK] * size * earlier
    candidates = [*before, *map(text, page), *[_BLANK] * later]
    system_orientation = 2
    return _object(
        "IBusLookupTable", "uubbiavav", size, len(before) + highlight, True, False, system_orientation, candidates, []
    )


def panel_property(key: str, label: str, symbol: str = "", checked: bool | None = None) -> Variant:
    """A button, or a toggle if it has a `checked` state."""
    kind, state = int(checked is not None), int(bool(checked))
    fields = key, kind, text(label), "", text(label), True, True, state, property_list([]), text(symbol)
    return _object("IBusProperty", "suvsvbbuvv", *fields)


def property_list(properties: list[Variant]) -> Variant:
    return _object("IBusPropList", "av", properties)
