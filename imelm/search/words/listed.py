"""The lexicon's lists as sources. An entry has a floor under its score, however unlikely the model finds it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Protocol

from imelm.pinyin.lexicon import Lexicon
from imelm.pinyin.spelling import Looseness
from imelm.pinyin.word_list import Entry
from imelm.search.hypothesis import Step, WordHypothesis, by_score
from imelm.search.words.source import Proposal, WordQuery
from imelm.search.words.spelt_out import spelt_endings
from imelm.tuning import Floor, Tuning


class Entries(Protocol):
    def has_ending(self, syllables: Sequence[str]) -> bool: ...

    def entries(self, syllables: Sequence[str], least: float) -> Iterable[Entry]: ...


class ListedWords:
    """Entries come only from their full spelling, so they are never filler."""

    def __init__(self, entries: Entries, floor: Floor, tuning: Tuning, *, letters: bool = False) -> None:
        self._entries, self._floor, self._tuning = entries, floor, tuning
        self._letter_cost = tuning.word_letter_cost if letters else None

    def propose(self, query: WordQuery) -> Iterator[Proposal]:
        floor = self._floor
        useful = max(map(by_score, query.found)) - self._tuning.full_beam.word_hypothesis_margin
        for spelt in spelt_endings(query.keys, query.lattice.spelling, self._entries.has_ending, self._letter_cost):
            parents = query.columns[spelt.start].hypotheses
            if not parents or (spelt.start and len(spelt.syllables) < floor.shortest_inside):
                continue
            least = useful - parents[0].score - floor.offset(len(spelt.syllables)) if spelt.start else -math.inf
            for entry in islice(self._entries.entries(spelt.syllables, least), self._tuning.entries_per_spelling):
                word = query.write(parents[0], entry.pieces, spelt.matches, spelt.ends)
                if word and _deserves_floor(word, query.lattice.lexicon):
                    yield _proposal(word, entry, floor)


class AbbreviatedPhrases:
    """A set phrase that the beam has found for all of the keys, from initials or a slip, has its floor too."""

    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning

    def propose(self, query: WordQuery) -> Iterator[Proposal]:
        for h in query.found:
            if h.word_length == len(h.text) >= self._tuning.phrase_length and h.looseness & Looseness.GUESSED:
                steps = [Step(step.match, step.reading, step.end) for step in h.path()]
                for entry in query.lattice.lexicon.terms.entries([step.match.syllable for step in steps]):
                    if "".join(entry.pieces) == h.text:
                        word = WordHypothesis(query.columns[0].hypotheses[0], h.text, steps)
                        yield _proposal(word, entry, self._tuning.term_floor)


def _deserves_floor(word: WordHypothesis, lexicon: Lexicon) -> bool:
    if word.text[-1] in "的地" and word.steps[-1].match.syllable == "de":
        return False  # dictionaries list many adverbs, but only the sentence can choose the particle
    # A crude title that the keys of an innocent sentence happen to hold must not be helped into it.
    return not (word.parent.parent and lexicon.is_crude(word.text))


def _proposal(word: WordHypothesis, entry: Entry, floor: Floor) -> Proposal:
    return Proposal(word, min(entry.log_prob, floor.highest) + floor.offset(len(word.steps)), floor)
