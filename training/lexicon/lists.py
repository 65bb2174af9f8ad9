"""The published lists of names, terms and verse, and how much an entry's place in them says for it."""

import lzma
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from imelm.errors import InputError
from imelm.han import HAN
from imelm.pinyin.word_list import LONGEST_ENTRY
from training.lexicon.cedict import Spoken

DOT = "·"
_ENTRY = re.compile(f"{HAN}(?:{DOT}?{HAN}){{1,{LONGEST_ENTRY - 1}}}")
_DAMPING = 0.8  # the power of a count that is believed; no list counts what people type
_DIVISIONS = {"provinces": 300, "cities": 300, "areas": 40, "hk-mo-tw": 10}


class Row(NamedTuple):
    text: str
    pinyin: str = ""
    number: str = ""  # each list counts something else
    note: str = ""


def read_table(folder: Path, name: str) -> Iterator[list[str]]:
    path = folder / f"{name}.tsv.xz"
    try:
        with lzma.open(path, "rt", encoding="utf-8") as file:
            yield from (line.rstrip("\n").split("\t") for line in file)
    except (UnicodeError, lzma.LZMAError, EOFError) as error:
        raise InputError(f"{path} is not UTF-8 text in xz: {error}") from error


def read_list(folder: Path, name: str) -> Iterator[Row]:
    return (Row(*cells) for cells in read_table(folder, name) if _ENTRY.fullmatch(cells[0]))


def damped(count: float) -> float:
    return math.pow(count, _DAMPING)


# What a row weighs. The unit is a Wikipedia title that no other title mentions.
_WEIGHTS: dict[str, Callable[[Row], float]] = {
    "zhwiki-titles": lambda row: damped(int(row.number)),
    "zhwiki-foreign-name-parts": lambda row: damped(int(row.number)),
    "zhwiki-foreign-full-names": lambda row: 1,
    "zhwiktionary-titles": lambda row: 3,
    "cedict-2025": lambda row: 10,
    "thuocl": lambda row: 2 + 2 * math.log10(1 + int(row.number or 0)),  # its fields count in different corpora
    "wordfreq-zh": lambda row: damped(int(row.number) / 10),
    "classics-lines": lambda row: 2 + 10 * damped(int(row.number or 0)),
    "china-divisions": lambda row: _DIVISIONS.get(row.note.removesuffix("-short"), 2),
    "wanxiang-places": lambda row: 0.5,
    "world-cities-geonames": lambda row: math.sqrt(int(row.number) / 20_000),
    "world-regions-cldr": lambda row: 2,
}


def list_weights(folder: Path) -> dict[str, float]:
    """Every entry, with the sum of its weights in the lists that hold it."""
    weights: dict[str, float] = defaultdict(float)
    for name, weigh in _WEIGHTS.items():
        for text, weight in {row.text: weigh(row) for row in read_list(folder, name)}.items():
            weights[text] += weight
    return dict(weights)


def with_places(folder: Path, listed: Mapping[str, Counter[Spoken]]) -> dict[str, Counter[Spoken]]:
    """The dictionaries' votes on readings, and those of the list of places.

    A place also speaks for its name without the last character (县, 镇), unless that is a word.
    """
    votes = dict(listed)
    for text, pinyin, *_ in read_list(folder, "wanxiang-places"):
        if len(spoken := tuple(pinyin.split())) == len(text):
            votes[text] = votes.get(text, Counter()) + Counter([spoken])
            if len(text) > 2:
                votes.setdefault(text[:-1], Counter([spoken[:-1]]))
    return votes
