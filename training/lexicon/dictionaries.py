"""The published word lists and readings that the lexicon starts from."""

import re
import tomllib
from collections import Counter, defaultdict
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

from pypinyin.contrib.tone_convert import to_normal
from pypinyin.phrases_dict import phrases_dict
from pypinyin.pinyin_dict import pinyin_dict
from pypinyin_dict.pinyin_data import ktghz2013

from imelm.han import HAN
from imelm.pinyin.schemes import INTERJECTIONS
from training.lexicon import cedict
from training.lexicon.cedict import Spoken

MAX_WORD_LENGTH = 10
HAN_WORD = re.compile(f"{HAN}{{2,{MAX_WORD_LENGTH}}}")
EVERYDAY: dict[str, Any] = tomllib.loads((files(__package__) / "everyday.toml").read_text("utf-8"))


@cache
def toneless(reading: str) -> str:
    syllable: str = to_normal(reading)
    return INTERJECTIONS.get(syllable, syllable)


def _by_character(table: dict[int, str]) -> dict[str, list[str]]:
    return {chr(point): list(dict.fromkeys(map(toneless, row.split(",")))) for point, row in table.items()}


def character_readings() -> dict[str, list[str]]:
    """Every reading of every character, archaic ones too, the usual one first."""
    return _by_character(pinyin_dict)


def standard_readings() -> dict[str, list[str]]:
    """The readings of the 8,105 characters in the 2013 general standard."""
    return _by_character(ktghz2013.pinyin_dict)


def jieba_counts() -> dict[str, int]:
    rows = map(str.split, (files("jieba") / "dict.txt").read_text("utf-8").splitlines())
    return {word: int(count) for word, count, *_ in rows if HAN_WORD.fullmatch(word)}


def audited_readings() -> dict[str, dict[str, list[str]]]:
    """For each audited word, the readings of its doubtful characters."""
    words: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for line in (files(__package__) / "audit.tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            character, syllable, members = line.split("\t")
            for word in members.split():
                words[word][character].append(syllable)
    return dict(words)


def listed_readings() -> dict[str, Counter[Spoken]]:
    """For each listed word, how many dictionaries give each reading."""
    # Imported here because the tables take seconds to load.
    from pypinyin_dict.phrase_pinyin_data import cc_cedict, large_pinyin

    votes: dict[str, Counter[Spoken]] = defaultdict(Counter)
    for table in (phrases_dict, cc_cedict.phrases_dict, large_pinyin.phrases_dict):
        for word, choices in table.items():
            if HAN_WORD.fullmatch(word) and len(word) == len(choices):
                votes[word].update(product(*(dict.fromkeys(map(toneless, each)) for each in choices)))
    for word, spoken in dict.fromkeys((word.text, word.spoken) for word in cedict.headwords()):
        if HAN_WORD.fullmatch(word):
            votes[word][spoken] += 1
    return dict(votes)
