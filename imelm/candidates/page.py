"""The order of candidates: the best sentence, close rivals, words for the first keys, characters."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from imelm.candidate import Candidate
from imelm.candidates.prefix_candidates import PrefixCandidates
from imelm.pinyin.lexicon import Lexicon
from imelm.pinyin.spelling import Looseness
from imelm.search.hypothesis import Column, Hypothesis
from imelm.search.rescoring import Finalist
from imelm.tuning import Tuning


def page_order(
    columns: Sequence[Column],
    finalists: list[Finalist],
    prefixes: PrefixCandidates,
    lexicon: Lexicon,
    tuning: Tuning,
    text_follows: bool,
) -> Iterator[Candidate]:
    """Every candidate once, computed as it is asked for."""
    column, best = columns[-1], finalists[0][1]
    keys = column.keys
    if len(keys) == 1 and best.looseness & Looseness.CORRECTED:  # a lone i, u or v is no slip yet
        return iter([Candidate(keys, -tuning.raw_cost, (keys,), (1,))])
    whole = chain(_sentences(column, finalists, tuning), _single_words(finalists, tuning) if text_follows else ())
    sentences = (hypothesis.candidate(keys, score) for score, hypothesis in whole)
    partial = prefixes.candidates(columns, _guide(column, finalists))
    rest = _distinct(chain(sentences, _opening_latin_word(keys, best), partial))
    return _distinct(chain(islice(rest, tuning.latin_place), _latin_words(column, lexicon, tuning), rest))


def _guide(column: Column, finalists: list[Finalist]) -> Hypothesis | None:
    """The sentence whose reading of the first keys the shorter candidates may follow, however loose it is."""
    best = finalists[0][1]
    if column.exactly_spelt and best.looseness & Looseness.GUESSED:
        return None  # the one guess that good pinyin allows has been made
    if best.looseness & Looseness.LATIN:
        return next((h for _, h in finalists if h.path()[0].match.looseness != Looseness.LATIN), None)
    if best.match.only:  # a short form is offered whatever the guide says, and nar may yet be 那人
        return next((h for _, h in finalists if not h.match.only), None)
    return best


def _single_words(finalists: list[Finalist], tuning: Tuning) -> Iterator[Finalist]:
    """Only finalists have been scored with the text after the cursor, so they give the order of the best words."""
    top, best = finalists[0]
    for score, hypothesis in finalists:
        plain = not hypothesis.looseness & ~best.looseness
        if plain and score > top - tuning.following_margin and hypothesis.word_length == len(hypothesis.path()):
            yield score, hypothesis


def _opening_latin_word(keys: str, best: Hypothesis) -> Iterator[Candidate]:
    """Choosing it leads on to the candidates for the keys after it."""
    if best.looseness & Looseness.LATIN and (first := best.path()[0]).match.looseness == Looseness.LATIN:
        yield first.candidate(keys, first.score)


def _sentences(column: Column, finalists: list[Finalist], tuning: Tuning) -> Iterator[Finalist]:
    top = finalists[0][0]
    rivals, guesses = tuning.rivals + 1, 1
    for score, hypothesis in finalists:
        if column.exactly_spelt and hypothesis.looseness & Looseness.GUESSED:
            if guesses and score > top - tuning.guess_margin:
                guesses -= 1
                yield score, hypothesis
        # After a guess, what was really typed is shown however far behind it is.
        elif rivals and (score > top - tuning.rival_margin or rivals > tuning.rivals):
            rivals -= 1
            yield score, hypothesis


def _latin_words(column: Column, lexicon: Lexicon, tuning: Tuning) -> Iterator[Candidate]:
    keys = column.keys
    if not keys.islower():
        yield Candidate(keys, -tuning.raw_cost, (keys,), (len(keys),))
    elif found := lexicon.latin_word(keys):
        word, log_prob = found
        # Short keys are mostly initials or one syllable, so it takes more to offer them as a word.
        signs = (log_prob > tuning.common_latin) + (not column.exactly_spelt)
        if len(keys) > 2 and signs >= (1 if len(keys) > 3 else 2):
            usual = Candidate(word, log_prob - tuning.latin_cost, (word,), (len(keys),))
            yield usual
            yield replace(usual, text=keys, syllables=(keys,))


def _distinct(candidates: Iterator[Candidate]) -> Iterator[Candidate]:
    seen = set()
    for candidate in candidates:
        if candidate.text not in seen:
            seen.add(candidate.text)
            yield candidate
