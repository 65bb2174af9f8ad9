"""Completes a long English word."""

from imelm.candidates.sources.source import Kind, Offer, Query
from imelm.candidates.sources.tables import load_tables

_FEWEST_KEYS = 5  # fewer are as likely to be initials
_MOST = 2


def completions(query: Query) -> list[Offer]:
    keys = query.keys
    if len(keys) < _FEWEST_KEYS or not (words := load_tables().completions("english", keys.lower())):
        return []
    if any("".join(leader.syllables).startswith(keys) for leader in query.leaders if not leader.text.isascii()):
        return []  # pinyin so far
    longer = [word if keys.islower() else keys + word[len(keys) :] for word in words if len(word) > len(keys)]
    place = 0 if " " in query.leaders[0].text else 1  # it is likelier than a row of short Latin words
    return [Offer(word.upper() if keys.isupper() else word, Kind.ENGLISH, place) for word in longer[:_MOST]]
