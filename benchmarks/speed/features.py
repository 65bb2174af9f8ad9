"""Each feature's keys at a typist's pace, through `Composer` and through the window, with learning on."""

import argparse
import random
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple

import imelm
from benchmarks.speed.table import Inputs, Line, milliseconds, run_python, timed
from benchmarks.speed.typist import ComposerTypist, Typist
from benchmarks.speed.window import open_window
from benchmarks.typing_sets import Row, syllables_of
from imelm.pinyin.schemes import SCHEMES

_TIMED_KEYS = 24  # of each feature, through each interface
_LAST_KEYS = 6  # of a clause are timed, so that the sample is spread over several
_DICTIONARY = 200_000  # words
_PARTS = ("kou", "mu", "ren", "shui", "huo", "jin", "tu", "ri", "yue", "nv", "xin", "shou", "yan", "cao", "shan", "ma")


class Case(NamedTuple):
    timed: Sequence[str]
    typed_first: Sequence[str] = ()
    before: str = ""
    after: str = ""


class Feature(NamedTuple):
    name: str
    cases: Iterable[Case]
    settings: dict[str, Any] = {}  # noqa: RUF012


def _ending(keys: str, before: str) -> Case:
    return Case(keys[-_LAST_KEYS:], keys[:-_LAST_KEYS], before)


def _features(rows: list[Row]) -> list[Feature]:
    chance, clauses = random.Random(0), [_ending(row.keys, row.context) for row in rows]
    spelt = [(row, syllables_of(row.text)) for row in rows]
    shuangpin = ["".join(SCHEMES["xiaohe"].codes(syllable)[0] for syllable in syllables) for _, syllables in spelt]
    english = sorted(set(re.findall(r"\b[a-z]{8,}\b", argparse.__doc__ or "")))  # any English text would do
    return [
        Feature("Plain keys", clauses),
        Feature("Space and the next key", [Case(["Space", "w"], row.keys, row.context) for row in rows]),
        Feature("Tab, pinning a word, Space", [Case(["Tab", "Tab", "2", "Space"], r.keys, r.context) for r in rows]),
        Feature("Both sides", [Case("".join(s[1:3]), "", r.context + r.text[:1], r.text[3:]) for r, s in spelt]),
        Feature("Look-up by parts", [Case("u" + "".join(chance.choices(_PARTS, k=2))) for _ in rows]),
        Feature("Look-up by strokes", [Case("u" + "".join(chance.choices("hspnz", k=5))) for _ in rows]),
        Feature("English completion", [Case(word[:7]) for word in chance.sample(english, len(english))]),
        Feature("Traditional script", clauses, {"script": "traditional"}),
        Feature("Shuangpin", list(map(_ending, shuangpin, (row.context for row in rows))), {"scheme": "xiaohe"}),
    ]


def _cell_file(rows: list[Row], count: int) -> bytes:
    """A Sogou dictionary of made-up words. They have the rows' own characters, so that many keys meet one."""

    def field(data: bytes) -> bytes:
        return struct.pack("<H", len(data)) + data

    chance, readings = random.Random(0), [pair for r in rows for pair in zip(r.text, syllables_of(r.text), strict=True)]
    indices = {syllable: struct.pack("<H", index) for index, syllable in enumerate(sorted({s for _, s in readings}))}
    parts = [b"\x40\x15\x00\x00DCS\x01".ljust(0x120, b"\0"), struct.pack("<II", count, count).ljust(0x1420, b"\0")]
    parts += [struct.pack("<I", len(indices)), *(at + field(s.encode("utf-16-le")) for s, at in indices.items())]
    for _ in range(count):
        characters, syllables = zip(*chance.choices(readings, k=chance.randint(2, 5)), strict=True)
        spelling, text = b"".join(indices[syllable] for syllable in syllables), "".join(characters).encode("utf-16-le")
        parts += [struct.pack("<H", 1), field(spelling), field(text), field(bytes(10))]
    return b"".join(parts)


def _seconds(typist: Typist, feature: Feature, count: int) -> list[float]:
    typist.configure(feature.settings)
    seconds: list[float] = []
    for case in cycle(feature.cases):
        if len(seconds) >= count:
            break
        typist.start(case.before, case.after, case.typed_first)
        seconds += map(typist.press, case.timed)
    return seconds


def features(inputs: Inputs) -> Iterator[Line]:
    count, words, dictionary = inputs.count(_TIMED_KEYS), inputs.count(_DICTIONARY), inputs.scratch / "large.scel"
    # Each interface has rows of its own, since they share a store and what it learns.
    halves = _features(inputs.sentences[100:200:2]), _features(inputs.sentences[101:200:2])
    with imelm.UserStore() as store, open_window() as window:
        typists: dict[str, Typist] = {"`Composer`": ComposerTypist(store), "window": window}

        def lines(pair: Sequence[Feature], name: str = "") -> Iterator[Line]:
            for (interface, typist), feature in zip(typists.items(), pair, strict=True):
                seconds = _seconds(typist, feature, count)
                what = f"{name or feature.name}, {interface}"
                yield Line(what, milliseconds(seconds), "ms", worst=1000 * max(seconds))

        for pair in zip(*halves, strict=True):
            yield from lines(pair)
        dictionary.write_bytes(_cell_file(inputs.sentences, words))
        seconds = timed(run_python, "-m", "gui", "dict", "import", dictionary)
        yield Line(f"`imelm dict import`, a .scel of {words:,} words", seconds, "s")
        yield from lines([half[0] for half in halves], "Plain keys with those words")
        yield from window.after_a_click(inputs)
