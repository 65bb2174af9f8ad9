"""An emoji follows its word."""

from imelm.candidates.sources.source import Kind, Offer, Query
from imelm.pinyin.lexicon import load_lexicon


def offers(query: Query) -> list[Offer]:
    for place, leader in enumerate(query.leaders, 1):
        if leader.ends[-1] == len(query.keys) and not leader.corrected and leader.text in load_lexicon().emoji:
            return [Offer(symbol, Kind.EMOJI, place) for symbol in load_lexicon().emoji[leader.text]]
    return []
