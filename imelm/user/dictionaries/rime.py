"""Rime's `.dict.yaml`: a header that may name the columns and other tables, and then a word on each line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from imelm.user.dictionaries.entries import NUMBER, Entry, Item, frequency_of, numbered_lines
from imelm.user.dictionaries.word_lists import read_word_list

_HEADER = re.compile(r"(?:[ \t]*(?:#.*)?\n)*(?:---[ \t]*\n|(?=name:))(?s:(.*?))^\.\.\.[ \t]*$", re.MULTILINE)
_COLUMNS = ["text", "code", "weight"]
_AUXILIARY_CODE = re.compile(r";\S*")  # in `sōng;mg`, it tells the character's shape


class RimeTable(NamedTuple):
    items: Iterator[Item]
    imports: dict[str, int]  # paths of other tables, without `.dict.yaml`, and the lines that name them


def read_rime_table(content: str) -> RimeTable | None:
    """None if it has no such header."""
    if not (header := _HEADER.match(content)):
        return None
    lines = numbered_lines(content[header.end() :], header[0].count("\n") + 1)
    start = content.find("import_tables:")
    imports = {
        name: content.count("\n", 0, content.find(name, start)) + 1 for name in _listed(header[1], "import_tables")
    }
    return RimeTable(_items(lines, _listed(header[1], "columns") or _COLUMNS), imports)


def _listed(header: str, name: str) -> list[str]:
    """A list of YAML's, in brackets or with dashes."""
    found = re.search(rf"^{name}:(\s*\[[^]]*\]|(?:\s*\n[ \t]*-.*)*)", re.sub("#.*", "", header), re.MULTILINE)
    values = re.split(r"[][,]|\n[ \t]*-", found[1]) if found else []
    return list(filter(None, (value.strip().strip("'\"") for value in values)))


def _items(lines: Iterator[tuple[int, str]], columns: list[str]) -> Iterator[Item]:
    loose = []  # with spaces for tabs, which Rime would not take, though the meaning is plain
    for number, line in lines:
        cells = dict(zip(columns, map(str.strip, line.partition("\t#")[0].split("\t")), strict=False))
        code, weight = cells.get("code", ""), cells.get("weight", "")
        if len(cells) == 1 or NUMBER.fullmatch(code) or (weight and not NUMBER.fullmatch(weight)) or "#" in code:
            loose.append((number, line))
        else:
            spelling = _AUXILIARY_CODE.sub("", code).split()
            yield Entry(number, cells.get("text", ""), spelling, frequency_of(weight or "1"))
    yield from read_word_list(loose)
