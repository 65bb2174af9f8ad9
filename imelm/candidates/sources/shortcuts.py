"""The user's own texts for some keys."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from imelm.candidates.sources.source import Kind, Offer, Query


@dataclass(frozen=True)
class Shortcuts:
    texts_for: Callable[[str], Iterable[str]]

    def __call__(self, query: Query) -> list[Offer]:
        return [Offer(text, Kind.SHORTCUT, 0) for text in self.texts_for(query.keys)]
