"""Completes a long English word."""

import re

from imelm.candidates.sources.source import Kind, Offer, Query
from imelm.candidates.sources.tables import load_tables
from imelm.tuning import Letters

_MOST = 2
_LETTER = re.compile("[A-Za-z]")


def completions(query: Query) -> list[Offer]:
    keys = query.keys
    if len(keys) < Letters.shortest_english or not (words := load_tables().completions("english", keys.lower())):
        return []
    if any("".join(c.syllables).startswith(keys) for c in query.leaders if not _LETTER.search(c.text)):
        return []  # pinyin so far
    longer = [word if keys.islower() else keys + word[len(keys) :] for word in words if len(word) > len(keys)]
    first = query.leaders[0].text
    place = 0 if _LETTER.search(first) and first.lower() != keys.lower() else 1  # before patchwork such as beau题
    return [Offer(word.upper() if keys.isupper() else word, Kind.ENGLISH, place) for word in longer[:_MOST]]
