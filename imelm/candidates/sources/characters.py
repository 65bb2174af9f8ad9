"""A character whose reading the typist does not know, from the readings of its parts or from its strokes."""

from collections.abc import Iterator
from itertools import chain

from imelm.candidates.sources.source import Kind, Offer
from imelm.candidates.sources.tables import Table, load_tables

_FEWEST_TO_COMPLETE = {"strokes": 3, "parts": 5}  # keys; fewer begin too many characters


def characters(parts: str, strokes: str) -> Iterator[Offer]:
    """`parts` are in full pinyin, run together. What the keys spell whole comes before what they only begin."""
    tables = load_tables()
    asked: tuple[tuple[Table, str], ...] = (("strokes", strokes), ("parts", parts))
    whole = (tables.values(table, keys) for table, keys in asked)
    begun = (tables.completions(table, keys) for table, keys in asked if len(keys) >= _FEWEST_TO_COMPLETE[table])
    for character in chain.from_iterable(chain(whole, begun)):
        yield Offer(character, Kind.CHARACTER, note=" ".join(tables.values("pinyin", character)))
