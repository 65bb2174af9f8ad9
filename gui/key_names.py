"""From a front end's key events to the Composer's key names. It knows no toolkit, only X's keysyms."""

from time import monotonic

# Bits of a key event's state, the same in X, IBus and Rime.
SHIFT, CAPS_LOCK, CTRL, ALT = 1 << 0, 1 << 1, 1 << 2, 1 << 3
META = 1 << 6 | 1 << 26 | 1 << 27 | 1 << 28  # Mod4, Super, Hyper and Meta
RELEASE = 1 << 30

LONGEST_TAP = 0.5  # seconds

_CAPS_LOCK_KEY = 0xFFE5
_TAPPABLE = {0xFFE1: "Shift", 0xFFE2: "Shift", 0xFFE3: "Ctrl", 0xFFE4: "Ctrl"}
_MODIFIERS = (*range(0xFFE1, 0xFFEF), 0xFE03, 0xFF7F)  # the last two are AltGr and Num Lock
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
    "Decimal": (0xFFAE,),
}
_NAMES = {keysym: chr(keysym) for keysym in (*range(0x21, 0x7F), *range(0xA1, 0x100))}
_NAMES |= {keysym: chr(keysym - 0xFF80) for keysym in range(0xFFAA, 0xFFBA)}  # the keypad
_NAMES |= {0xFFBD + number: f"F{number}" for number in range(1, 36)}
_NAMES |= {keysym: name for name, keysyms in _NAMED_KEYS.items() for keysym in keysyms}


def key_name(base: str, *, ctrl: bool, alt: bool, meta: bool, shift: bool) -> str:
    """`base` is a character as it was typed, Shift included, or a name such as `Left`."""
    in_shortcut = (ctrl or alt or meta) and base.isalpha()  # there, a capital could also be Caps Lock's doing
    held = (("Ctrl", ctrl), ("Alt", alt), ("Meta", meta), ("Shift", shift and (len(base) > 1 or in_shortcut)))
    return "+".join([*(name for name, down in held if down), base])


def name_of_keysym(keysym: int, state: int) -> str:
    """Empty for a modifier; `Other` for a key that has no name here."""
    if keysym in _MODIFIERS:
        return ""
    ctrl, alt, meta, shift = (bool(state & mask) for mask in (CTRL, ALT, META, SHIFT))
    return key_name(_NAMES.get(keysym, "Other"), ctrl=ctrl, alt=alt, meta=meta, shift=shift)


def may_leave_field(key: str) -> bool:
    """Whether the application may answer this key by moving the cursor away from the text just typed."""
    return len(key) > 1 and key not in ("Space", "Enter", "Backspace", "Decimal", "Shift", "Ctrl")


def caps_lock_after(keysym: int, state: int) -> bool:
    """For a key press. Its state is that from before the key."""
    return bool(state & CAPS_LOCK) != (keysym == _CAPS_LOCK_KEY)


class ModifierTap:
    """Tells a brief, lone tap of Shift or Ctrl from one that was held for something else."""

    def __init__(self) -> None:
        self._modifier, self._since = "", 0.0

    def press(self, lone_modifier: str) -> None:
        """For every key press: `Shift` or `Ctrl` if it is that key and no other is held, and otherwise nothing."""
        if lone_modifier != self._modifier:  # some systems repeat a modifier that is held
            self._modifier, self._since = lone_modifier, monotonic()

    def release(self, modifier: str) -> str:
        """For every key release. Returns the name of the key if this ends a tap, and otherwise nothing."""
        tapped = modifier == self._modifier and monotonic() - self._since < LONGEST_TAP
        self.interrupt()
        return modifier if tapped else ""

    def feed_keysym(self, keysym: int, state: int) -> str:
        """`press` or `release`, whichever the event is."""
        modifier = _TAPPABLE.get(keysym, "")
        if state & RELEASE:
            return self.release(modifier)
        others = (CTRL if modifier == "Shift" else SHIFT) | ALT | META
        self.press("" if state & others else modifier)
        return ""

    def interrupt(self) -> None:
        self._modifier = ""
