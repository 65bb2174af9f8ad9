"""Candidates in pages with a highlight. A page is computed when it is first shown."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from imelm.candidate import Candidate
from imelm.candidates.sources.source import Kind


class Entry(NamedTuple):
    shown: Candidate  # in the user's script
    candidate: Candidate  # as the model knows it, and as it is learned
    kind: Kind = Kind.CONVERTED


class Menu:
    def __init__(self, entries: Iterable[Entry] = (), page_size: int = 1) -> None:
        self._coming, self._size = _distinct(entries), page_size
        self._entries: list[Entry] = []
        self.index = 0  # of the highlight, over all pages
        self._reach(0)

    def __bool__(self) -> bool:
        return bool(self._entries)

    def __getitem__(self, index: int) -> Entry:
        return self._entries[index]

    @property
    def highlighted(self) -> Entry:
        return self._entries[self.index]

    @property
    def page(self) -> int:
        return self.index // self._size

    @property
    def start(self) -> int:
        return self.page * self._size

    @property
    def shown(self) -> list[Candidate]:
        return [entry.shown for entry in self._entries[self.start : self.start + self._size]]

    @property
    def has_next_page(self) -> bool:
        return len(self._entries) > self.start + self._size

    def move(self, step: int) -> None:
        self._reach(max(self.index + step, 0))

    def turn(self, pages: int) -> None:
        if pages and self.page + pages >= 0 and self.pages(self.page + pages, 1):
            self._reach(self.start + pages * self._size)

    def pages(self, first: int, count: int) -> list[list[Candidate]]:
        """Those of these pages that there are. The highlight stays."""
        self._compute(first + count)
        starts = range(first * self._size, min((first + count) * self._size, len(self._entries)), self._size)
        return [[entry.shown for entry in self._entries[start : start + self._size]] for start in starts]

    def _reach(self, index: int) -> None:
        self._compute(index // self._size + 1)
        self.index = max(min(index, len(self._entries) - 1), 0)

    def _compute(self, pages: int) -> None:
        """And one entry more, to know whether there is another page."""
        self._entries += islice(self._coming, max(pages * self._size + 1 - len(self._entries), 0))


def _distinct(entries: Iterable[Entry]) -> Iterator[Entry]:
    seen = set()
    for entry in entries:
        if entry.shown.text not in seen:
            seen.add(entry.shown.text)
            yield entry
