"""From a front end's key events to the Composer's key names."""


def key_name(base: str, *, ctrl: bool, alt: bool, meta: bool, shift: bool) -> str:
    """`base` is a character as it was typed, Shift included, or a name such as `Left`."""
    held = (("Ctrl", ctrl), ("Alt", alt), ("Meta", meta), ("Shift", shift and len(base) > 1))
    return "+".join([*(name for name, down in held if down), base])


class ShiftTap:
    """Tells a lone tap of Shift from Shift held for something else."""

    def __init__(self) -> None:
        self._alone = False

    def press(self, *, is_lone_shift: bool) -> None:
        self._alone = is_lone_shift

    def release(self, *, is_shift: bool) -> bool:
        tapped, self._alone = self._alone and is_shift, False
        return tapped

    def interrupt(self) -> None:
        self._alone = False
