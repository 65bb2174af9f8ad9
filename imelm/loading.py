"""The large, unchanging parts are loaded once, and shared by every caller and thread."""

import os
from collections.abc import Callable
from functools import lru_cache, wraps
from threading import RLock
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Loaded = TypeVar("Loaded")

_KEPT = 2  # results of each loader: the shipped model and one other, say
loading = RLock()  # so that threads which start together load one copy

# A child has no thread to finish a load that was under way, so a fork waits for it.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=loading.acquire, after_in_parent=loading.release, after_in_child=loading.release)


def loaded_once(load: Callable[Arguments, Loaded]) -> Callable[Arguments, Loaded]:
    cached = lru_cache(_KEPT)(load)

    @wraps(load)
    def shared(*arguments: Arguments.args, **options: Arguments.kwargs) -> Loaded:
        with loading:
            return cached(*arguments, **options)  # type: ignore[arg-type]  # the callers' arguments are hashable

    return shared
