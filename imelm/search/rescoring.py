"""N-best rescoring: the terms of the score that only a whole text has."""

import math
from operator import itemgetter

from imelm.lm.state_cache import PrefixTree
from imelm.pinyin.spelling import Looseness
from imelm.search.following_text import FollowingText
from imelm.search.hypothesis import Column, Hypothesis
from imelm.search.scoring import Scorer
from imelm.tuning import Tuning

Finalist = tuple[float, Hypothesis]  # with its whole score


class Rescorer:
    def __init__(self, tree: PrefixTree, scorer: Scorer, following: FollowingText, tuning: Tuning) -> None:
        self._tree, self._scorer, self._following, self._tuning = tree, scorer, following, tuning

    def finalists(self, column: Column, *, thorough: bool) -> list[Finalist]:
        """Texts for all of the column's keys, best first.

        Whether a text could stop here takes a step to learn. Unless `thorough`, only close rivals are asked.
        """
        penalty = self._tuning.inexact_penalty / max(column.syllable_count, 1)
        ranked = [(h.score + h.alone_bonus - penalty * bool(h.looseness & ~Looseness.FUZZY), h) for h in column.all]
        ranked.sort(key=itemgetter(0), reverse=True)
        if asked := ranked if thorough else self._close_rivals(column, ranked):
            if not ranked[0][1].abbreviates:  # the next key will need the whole beam, and one call is cheaper than two
                self._tree.step([h.prefix for h in (*column.hypotheses, *(h for _, h in asked))])
            hypotheses = [hypothesis for _, hypothesis in asked]
            endings = self._scorer.endings(hypotheses)
            if self._following:
                endings = self._following.endings(hypotheses, endings)
            endings += [min(endings)] * (len(ranked) - len(asked))
            ranked = [(score + ending, h) for (score, h), ending in zip(ranked, endings, strict=True)]
            ranked.sort(key=itemgetter(0), reverse=True)
        texts: dict[str, Finalist] = {}
        for finalist in ranked:
            texts.setdefault(finalist[1].text, finalist)
        return list(texts.values())

    def _close_rivals(self, column: Column, ranked: list[Finalist]) -> list[Finalist]:
        """The leader and those that might overtake it; none if asking them would be wasted."""
        tuning, (top, leader) = self._tuning, ranked[0]
        if _in_mid_syllable(column, leader):
            return []
        if self._following:
            return [rival for rival in ranked if rival[0] > top - tuning.following_margin]
        beam = tuning.full_beam
        if len(leader.text) > 1 and leader.parent:
            beam = tuning.beam(abbreviating=leader.parent.abbreviates, key_count=len(column.keys))
        rivals = [rival for rival in ranked[: tuning.finishers] if rival[0] > top - beam.finish_margin]
        end_alike = len({hypothesis.text[-2:] for _, hypothesis in rivals}) == 1  # so would get much the same answer
        return [] if end_alike else rivals


def _in_mid_syllable(column: Column, leader: Hypothesis) -> bool:
    """Whether a typist who has spelt in full so far is likely to go on with the last syllable."""
    before = leader.parent
    if not before or not before.parent or before.abbreviates:
        return False
    longer = [hypothesis.score + hypothesis.match.cost for hypothesis in column.unfinished]
    return leader.match.looseness == Looseness.INITIAL or max(longer, default=-math.inf) > leader.score
