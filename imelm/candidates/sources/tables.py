"""Symbols, emoji, English words, and characters by their parts: one mapped trie, built with the lexicon."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from imelm.assets import SHIPPED_TABLES
from imelm.loading import loaded_once
from imelm.pinyin.mapped import map_trie

Table = Literal["emoji", "english", "group", "parts", "pinyin", "strokes", "symbol"]


def entry(table: Table, key: str, rank: int, value: str) -> str:
    """As the trie holds it. A lower rank comes first."""
    return f"{table}\t{key}\t{rank:05}\t{value}"


class Tables:
    def __init__(self, path: Path = SHIPPED_TABLES) -> None:
        self._trie = map_trie(path)

    def values(self, table: Table, key: str) -> list[str]:
        return self.completions(table, key + "\t")

    def completions(self, table: Table, prefix: str) -> list[str]:
        """The values of every key that starts so, best first."""
        return _ranked(self._trie.iterkeys(f"{table}\t{prefix}"))


def _ranked(entries: Iterable[str]) -> list[str]:
    rows = sorted([entry.split("\t", 3)[2:] for entry in entries])
    return list(dict.fromkeys([value for _, value in rows])) if rows else []


@loaded_once
def load_tables() -> Tables:
    return Tables()
