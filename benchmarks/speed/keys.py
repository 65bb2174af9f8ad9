"""The time from a key to its page, through `Composer` and through IBus."""

import math
import os
import random
import shutil
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean
from time import process_time, sleep
from unittest.mock import patch

import imelm
from benchmarks.engines import Driver
from benchmarks.speed.table import Inputs, Line, milliseconds, one_core, timed
from benchmarks.speed.typist import GAP, ComposerTypist
from benchmarks.typing_sets import Row
from imelm.lm.model import load_model

_LONG_COMPOSITION = 300  # keys
_HOUR_OF_KEYS = 18_000  # at five a second


class _Peer:
    """The engine beside imelm, if there is one."""

    def __init__(self, program: Path | None, gap: float) -> None:
        self.name = program.name if program else ""
        with patch.dict(os.environ, KEY_GAP_MS=str(round(1000 * gap))):
            self._driver = program and Driver(program)

    def seconds(self, row: Row) -> list[float]:
        return self._driver.type(row.context, row.keys).seconds if self._driver else []


def _warm_up(typist: ComposerTypist, inputs: Inputs) -> None:
    """On other rows than those that are timed."""
    for row in inputs.sentences[-10:] + inputs.initials[-10:]:
        typist.start(row.context, keys=row.keys)


def paced(inputs: Inputs) -> Iterator[Line]:
    with one_core():
        typist, peer = ComposerTypist(), _Peer(inputs.driver, GAP)
        _warm_up(typist, inputs)
        for what, rows, goals in (
            ("full pinyin", inputs.holding(400, inputs.sentences), ("≤ 0.5", "≤ 1", "≤ 4")),
            ("initials", inputs.holding(100, inputs.initials), ("≤ 0.7", "", "")),
        ):
            ours: list[float] = []
            theirs, start = [], process_time()
            for row in rows:  # in turns, so that both meet the same noise
                typist.start(row.context)
                ours += map(typist.press, row.keys)
                theirs += peer.seconds(row)
            work, what = 1000 * (process_time() - start) / len(ours), f"Key at a typist's pace, {what}"
            for figure, percentile, goal in ("median", 50, goals[0]), ("99th percentile", 99, goals[1]):
                mine, other = milliseconds(ours, percentile), milliseconds(theirs, percentile)
                yield Line(f"{what}: {figure}", mine, "ms", peer.name, other, goal)
            yield Line(f"{what}: CPU, idle work included", work, "ms", peer.name, 1000 * fmean(theirs or [0]), goals[2])
        typist.work_ahead(until=math.inf)
        yield Line("A call of `idle`: median", milliseconds(typist.slices), "ms", worst=1000 * max(typist.slices))
        start = process_time()
        sleep(1)
        yield Line("CPU in the second after that work is done", 1000 * (process_time() - start), "ms", goal="none")


def back_to_back(inputs: Inputs) -> Iterator[Line]:
    with one_core():
        typist, peer = ComposerTypist(), _Peer(inputs.driver, 0)
        _warm_up(typist, inputs)
        for what, rows, goal in (
            ("full pinyin", inputs.holding(2000, inputs.sentences), "≤ 2"),
            ("initials", inputs.holding(300, inputs.initials), ""),
        ):
            ours, theirs = [], []
            for first in range(0, len(rows), 25):  # in blocks, so that neither always finds a cold cache
                for row in rows[first : first + 25]:
                    typist.start(row.context)
                    ours += [timed(typist.composer.press, key) for key in row.keys]
                theirs += [seconds for row in rows[first : first + 25] for seconds in peer.seconds(row)]
            what = f"Key back to back, {what}: median"
            yield Line(what, milliseconds(ours), "ms", peer.name, milliseconds(theirs), goal)


def long_composition(inputs: Inputs) -> Iterator[Line]:
    typist, chance, text = ComposerTypist(), random.Random(0), "".join(row.keys for row in inputs.sentences)
    composer, ordinary = typist.composer, []
    consonants = "".join(chance.choices("bcdfghjklmnpqrstwxyz", k=len(text)))
    for what, keys, count in ("pinyin", text, 4), ("random consonants", consonants, 2):
        edits, choices = [], []
        for first in range(0, inputs.count(count) * _LONG_COMPOSITION, _LONG_COMPOSITION):
            typist.start("")
            seconds = [timed(composer.press, key) for key in keys[first : first + _LONG_COMPOSITION - 1]]
            ordinary += seconds if what == "pinyin" else []
            edits += [timed(composer.press, key) for key in ("Home", "w", "Backspace", "Delete")]
            page = composer.press("End").candidates
            choices.append(timed(composer.select, min(range(len(page)), key=lambda place: len(page[place].text))))
        for action, seconds in ("Key", edits), ("Choice", choices):
            title, usual = f"{action} at the start of {_LONG_COMPOSITION} keys of {what}", 1000 * fmean(ordinary)
            goal = "≤ 30, and 200 ms" if what == "pinyin" else "200 ms"
            yield Line(title, milliseconds(seconds), "ms", "an ordinary key", usual, goal, 1000 * max(seconds))


def fresh_context(inputs: Inputs) -> Iterator[Line]:
    model = load_model()
    tokens = model.vocabulary.encode("".join(row.text for row in inputs.sentences))[:64]

    def step_by_step() -> None:
        state = model.zero_state[None]
        for token in tokens:
            state = model.step([token], state).next_state

    runs = [(timed(model.feed, tokens, model.zero_state), timed(step_by_step)) for _ in range(inputs.count(15))]
    fed, stepped = map(milliseconds, zip(*runs, strict=True))
    yield Line("Feeding a fresh context of 64 characters", fed, "ms", "64 whole steps", stepped, "≤ 0.33")


def through_ibus(inputs: Inputs) -> Iterator[Line]:
    if not all(map(shutil.which, ("ibus-daemon", "dbus-daemon", "Xvfb"))):
        return
    from benchmarks.private_ibus import Client, PrivateIBus

    (home := inputs.scratch / "ibus").mkdir()
    seconds = []
    with PrivateIBus(home) as ibus, closing(Client(ibus.address)) as client:
        client.focus_new_field()
        for row in inputs.holding(80, inputs.sentences):
            client.press(ord("a"))  # the first key of all waits for the model
            client.press(0xFF1B)  # Escape
            for key in row.keys:
                sleep(GAP)
                seconds.append(timed(client.press, ord(key)))
            client.press(0xFF1B)
    yield Line("Key at a typist's pace through IBus and back", milliseconds(seconds), "ms", worst=1000 * max(seconds))


def after_an_hour(inputs: Inputs) -> Iterator[Line]:
    def mean_key(rows: list[Row]) -> float:
        return 1000 * fmean([timed(composer.press, key) for row in rows for key in (*row.keys, "Space", "Escape", ",")])

    def resident_megabytes() -> float:
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    rows = inputs.holding(2500, inputs.sentences)
    with one_core(), imelm.UserStore(inputs.scratch / "hour.sqlite") as store:
        composer = imelm.Composer(user=store)
        early, memory = mean_key(rows), resident_megabytes()
        mean_key(inputs.holding(_HOUR_OF_KEYS, list(islice(cycle(inputs.sentences), len(rows), _HOUR_OF_KEYS))))
        yield Line("Key after an hour's typing: mean", mean_key(rows), "ms", "at first", early)
        yield Line("Memory gained in that hour", resident_megabytes() - memory, "MB")
