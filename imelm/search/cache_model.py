"""The cache model: a lift for characters and short runs of them that the text has already held."""

import math
from collections import Counter

import numpy as np

from imelm.han import HAN_RANGES
from imelm.lm.model import Floats
from imelm.lm.tokens import code_points
from imelm.search.lattice import Arc
from imelm.tuning import Tuning

_FLOORED = HAN_RANGES[-1][1] + 1  # code points, up to the end of the common Han characters


class CacheModel:
    def __init__(self, context: str, tuning: Tuning) -> None:
        self._context = context = context[-tuning.cache_length :]
        self._counts = Counter(context)
        self._per_character = tuning.character_cache_share / (len(context) + tuning.cache_prior_length)
        self._ngram_shares = tuning.ngram_cache_shares
        # The least log-probability after the lift, by code point. The last stands for all beyond, and stays.
        self._floors: Floats = np.full(_FLOORED + 1, -np.inf, np.float32)
        points = code_points(context)
        points, counts = np.unique(points[points < _FLOORED], return_counts=True)
        self._floors[points] = np.log(counts * self._per_character)

    def raise_to_floors(self, scores: Floats, arc: Arc) -> None:
        """A rough `lift` for all of an arc's options [parent, option], so that the search tries them."""
        if self._context:
            np.maximum(scores, self._floors.take(arc.points, mode="clip") - arc.costs, out=scores)

    def lift(self, text: str, character: str, log_prob: float) -> float:
        """What to add to the model's `log_prob` for a character that follows the context and `text`."""
        count = self._counts.get(character, 0)
        if not count and character not in text:
            return 0
        share, history = count * self._per_character, self._context + text
        for length, ngram_share in enumerate(self._ngram_shares, 1):
            last = history[-length:]
            if not (repeats := history.count(last + character)):
                break
            share += ngram_share * repeats / history.count(last)
        return math.log1p(share / math.exp(log_prob))
