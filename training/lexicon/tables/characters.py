"""Characters by the readings of their parts and by their strokes, and each one's pinyin with its tone."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from pypinyin.contrib.tone_convert import to_normal
from pypinyin.pinyin_dict import pinyin_dict
from pypinyin_dict.pinyin_data import ktghz2013

from imelm.candidates.sources.tables import entry
from imelm.han import HAN
from training.lexicon.lists import read_table
from training.lexicon.tables.names import NAMES

_MOST_PARTS = 5
_MOST_SPELLINGS = 32  # of one split
_READINGS_SHOWN = 3
_DESCRIPTION_MARKS = re.compile(r"\(.*?\)|\{.*?\}|\[.*?\]|[\u2ff0-\u2fff]")  # regions, and how the parts are placed

Split = tuple[str, ...]


def entries(folder: Path) -> Iterator[str]:
    ranks, splits = _ranks(folder), _splits(folder)
    for character, strokes in read_table(folder, "strokes-conway"):
        if character in ranks:
            yield entry("strokes", strokes, ranks[character], character)
    for character, rank in ranks.items():
        for place, reading in enumerate(_toned(character)[:_READINGS_SHOWN]):
            yield entry("pinyin", character, place, reading)
        for split in {finer for coarse in splits[character] for finer in _with_one_part_split(coarse, splits)}:
            readings = [_names_of(part) for part in split]
            if 1 < len(split) <= _MOST_PARTS and math.prod(map(len, readings)) <= _MOST_SPELLINGS:
                for spelling in product(*readings):
                    yield entry("parts", "".join(spelling), rank, character)


def _ranks(folder: Path) -> dict[str, int]:
    """Those of the standard list first, each group by frequency. Characters that few fonts have are left out."""
    counts: Counter[str] = Counter()
    for word, _, count in read_table(folder, "wordfreq-zh"):
        for character in word:
            counts[character] += int(count)
    known = [chr(p) for p in pinyin_dict if re.match(HAN, chr(p)) or p in ktghz2013.pinyin_dict]
    known.sort(key=lambda c: (ord(c) not in ktghz2013.pinyin_dict, -counts[c], c < "一", c))
    return {character: rank for rank, character in enumerate(known)}


def _splits(folder: Path) -> dict[str, set[Split]]:
    splits: dict[str, set[Split]] = defaultdict(set)
    for character, parts in read_table(folder, "components-chaizi"):
        splits[character].add(tuple(parts.split()))
    for character, descriptions in read_table(folder, "components-ids"):
        splits[character] |= {tuple(_DESCRIPTION_MARKS.sub("", d)) for d in descriptions.split(";") if "#" not in d}
    return splits


def _with_one_part_split(split: Split, splits: dict[str, set[Split]]) -> Iterator[Split]:
    """The typist may not know a part either: 赟 is 斌 and 贝, or 文, 武 and 贝."""
    yield split
    for place, part in enumerate(split):
        if part not in NAMES["parts"]:
            yield from ((*split[:place], *finer, *split[place + 1 :]) for finer in splits.get(part, ()))


def _toned(character: str) -> list[str]:
    readings = ktghz2013.pinyin_dict.get(ord(character)) or pinyin_dict.get(ord(character))
    usual = pinyin_dict.get(ord(character), "").partition(",")[0]
    return sorted(readings.split(","), key=lambda reading: reading != usual) if readings else []


def _names_of(part: str) -> list[str]:
    """A radical is called after the character that it comes from, or by its own name."""
    if part in NAMES["parts"]:
        return list(NAMES["parts"][part].split())
    return list(dict.fromkeys(map(to_normal, _toned(part)[:2]))) if len(part) == 1 else []
