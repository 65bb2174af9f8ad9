"""How likely each character is to be the one meant: its share of the N-best list."""

import math
from collections import defaultdict

from imelm.candidate import Candidate
from imelm.search.hypothesis import past_apostrophes, pieces_of
from imelm.search.rescoring import Finalist
from imelm.tuning import Tuning

_NEGLIGIBLE = 1e-3  # of the best text's weight


class Confidence:
    def __init__(self, keys: str, finalists: list[Finalist], tuning: Tuning) -> None:
        top, leader = finalists[0]
        weights = [math.exp((score - top) / tuning.confidence_temperature) for score, _ in finalists]
        # The list may lack the right text altogether, the more so if the keys say little.
        unlisted = tuning.unlisted_share_abbreviated if leader.abbreviates else tuning.unlisted_share
        scale = (1 - unlisted) / sum(weights)
        self._shares: dict[tuple[int, str], float] = defaultdict(float)  # by the keys used, and the text there
        for weight, (_, step) in zip(weights, finalists, strict=True):
            while weight > _NEGLIGIBLE and (parent := step.parent):
                end = past_apostrophes(keys, step.end) if "'" in keys else step.end
                self._shares[end, step.text[len(parent.text) :]] += weight * scale
                step = parent

    def added_to(self, candidate: Candidate) -> Candidate:
        c = candidate
        shares = [
            self._shares.get((end, piece), _NEGLIGIBLE)
            for end, piece in zip(c.ends, pieces_of(c), strict=True)
            for _ in piece
        ]
        return Candidate(c.text, c.log_prob, c.syllables, c.ends, c.corrected, c.words, tuple(shares))
