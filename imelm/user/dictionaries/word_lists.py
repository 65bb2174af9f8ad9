"""A word on each line, with its pinyin and count in any order, or without them.

That covers plain lists and spreadsheets, and the text exports of Rime, libime, libpinyin, Sogou, QQ and Baidu.
"""

import csv
import re
from collections.abc import Iterable, Iterator

from imelm.errors import InputError
from imelm.translation import Notice
from imelm.user.dictionaries.entries import NUMBER, Entry, Item, Skipped, frequency_of
from imelm.user.records import IDEOGRAPH

_COMMENT = re.compile(r"\s#.*")
_NOTE = re.compile(r"([a-z]+)=(\S*)")
_BAIDU = re.compile(r"(\S+) ?[(（]([a-z|' ]+)[)）](\s.*)?")  # 你好(ni|hao) 5
_QQ = re.compile(r"([a-z']+ \S+ \d+), [a-z'].*")  # ni'hao 你好 5, and then the keys that it was typed with
_DELIMITER = re.compile("[,;，；]")


def read_word_list(lines: Iterable[tuple[int, str]]) -> Iterator[Item]:
    items = [_item(number, line) for number, line in lines]
    # In 小米 14 the number may be a count or part of the name. It is a count where most lines have one.
    counted = sum(isinstance(item, Entry) and item.frequency > 0 for item in items)
    has_counts = counted > max(len(items) / 2, 1)
    for item in items:
        if isinstance(item, Entry) and item.frequency and not (item.is_certain or item.spelling or has_counts):
            yield Skipped(item.line, Notice("the number may be a count or part of the word; put a tab after the word"))
        else:
            yield item._replace(frequency=1) if isinstance(item, Entry) and not item.frequency else item


def _item(number: int, line: str) -> Item:
    """Its frequency is 0 if the line has none."""
    try:
        cells, is_certain = _cells(_COMMENT.sub("", line) if "#" in line else line)
        return _entry(number, cells, is_certain)
    except InputError as error:
        return Skipped(number, Notice.of_error(error))
    except csv.Error:
        return Skipped(number, Notice("no word on the line"))


def _cells(line: str) -> tuple[list[str], bool]:
    """And whether more than spaces parted them."""
    if baidu := _BAIDU.fullmatch(line.strip()):
        return [baidu[1], baidu[2].replace("|", " "), *(baidu[3] or "").split()], True
    if qq := _QQ.fullmatch(line):
        return qq[1].split(), True
    delimiter = "\t" if "\t" in line else found[0] if (found := _DELIMITER.search(line)) else ""
    if not delimiter:
        return line.replace('"', " ").split(), False
    cells = (
        next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) if '"' in line else line.split(delimiter)
    )
    return list(filter(None, map(str.strip, cells))), True


def _entry(number: int, cells: list[str], is_certain: bool) -> Entry:
    texts = list(filter(IDEOGRAPH.search, cells)) or cells[:1]
    if len(texts) != 1:
        raise InputError(Notice("more than one word on the line") if texts else Notice("no word on the line"))
    cells.remove(text := texts[0])
    spelling, counts, notes = [], [], []
    for part in " ".join(cells).split():
        if part.isalpha():
            spelling.append(part)
        elif NUMBER.fullmatch(part):
            counts.append(frequency_of(part))
        elif note := _NOTE.fullmatch(part):
            notes.append((note[1], note[2]))
        else:
            spelling.append(part)
    if not spelling and len(text.split()) > 1:  # 你好 ni hao⇥5
        return _entry(number, text.split() + cells, is_certain=False)
    if len(counts) > 1:
        raise InputError(Notice("more than one number on the line"))
    return Entry(number, text, spelling, sum(counts), notes, is_certain)
