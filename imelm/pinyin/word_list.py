"""Lists of entries that are looked up by their whole spelling, each in one mapped trie. See docs/lexicon.md.

An entry is a row of pieces, each typed as one syllable. A piece is a character, with any dot that comes before it.
The "syllable" of a letter is that letter in capitals.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from marisa_trie import Trie

from imelm.pinyin.mapped import map_trie

LONGEST_ENTRY = 16  # syllables
LEVELS_PER_NAT = 3
# A key of the trie is a string of small numbers, from FIRST_CODE up, and these marks.
SPELLING_END, SYLLABLE_TABLE, PIECE_TABLE = "\x01\x02\x03"
FIRST_CODE = 4
_NO_CODE = SYLLABLE_TABLE * 2  # for a syllable that the list lacks; no key holds it


class Entry(NamedTuple):
    pieces: Sequence[str]
    log_prob: float  # whatever the context


class WordList:
    def __init__(self, path: Path) -> None:
        self._trie: Trie = map_trie(path)
        self._codes = {syllable: chr(code) for code, syllable in enumerate(self._table(SYLLABLE_TABLE), FIRST_CODE)}
        self._pieces = cache(lambda syllable: self._table(PIECE_TABLE + self._codes[syllable]))

    def _table(self, name: str) -> list[str]:
        [key] = self._trie.keys(name)
        return str(key).removeprefix(name).split("\t")

    def _key(self, syllables: Sequence[str]) -> str:
        """Backwards, so that entries with the same ending share a path."""
        return "".join([self._codes.get(syllable, _NO_CODE) for syllable in reversed(syllables)])

    def has_ending(self, syllables: Sequence[str]) -> bool:
        """Whether any entry ends in these syllables."""
        return any(self._trie.iterkeys(self._key(syllables)))

    def entries(self, syllables: Sequence[str], least: float = -math.inf) -> Iterator[Entry]:
        """Those with just these syllables, likeliest first, down to a log-probability of `least`."""
        for key in sorted(self._trie.keys(self._key(syllables) + SPELLING_END)):
            level, *codes = key[len(syllables) + 1 :]
            if _log_prob(level) < least:
                return
            pieces = [self._pieces(s)[ord(code) - FIRST_CODE] for s, code in zip(syllables, codes, strict=True)]
            yield Entry(pieces, _log_prob(level))


class LatinList:
    def __init__(self, path: Path) -> None:
        self._trie: Trie = map_trie(path)

    def look_up(self, keys: str) -> tuple[str, float] | None:
        """The word as it is usually capitalised, and its log-probability among Latin words."""
        if keys not in self._trie:  # nearly always, and this is the quickest way to learn it
            return None
        value = self._trie.keys(keys + SPELLING_END)[0][len(keys) + 1 :]
        return value[1:] or keys, _log_prob(value[0])


def _log_prob(level: str) -> float:
    return (FIRST_CODE - ord(level)) / LEVELS_PER_NAT
