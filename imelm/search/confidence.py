"""How likely each character is to be the one meant: its share of the N-best list, if that holds the right one."""

import math

from imelm.candidate import Candidate
from imelm.pinyin.spelling import Looseness
from imelm.search.hypothesis import Hypothesis, past_apostrophes, pieces_of
from imelm.search.rescoring import Finalist
from imelm.tuning import Calibration

_NEGLIGIBLE = 1e-3  # of the best text's weight


class Confidence:
    def __init__(self, keys: str, finalists: list[Finalist], calibration: Calibration) -> None:
        self._calibration, self._abbreviated = calibration, finalists[0][1].abbreviates
        # By the keys used and the text there: the weight of the paths through it, and how far they can be trusted.
        self._weights: dict[tuple[int, str], float] = {}
        self._trust: dict[tuple[int, str], float] = {}
        weights = {h: math.exp((score - finalists[0][0]) / calibration.temperature) for score, h in finalists}
        self._total = sum(weights.values())
        # All paths go back one syllable at a time, so those that meet are followed once from there.
        paths = {h: (weights[h], score - h.score) for score, h in finalists if weights[h] > _NEGLIGIBLE}
        while paths:
            earlier: dict[Hypothesis, tuple[float, float]] = {}
            for step, (weight, next_score) in paths.items():
                if parent := step.parent:
                    self._add(past_apostrophes(keys, step.end), step, parent, weight, next_score)
                    joined, best_next_score = earlier.get(parent, (0, _step_score(step)))
                    earlier[parent] = joined + weight, best_next_score
            paths = earlier

    def _add(self, end: int, step: Hypothesis, parent: Hypothesis, weight: float, next_score: float) -> None:
        place, fit = (end, step.text[len(parent.text) :]), self._calibration
        if place not in self._weights:
            # Where even the best text reads badly, the right one has probably left the beam.
            log_odds = (
                fit.log_odds
                + fit.own_weight * _step_score(step)
                + fit.next_weight * next_score
                + fit.previous_weight * _step_score(parent)
                - fit.initial_penalty * (step.match.looseness == Looseness.INITIAL)
                - fit.abbreviation_penalty * self._abbreviated
            )
            self._weights[place], self._trust[place] = 0, (1 + math.tanh(log_odds / 2)) / 2
        self._weights[place] += weight

    def added_to(self, candidate: Candidate) -> Candidate:
        c, shares = candidate, []
        for place in zip(c.ends, pieces_of(c), strict=True):
            shares += [self._weights.get(place, _NEGLIGIBLE) / self._total * self._trust.get(place, 1)] * len(place[1])
        return Candidate(c.text, c.log_prob, c.syllables, c.ends, c.corrected, c.words, tuple(shares))


def _step_score(step: Hypothesis) -> float:
    """What its last character added. A Latin word costs much, but that is no sign of a mistake."""
    return step.score - step.parent.score if step.parent and step.match.looseness != Looseness.LATIN else 0
