"""Dead keys and Compose, which applications leave to the engine. libxkbcommon knows the user's sequences."""

import ctypes
from functools import cached_property

_COMPOSE_KEY, _DEAD_KEYS = 0xFF20, range(0xFE50, 0xFE94)
_COMPOSING, _COMPOSED = 1, 2  # its statuses


class DeadKeys:
    def __init__(self) -> None:
        self._waiting = False

    def feed(self, keysym: int) -> str | None:
        """The text that a key completes; empty if it only goes on with a sequence; None if it is part of none."""
        if not (self._waiting or keysym == _COMPOSE_KEY or keysym in _DEAD_KEYS) or not self._library_and_state:
            return None
        library, state = self._library_and_state
        if not self._waiting:
            library.xkb_compose_state_reset(state)
        library.xkb_compose_state_feed(state, keysym)
        status = library.xkb_compose_state_get_status(state)
        self._waiting = status == _COMPOSING
        if status != _COMPOSED:
            return "" if self._waiting else None
        text = ctypes.create_string_buffer(256)
        library.xkb_compose_state_get_utf8(state, text, len(text))
        return text.value.decode(errors="ignore")

    def interrupt(self) -> None:
        self._waiting = False

    @cached_property
    def _library_and_state(self) -> tuple[ctypes.CDLL, ctypes.c_void_p] | None:
        library = ctypes.CDLL("libxkbcommon.so.0")  # IBus's own panel needs it too
        for maker in (
            library.xkb_context_new,
            library.xkb_compose_table_new_from_locale,
            library.xkb_compose_state_new,
        ):
            maker.restype = ctypes.c_void_p
        context = ctypes.c_void_p(library.xkb_context_new(0))
        # The user's own file goes first; the Chinese locales' tables only include this one.
        table = context and library.xkb_compose_table_new_from_locale(context, b"en_US.UTF-8", 0)
        return (library, ctypes.c_void_p(library.xkb_compose_state_new(ctypes.c_void_p(table), 0))) if table else None
