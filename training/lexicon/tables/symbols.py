"""Symbols and emoji by name, from the Unicode CLDR and from `names.toml`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from emoji import EMOJI_DATA
from pypinyin import lazy_pinyin

from imelm.candidates.sources.tables import Table, entry
from imelm.han import HAN
from training.lexicon.lists import read_table
from training.lexicon.tables.names import NAMES

_NEWEST = 13  # the version of Unicode Emoji that fonts can be trusted to have
_CATEGORY = {"emoji": 8, "symbol": 2}  # a keyword that more of them share (脸, 箭头) names a category, not a thing
_WORD = re.compile(f"{HAN}{{2,}}")
_DISTINCTIVE = 3  # syllables from which a name is found by its sound alone


def entries(folder: Path) -> Iterator[str]:
    named: dict[tuple[Table, str], list[str]] = defaultdict(list)  # best first
    keyed: dict[tuple[Table, str], list[str]] = defaultdict(list)
    tables: tuple[Table, ...] = ("emoji", "symbol")
    for table in tables:
        for name, symbols in NAMES[table].items():
            for key in (name, _sound(name)) if len(name) > 1 else (name,):
                named[table, key] += symbols.split()
    for table, symbol, name, keywords in _annotations(folder):
        for word in filter(_WORD.fullmatch, dict.fromkeys((name, name.removesuffix("符号"), name.replace("的", "")))):
            for key in (word, _sound(word)) if len(word) >= _DISTINCTIVE else (word,):
                named[table, key].append(symbol)
        for word in filter(_WORD.fullmatch, keywords) if _neutral(symbol) == symbol else ():
            keyed[table, word].append(symbol)
    for (table, word), sharing in keyed.items():
        if len(sharing) <= _CATEGORY[table]:
            named[table, word] += sharing
    for (table, key), found in named.items():
        one_of_each = {_neutral(symbol): symbol for symbol in reversed(found)}.values()
        yield from (entry(table, key, found.index(symbol), symbol) for symbol in one_of_each)
    yield from _groups()


def _annotations(folder: Path) -> Iterator[tuple[Table, str, str, list[str]]]:
    for plain, name, keywords in read_table(folder, "symbols-cldr"):
        # CLDR leaves out the selector that asks for colour.
        forms = (plain + "\ufe0f", plain.replace("\u200d", "\ufe0f\u200d", 1), plain)
        if emoji := next((form for form in forms if form in EMOJI_DATA), None):
            if EMOJI_DATA[emoji]["E"] <= _NEWEST and "肤色" not in name:
                yield "emoji", emoji, name, keywords.split("|")
        elif not plain.isascii() and len(plain) == 1:
            # A currency's keywords are its countries, which nobody types to get its sign.
            yield "symbol", plain, name, [] if unicodedata.category(plain) == "Sc" else keywords.split("|")


def _neutral(symbol: str) -> str:
    """The one that stands for a set of gender variants."""
    neutral = re.sub("^[👨👩](?=\u200d)", "🧑", re.sub("\u200d[♂♀]\ufe0f?", "", symbol))
    return neutral if neutral in EMOJI_DATA else symbol


def _sound(word: str) -> str:
    return "'".join(lazy_pinyin(word))


def _groups() -> Iterator[str]:
    for place, (name, symbols) in enumerate(NAMES["groups"].items()):
        syllables = lazy_pinyin(name)
        initials = "".join(syllable[0] for syllable in syllables)
        yield entry("group", "", place, f"{name} {initials}")
        for keys in (initials, "".join(syllables)):
            yield from (entry("group", keys, rank, symbol) for rank, symbol in enumerate(symbols))
