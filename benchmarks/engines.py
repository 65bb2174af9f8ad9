"""imelm and other engines behind one interface: type a row key by key, and report the page and the times."""

import subprocess
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, Protocol

import imelm
from imelm.errors import InputError


class Answer(NamedTuple):
    page: list[str]
    seconds: list[float]  # for each key
    confidence: tuple[float, ...] = ()  # for each character of the first candidate, if the engine says


class Engine(Protocol):
    def type(self, context: str, keys: str, after: str = "") -> Answer: ...


class Imelm:
    """Through `Composer`, with default settings."""

    def __init__(self, model: Path | None = None) -> None:
        self._model = model

    def type(self, context: str, keys: str, after: str = "") -> Answer:
        composer = imelm.Composer(model=self._model)  # an old one would remember the contexts of other rows
        composer.set_context(context, after)
        seconds = [timed_press(composer, key) for key in keys]
        page = composer.view.candidates
        return Answer([candidate.text for candidate in page], seconds, page[0].confidence if page else ())


def timed_press(composer: imelm.Composer, key: str) -> float:
    start = perf_counter()
    composer.press(key)
    return perf_counter() - start


class Driver:
    """A program that prints `ready`, then answers each `context<TAB>keys` with `micros,...<TAB>candidate...`."""

    def __init__(self, program: Path) -> None:
        self._program = program
        self._process = subprocess.Popen(
            [program.absolute()], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", bufsize=1
        )
        if self._read() != "ready":
            raise InputError(f"{program} did not say `ready`")

    def type(self, context: str, keys: str, after: str = "") -> Answer:
        """The protocol has no place for the text `after` the cursor, since no peer reads it."""
        print(context, keys, sep="\t", file=self._process.stdin)
        times, *page = self._read().split("\t")
        return Answer(page, [int(micros) / 1e6 for micros in times.split(",")])

    def _read(self) -> str:
        if not self._process.stdout or not (line := self._process.stdout.readline()):
            raise InputError(f"{self._program} stopped without an answer")
        return line.removesuffix("\n")
