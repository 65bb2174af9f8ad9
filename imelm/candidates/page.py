"""The order of candidates: the best sentence, close rivals, words for the first keys, characters."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from imelm.candidate import Candidate
from imelm.candidates.prefix_candidates import Openings
from imelm.pinyin.spelling import Looseness
from imelm.search.decoder import Decoder, Finalist
from imelm.search.hypothesis import Hypothesis

_LATIN_PLACE = 4  # the latest place for a Latin word that is all of the keys


def page_order(decoder: Decoder, openings: Openings, finalists: list[Finalist]) -> Iterator[Candidate]:
    """Every candidate once, computed as it is asked for."""
    keys, good_pinyin = decoder.keys, decoder.good_pinyin
    best = finalists[0][1]
    sentences = (hypothesis.candidate(keys, score) for score, hypothesis in _sentences(decoder, finalists))
    if len(keys) == 1 and best.looseness & Looseness.CORRECTED:  # a lone i, u or v is no slip yet
        return iter([Candidate(keys, -decoder.tuning.raw_cost, (keys,), (1,))])
    guide: Hypothesis | None = best
    if good_pinyin and best.looseness & Looseness.GUESSED:
        guide = None  # the one guess that good pinyin allows has been made
    elif best.looseness & Looseness.LATIN:
        guide = next((h for _, h in finalists if h.path()[0].match.looseness != Looseness.LATIN), None)
    rest = _distinct(chain(sentences, openings.candidates(guide)))
    return _distinct(chain(islice(rest, _LATIN_PLACE), _latin_words(decoder), rest))


def _sentences(decoder: Decoder, finalists: list[Finalist]) -> Iterator[Finalist]:
    tuning, top = decoder.tuning, finalists[0][0]
    rivals, guesses = tuning.rivals + 1, 1
    for score, hypothesis in finalists:
        if decoder.good_pinyin and hypothesis.looseness & Looseness.GUESSED:
            if guesses and score > top - tuning.guess_margin:
                guesses -= 1
                yield score, hypothesis
        # After a guess, what was really typed is shown however far behind it is.
        elif rivals and (score > top - tuning.rival_margin or rivals > tuning.rivals):
            rivals -= 1
            yield score, hypothesis


def _latin_words(decoder: Decoder) -> Iterator[Candidate]:
    keys = decoder.keys
    if (found := decoder.lexicon.latin_word(keys)) and len(keys) > 3:
        word, log_prob = found
        if log_prob > decoder.tuning.common_latin or not decoder.good_pinyin:
            usual = Candidate(word, log_prob - decoder.tuning.latin_cost, (word,), (len(keys),))
            yield usual
            yield replace(usual, text=keys, syllables=(keys,))


def _distinct(candidates: Iterator[Candidate]) -> Iterator[Candidate]:
    seen = set()
    for candidate in candidates:
        if candidate.text not in seen:
            seen.add(candidate.text)
            yield candidate
