"""Custom phrases, in Sogou's form, Rime's and Gboard's. They become shortcuts."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from imelm.translation import Notice
from imelm.user.dictionaries.entries import NUMBER, Entry, Item, Phrase, Skipped, number_of, numbered_lines
from imelm.user.records import IDEOGRAPH

# Keys, place and text. A text of several lines starts on the next.
_SOGOU = re.compile(r"^ *(\w+) *, *(\d{1,9}) *=(.*)", re.MULTILINE)
_GBOARD = "# Gboard Dictionary"
_RIME_HEADER = re.compile(r"^#@.*custom_phrase", re.MULTILINE)
_LONGEST_SHAPE_CODED = 4  # characters in most words of a table such as Wubi's
_SAMPLE = 300  # lines

IsPinyin = Callable[[str, str], bool]  # whether a text is spelt by some keys


def read_phrases(content: str, path: Path, is_pinyin: IsPinyin) -> Iterator[Item] | None:
    """None if the file is of another kind."""
    if _SOGOU.search(content):
        return _sogou(content)
    if content.lstrip().startswith(_GBOARD):
        return _gboard(content, is_pinyin)
    if path.name.startswith("custom_phrase") or _RIME_HEADER.search(content) or _are_phrases(content, is_pinyin):
        return _rime(content)
    return None


def _sogou(content: str) -> Iterator[Item]:
    heads: list[tuple[int, re.Match[str], list[str]]] = []
    for number, line in enumerate(content.split("\n"), 1):
        if head := _SOGOU.fullmatch(line):
            heads.append((number, head, []))
        elif heads and not heads[-1][1][3].strip() and not line.startswith(";"):
            heads[-1][2].append(line)
        elif line.strip() and line.lstrip()[0] not in ";#":
            yield Skipped(number, Notice("not of the form keys,1=text"))
    for number, head, lines in heads:
        if head[3].startswith("#") and "$" in head[3]:
            yield Skipped(number, Notice("a formula for the date or time; type rq or sj for those"))
        else:
            yield Phrase(number, head[1], head[3].strip() or "\n".join(lines).strip("\n"), int(head[2]))


def _gboard(content: str, is_pinyin: IsPinyin) -> Iterator[Item]:
    """Keys, text and language. A word may have no keys."""
    for number, line in numbered_lines(content):
        keys, text, *_ = *map(str.strip, line.split("\t")), ""
        yield Phrase(number, keys, text) if keys and not is_pinyin(text, keys) else Entry(number, text, keys.split())


def _rime(content: str) -> Iterator[Item]:
    """Text, keys, and a weight if there is one."""
    for number, line in numbered_lines(content):
        text, keys, weight, *_ = *map(str.strip, line.split("\t")), "", ""
        yield Phrase(number, keys.replace(" ", ""), text, -number_of(weight) if NUMBER.fullmatch(weight) else 0)


def _are_phrases(content: str, is_pinyin: IsPinyin) -> bool:
    """Rime's form with no sign of it: most keys are not the text's pinyin, nor is it a table of shape codes."""
    rows = [[*line.split("\t"), ""] for _, line in numbered_lines("\n".join(content.split("\n", _SAMPLE)[:_SAMPLE]))]
    texts = [text for text, keys, *_ in rows if re.fullmatch("[a-z]+", keys) and not is_pinyin(text, keys)]
    wordlike = [text for text in texts if len(text) <= _LONGEST_SHAPE_CODED and all(map(IDEOGRAPH.match, text))]
    return 2 * len(wordlike) <= len(texts) > len(rows) / 2
