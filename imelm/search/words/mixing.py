"""Mixes the sources' words into a column. They raise scores and never lower one."""

import math
from collections.abc import Sequence
from functools import reduce
from operator import attrgetter, or_

from imelm.candidate import Candidate
from imelm.pinyin.lexicon import Lexicon
from imelm.pinyin.spelling import Looseness
from imelm.search.hypothesis import Hypothesis, WordHypothesis, by_score
from imelm.search.scoring import Scorer
from imelm.search.words.source import Query, WordSource
from imelm.tuning import Tuning


def mix_in_words(sources: Sequence[WordSource], query: Query, scorer: Scorer, tuning: Tuning) -> list[Candidate]:
    """Lift the hypotheses in `query.found` that end in a proposed word, and add the words that the beam has lost.

    Returns the words for all of the keys, best first.
    """
    found, room = query.found, tuning.word_hypotheses
    floor = max(map(by_score, found)) - tuning.full_beam.word_hypothesis_margin
    lifts: dict[Hypothesis, float] = {}
    whole: dict[str, Candidate] = {}
    for word, log_prob in [proposal for source in sources for proposal in source.propose(query)]:
        score = word.parent.score + log_prob - _spelling_cost(word, scorer)
        if word.parent.parent is None and (candidate := _candidate(word, score, query.lattice.lexicon)):
            whole.setdefault(word.text, candidate)
        holders = [h for h in found if h.text.endswith(word.text) and h.match == word.steps[-1].match]
        if not holders and score > floor and room and (added := scorer.extend_by_word(word)):
            found.append(added)
            holders.append(added)
            room -= 1
        for holder in holders:
            lifts[holder] = max(lifts.get(holder, 0), _lift(holder, len(word.steps), log_prob, scorer))
    for hypothesis, lift in lifts.items():
        hypothesis.score += lift
    return sorted(whole.values(), key=attrgetter("log_prob"), reverse=True)


def _candidate(word: WordHypothesis, score: float, lexicon: Lexicon) -> Candidate | None:
    looseness = reduce(or_, [step.match.looseness for step in word.steps])
    if looseness & Looseness.GUESSED and lexicon.is_crude(word.text):
        return None
    syllables, ends = zip(*((step.match.syllable, step.end) for step in word.steps), strict=True)
    return Candidate(word.text, score, syllables, ends, bool(looseness & Looseness.RESPELT))


def _spelling_cost(word: WordHypothesis, scorer: Scorer) -> float:
    cost, looseness = 0.0, word.parent.looseness
    for step in word.steps:
        cost += scorer.spelling_cost(looseness, step.match)
        looseness |= step.match.looseness
    return cost


def _lift(hypothesis: Hypothesis, length: int, log_prob: float, scorer: Scorer) -> float:
    """Its last `length` syllables become as likely as the model and the source make them together."""
    own, step = hypothesis.score, hypothesis
    for _ in range(length):
        if step.parent:
            own += scorer.spelling_cost(step.parent.looseness, step.match)
            step = step.parent
    odds = log_prob - (own - step.score)
    return max(odds, 0) + math.log1p(math.exp(-abs(odds)))
