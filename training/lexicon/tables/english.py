"""The English words that are worth completing."""

from collections.abc import Iterator
from pathlib import Path

from imelm.candidates.sources.tables import entry
from training.lexicon.lists import read_table

_SHORTEST = 6  # letters
_RAREST_SIZE = 50  # in SCOWL, whose larger sizes hold obscure words
_LEAST_COUNT = 200  # in a billion words
_CRUDE = ("fuck", "shit", "bitch", "cunt", "nigg", "fagg", "asshole", "whore", "slut", "porn", "masturb", "bastard")


def entries(folder: Path) -> Iterator[str]:
    for rank, (word, count, size) in enumerate(read_table(folder, "english-wordfreq")):
        known = bool(size) and int(size) <= _RAREST_SIZE and int(count or 0) >= _LEAST_COUNT
        if known and len(word) >= _SHORTEST and word.isalpha() and not any(part in word for part in _CRUDE):
            yield entry("english", word.lower(), rank, word)
