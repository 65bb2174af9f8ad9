"""The rows that the speed benchmark prints, and what they are measured on."""

import math
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, takewhile
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

from benchmarks.typing_sets import Row

CHECKOUT = Path(__file__).resolve().parents[2]
HEADER = "| What | imelm | Beside | Ratio | Goal |\n|---|---|---|---|---|"


class Inputs(NamedTuple):
    sentences: list[Row]
    initials: list[Row]
    driver: Path | None
    baseline: Path | None
    corpus: Path | None
    scratch: Path
    scale: float

    def count(self, usual: int) -> int:
        return math.ceil(usual * self.scale)

    def holding(self, keys: int, rows: list[Row]) -> list[Row]:
        """The first rows, up to about so many keys."""
        before = accumulate((len(row.keys) for row in rows), initial=0)
        return rows[: len(list(takewhile(self.count(keys).__gt__, before)))]


class Line(NamedTuple):
    what: str
    ours: float
    unit: str
    rival: str = ""
    theirs: float = 0
    goal: str = ""
    worst: float = 0

    def __str__(self) -> str:
        ours = f"{_figure(self.ours)} {self.unit}" + (f", at worst {_figure(self.worst)}" if self.worst else "")
        beside = f"{self.rival} {_figure(self.theirs)} | {self.ours / self.theirs:.2f}" if self.theirs else " | "
        return f"| {self.what} | {ours} | {beside} | {self.goal} |"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def milliseconds(seconds: Sequence[float], percentile: float = 50) -> float:
    return 1000 * float(np.percentile(seconds, percentile)) if len(seconds) else 0


def timed(job: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    job(*arguments)
    return perf_counter() - start


def run_python(*arguments: str | Path, checkout: Path = CHECKOUT, lines: Sequence[str] = ()) -> str:
    """What a new process prints, with that checkout's imelm."""
    command, text = [sys.executable, *map(str, arguments)], "\n".join(lines)
    return subprocess.check_output(command, input=text, encoding="utf-8", cwd=checkout)


@contextmanager
def one_core() -> Iterator[None]:
    """For this process and those that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
