"""Reads one of the word lists."""

import lzma
from collections.abc import Iterator
from pathlib import Path


def rows(folder: Path, name: str) -> Iterator[list[str]]:
    with lzma.open(folder / f"{name}.tsv.xz", "rt", encoding="utf-8") as file:
        yield from (line.rstrip("\n").split("\t") for line in file)
