"""The words that the user has taught, as a source."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from imelm.pinyin.spelling import Looseness, Match
from imelm.search.hypothesis import Step, WordHypothesis
from imelm.search.lattice import NO_READING
from imelm.search.words.source import LONGEST_WORD, Proposal, SourceWord, WordQuery
from imelm.search.words.spelt_out import spelt_endings
from imelm.tuning import Tuning


class UserLexicon(Protocol):
    @property
    def has_words(self) -> bool: ...

    @property
    def latin_words(self) -> Mapping[str, SourceWord]:
        """Those that are typed as letters only, by those keys in lower case."""

    @property
    def lettered_words(self) -> Sequence[SourceWord]:
        """Those with both letters and syllables. It is another sequence whenever they have changed."""

    def words(self, patterns: Sequence[str]) -> Sequence[SourceWord]:
        """The likeliest words with these syllables. A pattern that ends in `*` is the start of one."""


class UserWords:
    def __init__(self, lexicon: UserLexicon, tuning: Tuning) -> None:
        self._lexicon, self._tuning = lexicon, tuning
        self._indexed: Sequence[SourceWord] = ()
        self._lettered: dict[Sequence[str], list[SourceWord]] = {}  # every ending of one is a key

    def propose(self, query: WordQuery) -> Iterator[Proposal]:
        if self._lexicon.has_words:
            yield from query.look_up(self._lexicon.words)
        if self._lexicon.lettered_words:
            yield from self._lettered_words(query)
        if self._lexicon.latin_words:
            yield from self._latin_words(query)

    def _lettered_words(self, query: WordQuery) -> Iterator[Proposal]:
        """No hypothesis reads a key as a letter, so the beam cannot lead to these."""
        if self._indexed is not self._lexicon.lettered_words:
            self._indexed = self._lexicon.lettered_words
            self._lettered = _by_ending(self._indexed)
        has_ending, cost = self._lettered.__contains__, self._tuning.word_letter_cost
        for spelt in spelt_endings(query.keys, query.lattice.spelling, has_ending, cost):
            for parent in query.columns[spelt.start].hypotheses[:1]:
                for word in self._lettered[spelt.syllables]:
                    if written := query.write(parent, word.pieces or word.text, spelt.matches, spelt.ends):
                        yield Proposal(written, word.log_prob)

    def _latin_words(self, query: WordQuery) -> Iterator[Proposal]:
        keys = query.keys
        for start in range(max(len(keys) - LONGEST_WORD, 0), len(keys)):
            if word := self._lexicon.latin_words.get(keys[start:].lower()):
                # The model says only that some Latin word comes; the cost is that of its being this one.
                match = Match(word.text, max(self._tuning.latin_log_prob - word.log_prob, 0), Looseness.LATIN)
                for parent in query.columns[start].hypotheses[:1]:
                    yield Proposal(
                        WordHypothesis(parent, word.text, [Step(match, NO_READING, len(keys))]), word.log_prob
                    )


def _by_ending(words: Sequence[SourceWord]) -> dict[Sequence[str], list[SourceWord]]:
    index: dict[Sequence[str], list[SourceWord]] = defaultdict(list)
    for word in words:
        typed = tuple(word.syllables)
        for start in range(len(typed)):
            index[typed[start:]] += [word] * (start == 0)
    return dict(index)
