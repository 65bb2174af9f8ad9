"""One step of the beam: score every way to go on roughly, as arrays, and then the best few exactly."""

import math
from operator import itemgetter

import numpy as np

from imelm.lm.top_k import best_indices
from imelm.pinyin.spelling import Match
from imelm.search import lookahead
from imelm.search.hypothesis import Hypothesis, by_score
from imelm.search.lattice import Arc
from imelm.search.lookahead import LookAheadTokens
from imelm.search.scoring import Scorer
from imelm.tuning import Beam, Tuning

_Option = tuple[float, Hypothesis, Match, int]  # a rough score, the parent, and how and as what it goes on


class Expansion:
    """Gathers the options of the arcs that end at one key."""

    def __init__(self, scorer: Scorer, tuning: Tuning, beam: Beam) -> None:
        self._scorer, self._tuning, self.beam = scorer, tuning, beam
        self._options: list[_Option] = []
        self.best = -math.inf  # of the rough scores so far
        self.word_starts: list[LookAheadTokens] = []

    def prune_by_bound(self, parents: list[Hypothesis], arc: Arc) -> list[Hypothesis]:
        """Those that the arc might take to within the margin of the best score. It takes no LSTM step."""
        reach = min(self.beam.margin - arc.least_cost, self.beam.arc_margin + arc.typical)
        if arc.abbreviates:
            reach += self._scorer.abbreviation_discount(parents[0].looseness)
        return [parent for parent in parents if parent.score + reach > self.best]

    def add(self, parents: list[Hypothesis], arc: Arc, start: int | None = None) -> None:
        """Keep the arc's good options after the parents. If they head the column at `start`, words may begin here."""
        if not parents:
            return
        scores = self._scorer.rough_scores(parents, arc)
        flat = scores.ravel()
        top = flat.item(flat.argmax())
        self.best = max(self.best, top)
        if top > (floor := self.best - self.beam.margin):
            indices = best_indices(flat, floor, self.beam.options)
            rows, options = np.divmod(indices, len(arc.tokens))
            columns = flat[indices], rows, arc.slots[options], arc.readings[options]
            self._options += [
                (score, parents[row], arc.matches[slot], reading)
                for score, row, slot, reading in zip(*[column.tolist() for column in columns], strict=True)
            ]
        if start is not None and arc.whole and top > self.best - self._tuning.lookahead_margin:
            self.word_starts.append(lookahead.start_words(arc, start, scores))

    def hypotheses(self, end: int) -> list[Hypothesis]:
        """The best options, scored exactly."""
        self._options.sort(key=itemgetter(0), reverse=True)
        extended = [
            self._scorer.extend(parent, match, reading, end)
            for score, parent, match, reading in self._options[: self.beam.options]
            if score > self.best - self.beam.margin
        ]
        return [hypothesis for hypothesis in extended if hypothesis]


def prune(found: list[Hypothesis], beam: Beam, recombination_length: int) -> list[Hypothesis]:
    """The best hypothesis for each text, best first, less those that a better one with the same ending outruns."""
    kept: dict[str, Hypothesis] = {}
    endings: dict[str, float] = {}
    for hypothesis in sorted(found, key=by_score, reverse=True):
        leader = endings.setdefault(hypothesis.text[-recombination_length:], hypothesis.score)
        if len(kept) < beam.width and hypothesis.score >= leader - beam.recombination_margin:
            kept.setdefault(hypothesis.text, hypothesis)
    return list(kept.values())
