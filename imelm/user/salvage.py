"""Reads what is left of a damaged store, page by page, where SQLite stops at the first bad one.

The layout is that of https://www.sqlite.org/fileformat2.html. A table without row ids is an index b-tree, so
every page of it, leaf or not, holds whole rows.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from imelm.user import schema
from imelm.user.records import is_word, may_be_hidden
from imelm.user.schema import Row

_PAGE_SIZES = (schema.PAGE_SIZE, 4096)  # now, and in format 1; the header that would tell may be lost
_LEAF, _INTERIOR = 10, 2
_INTEGER_SIZES = (0, 1, 2, 3, 4, 6, 8)  # by serial type


def salvaged_tables(data: bytes) -> schema.Tables:
    """A row's table is told by the types of its columns."""
    by_shape = defaultdict(list)
    for row in max((list(_rows(data, size)) for size in _PAGE_SIZES), key=len):
        by_shape["".join("t" if isinstance(value, str) else "n" for value in row)].append(row)

    def words(shape: str, text: int, syllables: int) -> list[Row]:
        return [row for row in by_shape[shape] if is_word(row[text], row[syllables])]

    old = schema.upgraded({"words": words("tttnn", 2, 1), "habits": words("tttn", 1, 2), "hidden": ()})
    return {
        "words": old["words"] + words("tttnnn", 2, 1),
        "habits": old["habits"] + words("ttttn", 2, 3),
        "forms": [row for row in by_shape["ttt"] if len(row[0]) == len(row[2])],
        "hidden": [row for row in by_shape["t"] if may_be_hidden(*row)],
    }


def _rows(data: bytes, size: int) -> Iterator[Row]:
    for start in range(size, len(data) - size + 1, size):
        page = data[start : start + size]
        if page[0] not in (_LEAF, _INTERIOR):
            continue
        child = 4 * (page[0] == _INTERIOR)  # bytes for the number of a child page, in the header and in each cell
        with suppress(struct.error):
            for cell in struct.unpack_from(f">{int.from_bytes(page[3:5])}H", page, 8 + child):
                with suppress(IndexError, ValueError):
                    yield _row(_payload(data, page, cell + child))


def _payload(data: bytes, page: bytes, at: int) -> bytes:
    size, (length, at) = len(page), _varint(page, at)
    most, least = (size - 12) * 64 // 255 - 23, (size - 12) * 32 // 255 - 23
    if length <= most:
        return page[at : at + length]
    # The rest is on an overflow page. No word needs two.
    local = least + (length - least) % (size - 4)
    local = local if local <= most else least
    overflow = (int.from_bytes(page[at + local : at + local + 4]) - 1) * size + 4
    return page[at : at + local] + data[overflow : overflow + min(length - local, size - 4)]


def _row(payload: bytes) -> Row:
    values: list[str | int] = []
    header_end, at = _varint(payload, 0)
    body = header_end
    while at < header_end:
        kind, at = _varint(payload, at)
        if kind in (8, 9):  # 0 and 1 take no room
            values.append(kind - 8)
            continue
        length = (kind - 12) // 2 if kind >= 12 else _INTEGER_SIZES[kind]
        value, body = payload[body : body + length], body + length
        values.append(value.decode() if kind >= 12 else int.from_bytes(value[-5:]))
    if body != len(payload):
        raise ValueError("the row does not fill its cell")
    return tuple(values)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Its value and its end."""
    value = 0
    while data[at] & 0x80:
        value, at = value << 7 | data[at] & 0x7F, at + 1
    return value << 7 | data[at], at + 1
