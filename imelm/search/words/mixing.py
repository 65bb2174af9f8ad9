"""Mixes the sources' words into a column. They raise scores and never lower one."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from heapq import nlargest
from operator import itemgetter, or_

from imelm.candidate import Candidate
from imelm.pinyin.spelling import Looseness, Match
from imelm.search.hypothesis import Hypothesis, WordHypothesis, by_score
from imelm.search.scoring import Scorer
from imelm.search.words.source import OUTRIGHT, Proposal, WordQuery, WordSource
from imelm.tuning import Floor, Tuning

OBSCURE_COST = 100  # nats; puts a word that is hardly ever used behind every one that is


def mix_in_words(
    sources: Sequence[WordSource], query: WordQuery, scorer: Scorer, tuning: Tuning
) -> tuple[list[Candidate], list[Candidate]]:
    """Lift the hypotheses in `query.found` that end in a proposed word, and add the words that the beam has lost.

    Returns the words for all of the keys, best first: the user's own, and the lists'.
    """
    proposals = [proposal for source in sources for proposal in source.propose(query)]
    if not proposals:
        return [], []
    query.found += _lost_words(proposals, query, scorer, tuning)
    lifts: dict[Hypothesis, float] = {}
    for word, log_prob, floor in proposals:
        holders = [h for h in query.found if h.text.endswith(word.text) and h.match == word.steps[-1].match]
        if not holders:
            continue
        # All get the same lift, so the model still says which of them suits the word.
        odds = log_prob - _own_log_prob(max(holders, key=by_score), len(word.steps), scorer)
        lift = _lift(odds, floor)
        for holder in holders:
            if lift > lifts.get(holder, 0):
                lifts[holder] = lift
                holder.alone_bonus = _lift(odds + floor.alone, floor) - lift if holder.text == word.text else 0
                holder.word_length = len(word.steps) if odds > 0 else holder.word_length
    for hypothesis, lift in lifts.items():
        hypothesis.score += lift
    whole = [proposal for proposal in proposals if not proposal.word.parent.parent]
    own = [(word, log_prob - _spelling_cost(word, scorer)) for word, log_prob, floor in whole if floor is OUTRIGHT]
    listed = _scored_entries([proposal for proposal in whole if proposal.floor is not OUTRIGHT], query, scorer, tuning)
    return _candidates(own, query), _candidates(listed, query)


def _lost_words(proposals: list[Proposal], query: WordQuery, scorer: Scorer, tuning: Tuning) -> list[Hypothesis]:
    """The promising words that the beam lacks, each after the likeliest hypotheses for the keys before it."""
    least = max(map(by_score, query.found)) - tuning.full_beam.word_hypothesis_margin
    held = {(hypothesis.text, hypothesis.match) for hypothesis in query.found}
    lost: list[tuple[float, WordHypothesis]] = []
    for word, log_prob, floor in proposals:
        gain = log_prob - _spelling_cost(word, scorer) + (0 if word.parent.parent else floor.alone)
        last = word.steps[-1].match
        for parent in (word.parent, *query.columns[word.parent.end].hypotheses[1 : tuning.word_parents]):
            near = parent.score > word.parent.score - tuning.word_parent_margin
            if near and parent.score + gain > least and (key := (parent.text + word.text, last)) not in held:
                held.add(key)
                lost.append((parent.score + gain, word._replace(parent=parent)))
    best = nlargest(tuning.proposed_words, lost, key=itemgetter(0))
    return list(filter(None, scorer.extend_by_words([word for _, word in best])))


def _scored_entries(
    proposals: list[Proposal], query: WordQuery, scorer: Scorer, tuning: Tuning
) -> Iterator[tuple[WordHypothesis, float]]:
    """One that is far behind the best text for its keys would be filler."""
    scores = {h.text: h.score + h.alone_bonus for h in sorted(query.found, key=by_score)} if proposals else {}
    for word, log_prob, floor in proposals:
        score = scores.get(word.text, log_prob + floor.alone - _spelling_cost(word, scorer))
        near = score > max(scores.values()) - tuning.entry_margin * max(len(word.steps) - 1, 1)
        yield word, score if near else score - OBSCURE_COST


def _candidates(words: Iterable[tuple[WordHypothesis, float]], query: WordQuery) -> list[Candidate]:
    candidates = []
    for word, score in sorted(words, key=itemgetter(1), reverse=True):
        looseness = reduce(or_, [step.match.looseness for step in word.steps])
        if not (looseness & Looseness.GUESSED and query.lattice.lexicon.is_crude(word.text)):
            syllables, ends = zip(*((step.match.syllable, step.end) for step in word.steps), strict=True)
            candidates.append(Candidate(word.text, score, syllables, ends, bool(looseness & Looseness.RESPELT)))
    return candidates


def _spelling_cost(word: WordHypothesis, scorer: Scorer) -> float:
    cost, looseness = 0.0, word.parent.looseness
    for step in word.steps:
        cost += _key_cost(looseness, step.match, scorer)
        looseness |= step.match.looseness
    return cost


def _own_log_prob(hypothesis: Hypothesis, length: int, scorer: Scorer) -> float:
    """Of the text of its last `length` syllables, by the model."""
    own, step = hypothesis.score, hypothesis
    for _ in range(length):
        if step.parent:
            own += _key_cost(step.parent.looseness, step.match, scorer)
            step = step.parent
    return own - step.score


def _key_cost(looseness: int, match: Match, scorer: Scorer) -> float:
    """What a letter costs is not for its spelling: it is the chance of that letter among all."""
    return 0 if match.looseness == Looseness.LATIN else scorer.spelling_cost(looseness, match)


def _lift(odds: float, floor: Floor) -> float:
    """A word becomes as likely as the model and the source make it together. `odds` are the source's to the model's."""
    return (1 - floor.model_weight) * (max(odds, 0) + math.log1p(math.exp(-abs(odds))))
