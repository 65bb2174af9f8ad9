"""The rows that the speed benchmark prints, and what they are measured on."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

from benchmarks.typing_sets import Row


class Inputs(NamedTuple):
    sentences: list[Row]
    initials: list[Row]
    driver: Path | None
    corpus: Path | None
    scratch: Path


class Line(NamedTuple):
    what: str
    ours: float
    unit: str
    rival: str = ""
    theirs: float = 0

    def __str__(self) -> str:
        beside = f"{self.rival} {_figure(self.theirs)} | {self.ours / self.theirs:.2f}" if self.theirs else " | "
        return f"| {self.what} | {_figure(self.ours)} {self.unit} | {beside} |"


HEADER = "| What | imelm | Beside | Ratio |\n|---|---|---|---|"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def milliseconds(seconds: Sequence[float], percentile: float = 50) -> float:
    return 1000 * float(np.percentile(seconds, percentile)) if len(seconds) else 0


def timed(job: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    job(*arguments)
    return perf_counter() - start


@contextmanager
def one_core() -> Iterator[None]:
    """For this process and those that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
