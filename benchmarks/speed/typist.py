"""Keys at a typist's pace, with the work that a front end does in the gaps."""

from collections.abc import Iterable
from time import perf_counter, sleep
from typing import Any, Protocol

import imelm

GAP = 0.1  # seconds between keys


class Typist(Protocol):
    def configure(self, settings: dict[str, Any]) -> None: ...

    def start(self, before: str, after: str = "", keys: Iterable[str] = ()) -> None:
        """Put the cursor between two texts, and type some keys without timing them."""

    def press(self, key: str) -> float:
        """Wait for the gap to pass, and return the seconds from the key to its page."""


class ComposerTypist:
    def __init__(self, user: imelm.UserStore | None = None) -> None:
        self.composer = imelm.Composer(user=user)
        self.slices: list[float] = []  # the seconds that each call of `idle` took

    def configure(self, settings: dict[str, Any]) -> None:
        self.composer.settings = imelm.Settings(**settings)

    def start(self, before: str, after: str = "", keys: Iterable[str] = ()) -> None:
        self.composer.flush()
        self.composer.set_context(before, after)
        for key in keys:
            self.composer.press(key)

    def press(self, key: str) -> float:
        due = perf_counter() + GAP
        self.work_ahead(due)
        waited = max(0, perf_counter() - due)  # for a slice that was under way when the key came
        sleep(max(0, due - perf_counter()))
        start = perf_counter()
        self.composer.press(key)
        return waited + perf_counter() - start

    def work_ahead(self, until: float) -> None:
        more = True
        while more and (start := perf_counter()) < until:
            more = self.composer.idle()
            self.slices.append(perf_counter() - start)
