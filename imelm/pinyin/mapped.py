"""Opens assets without reading them: the system brings in a page when it is touched, and processes share it."""

import json
import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from imelm.errors import ModelError

_KINDS = {"U": "uint", "I": "int", "F": "float"}


@contextmanager
def _mapped(path: Path) -> Iterator[mmap.mmap]:
    try:
        with path.open("rb") as file:
            yield mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError, RuntimeError) as error:
        raise ModelError(f"{path} is missing or damaged; reinstall imelm") from error


def map_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """The arrays of a safetensors file, which that library would copy."""
    with _mapped(path) as data:
        start = 8 + int.from_bytes(data[:8], "little")
        arrays = {}
        for name, layout in json.loads(data[8:start]).items():
            kind, (first, last) = layout["dtype"], layout["data_offsets"]
            dtype = "bool" if kind == "BOOL" else _KINDS[kind[0]] + kind[1:]
            arrays[name] = np.frombuffer(memoryview(data)[start + first : start + last], dtype).reshape(layout["shape"])
        return arrays


class _MappedTrie(Trie):  # type: ignore[misc]  # the library has no types
    """Keeps its memory alive, which the library leaves to the caller."""

    def __init__(self, data: mmap.mmap) -> None:
        super().__init__()
        self._data = data
        self.map(data)


def map_trie(path: Path) -> Trie:
    with _mapped(path) as data:
        return _MappedTrie(data)
