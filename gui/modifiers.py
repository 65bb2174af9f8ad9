"""What Shift, Ctrl and Caps Lock do by themselves, for the front ends that get X's keysyms."""

from collections.abc import Iterator

from gui.key_names import RELEASE, ModifierTap, caps_lock_after
from imelm.composer.session import Field
from imelm.composer.view import View


def follow_modifiers(field: Field, tap: ModifierTap, keysym: int, state: int) -> Iterator[View]:
    """For every press and release, before the key itself. A tap is a key, and Caps Lock ends the composition."""
    if tapped := tap.feed_keysym(keysym, state):
        yield field.press(tapped)
    if not state & RELEASE and field.caps_lock != caps_lock_after(keysym, state):
        field.caps_lock = not field.caps_lock
        yield field.flush()
