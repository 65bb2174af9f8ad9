"""The time from a key to its first page, through `Composer` and through IBus."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean
from time import process_time, sleep

import imelm
from benchmarks.engines import Driver, Imelm, timed_press
from benchmarks.speed.table import Inputs, Line, milliseconds, one_core, timed
from benchmarks.typing_sets import Row

_HOUR_OF_KEYS = 18_000  # at five a second


def beside_a_peer(inputs: Inputs) -> Iterator[Line]:
    with one_core():
        ours, peer, name = (
            Imelm(),
            inputs.driver and Driver(inputs.driver),
            inputs.driver.name if inputs.driver else "",
        )
        for what, rows in (("Key, full pinyin", inputs.sentences), ("Key, initials only", inputs.initials)):
            mine: list[float] = []
            theirs: list[float] = []
            # In turns, so that both meet the same noise; in blocks, so that neither always finds a cold cache.
            for first in range(0, len(rows), 25):
                for engine, seconds in ((ours, mine), (peer, theirs)):
                    for row in rows[first : first + 25] if engine else ():
                        seconds += engine.type(row.context, row.keys).seconds if engine else []
            yield Line(f"{what}: median", milliseconds(mine), "ms", name, milliseconds(theirs))
            yield Line(f"{what}: mean", 1000 * fmean(mine), "ms", name, 1000 * fmean(theirs or [0]))
            yield Line(f"{what}: 99th percentile", milliseconds(mine, 99), "ms", name, milliseconds(theirs, 99))


def _type_rows(composer: imelm.Composer, rows: list[Row]) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {"any": [], "first": [], "commit": [], "backspace": []}
    for row in rows:
        times = [timed_press(composer, key) for key in row.keys]
        seconds["any"] += times
        seconds["first"].append(times[0])
        seconds["backspace"].append(timed_press(composer, "Backspace"))
        composer.press(row.keys[-1])
        seconds["commit"].append(timed_press(composer, "Space"))
        composer.press("Escape")
        composer.press(",")
    return seconds


def _resident_megabytes() -> float:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmRSS"].split()[0]) / 1000


def awkward_keys(inputs: Inputs) -> Iterator[Line]:
    rows = inputs.sentences[:150]
    with one_core(), imelm.UserStore(inputs.scratch / "hour.sqlite") as store:
        composer = imelm.Composer(user=store)
        early, memory = _type_rows(composer, rows), _resident_megabytes()
        usual = "any key", 1000 * fmean(early["any"])
        yield Line("Key, with learning on: mean", usual[1], "ms")
        yield Line("Backspace: mean", 1000 * fmean(early["backspace"]), "ms", *usual)
        yield Line("First key after a commit: mean", 1000 * fmean(early["first"]), "ms", *usual)
        yield Line("Commit, learning and prediction included: mean", 1000 * fmean(early["commit"]), "ms", *usual)

        count = _HOUR_OF_KEYS * len(rows) // len(early["any"])
        _type_rows(composer, list(islice(cycle(inputs.sentences[len(rows) :] or rows), count)))
        yield Line("Key after an hour's typing: mean", 1000 * fmean(_type_rows(composer, rows)["any"]), "ms", *usual)
        yield Line("Memory gained in that hour", _resident_megabytes() - memory, "MB")

        keys, late = "".join(row.keys for row in inputs.sentences), []
        for start in range(0, min(len(keys) - 210, 4200), 210):
            late += [timed_press(composer, key) for key in keys[start : start + 210]][190:]
            composer.press("Escape")
        yield Line("Keys 191 to 210 of one composition: mean", 1000 * fmean(late or [0]), "ms", *usual)

        start_time = process_time()
        sleep(2)
        yield Line("CPU time while idle for 2 s", 1000 * (process_time() - start_time), "ms")


def through_ibus(inputs: Inputs) -> Iterator[Line]:
    if not all(map(shutil.which, ("ibus-daemon", "dbus-daemon", "Xvfb"))):
        return
    from benchmarks.private_ibus import Client, PrivateIBus

    (home := inputs.scratch / "ibus").mkdir()
    direct, added = imelm.Composer(), []
    with PrivateIBus(home) as ibus, closing(Client(ibus.address)) as client:
        client.focus_new_field()
        for row in inputs.sentences[:60]:
            alone = [timed_press(direct, key) for key in row.keys]
            added += [timed(client.press, ord(key)) - each for key, each in zip(row.keys, alone, strict=True)]
            direct.press("Escape")
            client.press(0xFF1B)
    yield Line("Added by the round trip through IBus: median", milliseconds(added), "ms")
