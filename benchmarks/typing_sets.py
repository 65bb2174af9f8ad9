"""Typing sets: tab-separated rows of group, context, keys, text and perhaps after. Run it to make one."""

import argparse
import csv
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from imelm.errors import InputError
from imelm.han import HAN

CONTEXT_LENGTH = 64
HAN_RUN = re.compile(f"{HAN}+")
_CLAUSE_LENGTHS = range(4, 25)


class Row(NamedTuple):
    group: str
    context: str
    keys: str
    text: str
    after: str = ""  # the text after the cursor


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text") from error


def read_set(path: Path) -> list[Row]:
    lines = enumerate(csv.reader(read_text(path).split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE), 1)
    filled = [(number, cells) for number, cells in lines if "".join(cells).strip()]
    header = [name.strip().lower() for name in filled[0][1]] if filled else []
    if missing := [name for name in Row._fields if name not in (*header, *Row._field_defaults)]:
        raise InputError(f"{path}: its first line names no column {missing[0]!r}; columns are split by tabs")
    rows = []
    for number, cells in filled[1:]:
        named = dict(zip(header, cells, strict=False))
        group, context, keys, text, after = (named.get(name, "") for name in Row._fields)
        rows.append(Row(group.strip(), context, keys.strip().lower(), text.strip(), after))
        if not re.fullmatch("[a-z']+", rows[-1].keys) or not rows[-1].text:
            raise InputError(f"{path}, line {number}: a row needs keys from a to z, and a text")
    if not rows:
        raise InputError(f"{path} has no rows")
    return rows


def syllables_of(text: str) -> list[str]:
    """By pypinyin, so that the keys owe nothing to imelm's own lexicon; it does misread a few words."""
    from pypinyin import lazy_pinyin  # slow to import, and only making a set needs it

    return list(lazy_pinyin(text))


def clauses_of(text: str, group: str) -> Iterator[Row]:
    for run in HAN_RUN.finditer(text):
        if len(run[0]) in _CLAUSE_LENGTHS and (keys := "".join(syllables_of(run[0]))).isascii():
            context = re.sub(r"\s", " ", text[max(run.start() - CONTEXT_LENGTH, 0) : run.start()])
            yield Row(group, context, keys, run[0])


def inner_word(clause: Row) -> Row:
    """One word from inside a clause, with the rest of the clause on either side of it."""
    import rjieba  # only this kind of set needs it

    words = rjieba.cut(clause.text)
    index = random.Random(clause.text).choice(range(1, len(words) - 1) or [0])
    before, after = "".join(words[:index]), "".join(words[index + 1 :])
    keys = "".join(syllables_of(clause.text)[len(before) : len(before) + len(words[index])])
    return Row(clause.group, (clause.context + before)[-CONTEXT_LENGTH:], keys, words[index], after)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.typing_sets", description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path, help="UTF-8 files; each becomes a group")
    parser.add_argument("--rows", type=int, default=1000, help="at most, for each file (default: 1000)")
    options = parser.parse_args()
    try:
        groups = [list(clauses_of(read_text(path), path.stem)) for path in options.texts]
    except (InputError, OSError) as error:
        raise SystemExit(f"error: {error}") from error
    if not any(groups):
        raise SystemExit("error: the text holds no run of 4 to 24 Chinese characters")
    print(*Row._fields, sep="\t")
    for rows in groups:
        for index in sorted(random.Random(0).sample(range(len(rows)), min(options.rows, len(rows)))):
            print(*rows[index], sep="\t")


if __name__ == "__main__":
    main()
