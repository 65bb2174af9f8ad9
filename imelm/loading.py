"""The large, unchanging parts are loaded once, and shared by every caller and thread."""

from collections.abc import Callable
from functools import lru_cache, wraps
from threading import RLock
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Loaded = TypeVar("Loaded")

_KEPT = 2  # results of each loader: the shipped model and one other, say
_loading = RLock()  # so that threads which start together load one copy


def loaded_once(load: Callable[Arguments, Loaded]) -> Callable[Arguments, Loaded]:
    cached = lru_cache(_KEPT)(load)

    @wraps(load)
    def shared(*arguments: Arguments.args, **options: Arguments.kwargs) -> Loaded:
        with _loading:
            return cached(*arguments, **options)  # type: ignore[arg-type]  # the callers' arguments are hashable

    return shared
