"""The words that the user has taught, as a source."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from imelm.search.words.source import Proposal, Query, SourceWord


class UserLexicon(Protocol):
    @property
    def has_words(self) -> bool: ...

    def words(self, patterns: Sequence[str]) -> Sequence[SourceWord]:
        """The likeliest words with these syllables. A pattern that ends in `*` is the start of one."""


class UserWords:
    def __init__(self, lexicon: UserLexicon) -> None:
        self._lexicon = lexicon

    def propose(self, query: Query) -> Iterable[Proposal]:
        return query.look_up(self._lexicon.words) if self._lexicon.has_words else ()
