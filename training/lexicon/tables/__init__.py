"""Builds the asset of symbols, emoji, English words and characters by their parts."""

from pathlib import Path

from marisa_trie import Trie

from training.lexicon.tables import characters, english, symbols


def build_tables(folder: Path) -> bytes:
    entries = {entry for part in (symbols, characters, english) for entry in part.entries(folder)}
    return bytes(Trie(sorted(entries)).tobytes())
