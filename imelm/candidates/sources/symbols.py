"""Symbols and emoji by their names, and symbols by group."""

from imelm.candidates.sources.source import LEADERS, Kind, Offer, Query
from imelm.candidates.sources.tables import Table, load_tables

_MOST_EMOJI, _MOST_SYMBOLS = 2, 3


def emoji(query: Query) -> list[Offer]:
    return _named(query, "emoji", Kind.EMOJI)[:_MOST_EMOJI]


def symbols(query: Query) -> list[Offer]:
    """Many have the name of an everyday word, such as 所以, so they leave the first places to the words."""
    named = _named(query, "symbol", Kind.SYMBOL)[:_MOST_SYMBOLS]
    return [offer._replace(place=max(offer.place, LEADERS - 1)) for offer in named]


def _named(query: Query, table: Table, kind: Kind) -> list[Offer]:
    """After the word that names them. Some are listed by sound too, since the model may not know their names."""
    tables = load_tables()
    for name, place in (query.words | dict.fromkeys(query.sounds, LEADERS)).items():
        if found := tables.values(table, name):
            return [Offer(text, kind, place) for text in found]
    return []


def groups(lead: str) -> list[Offer]:
    """Every group, with the keys that open it: `lead`, and then the initials of its name."""
    listed = (row.split() for row in load_tables().values("group", ""))
    return [Offer(name, Kind.SYMBOL_GROUP, note=lead + initials) for name, initials in listed]


def group(keys: str) -> list[Offer]:
    return [Offer(symbol, Kind.SYMBOL) for symbol in load_tables().values("group", keys)]
