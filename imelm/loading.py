"""The large, unchanging parts are loaded once, and shared by every caller and thread."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from threading import Condition, RLock
from typing import ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Loaded = TypeVar("Loaded")

_KEPT = 2  # results of each loader: the shipped model and one other, say
_under_way = 0
_changed = Condition()


def loaded_once(load: Callable[Arguments, Loaded]) -> Callable[Arguments, Loaded]:
    cached, lock = lru_cache(_KEPT)(load), RLock()  # so that threads which start together load one copy

    @wraps(load)
    def shared(*arguments: Arguments.args, **options: Arguments.kwargs) -> Loaded:
        with loading(), lock:
            return cached(*arguments, **options)  # type: ignore[arg-type]  # the callers' arguments are hashable

    # Each key asks several times, so what is loaded already is found without a lock.
    return cast(Callable[Arguments, Loaded], lru_cache(_KEPT)(shared))


@contextmanager
def loading() -> Iterator[None]:
    """A fork waits for this to end: its child would have no thread to finish a load or an import, and would hang."""
    _count(1)
    try:
        yield
    finally:
        _count(-1)


def _count(change: int) -> None:
    global _under_way
    with _changed:
        _under_way += change
        _changed.notify_all()


def _hold_loads() -> None:
    _changed.acquire()
    _changed.wait_for(lambda: not _under_way)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_hold_loads, after_in_parent=_changed.release, after_in_child=_changed.release)
