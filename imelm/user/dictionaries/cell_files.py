"""Sogou's cell dictionaries (.scel) and QQ's (.qcel), which have the same layout.

Numbers are little-endian. A field is its length in bytes (2 bytes) and then those bytes, and text is UTF-16.

    0x120   the number of groups (4 bytes); a group is the words with one pinyin
    0x1540  the number of syllables (4 bytes); then for each its index (2 bytes) and a field of text
    then    for each group: how many words (2 bytes), a field of syllable indices (2 bytes each),
            and for each word a field of text and a field that is not needed
"""

import struct
from collections.abc import Iterator
from pathlib import Path

from imelm.errors import InputError
from imelm.translation import Notice
from imelm.user.dictionaries.entries import Entry

_MAGIC = b"\x40\x15\x00\x00"
_GROUP_COUNT, _SYLLABLES = 0x120, 0x1540
_LETTER = "x"  # for an index past the syllables, which is a letter or digit; the word itself tells which


def is_cell_file(data: bytes) -> bool:
    return data.startswith(_MAGIC)


def read_cell_file(data: bytes, path: Path) -> Iterator[Entry]:
    try:
        groups, cursor, place = _Cursor(data, _GROUP_COUNT).number(4), _Cursor(data, _SYLLABLES), 0
        syllables = {cursor.number(): cursor.text() for _ in range(cursor.number(4))}
        for _ in range(groups):
            words, indices = cursor.number(), cursor.field()
            spelling = [syllables.get(index, _LETTER) for (index,) in struct.iter_unpack("<H", indices)]
            if not words or not 0 < len(spelling) <= 0xFF:
                raise ValueError("no group is so")
            for _ in range(words):
                text, place = cursor.text(), place + 1
                cursor.field()
                yield Entry(place, text, spelling)
    except (ValueError, struct.error) as error:
        raise InputError(Notice("{} is a cell dictionary, but is damaged or cut short", path)) from error


class _Cursor:
    def __init__(self, data: bytes, at: int) -> None:
        self._data, self._at = data, at

    def number(self, size: int = 2) -> int:
        return int.from_bytes(self._take(size), "little")

    def field(self) -> bytes:
        return self._take(self.number())

    def text(self) -> str:
        return self.field().decode("utf-16-le")

    def _take(self, size: int) -> bytes:
        self._at += size
        if self._at > len(self._data):
            raise ValueError("past the end")
        return self._data[self._at - size : self._at]
