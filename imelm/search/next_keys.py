"""Which key the typist is likely to press next, by the language model's own lights."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from imelm.pinyin.spelling import LONGEST_CODE, Looseness
from imelm.search.hypothesis import Column
from imelm.search.lattice import Lattice


def next_key_shares(columns: Sequence[Column], lattice: Lattice) -> list[tuple[str, float]]:
    """Each key with its probability, best first. It uses only the steps that the search has taken."""
    last, weights = columns[-1], Counter[str]()
    top = max(hypothesis.score for hypothesis in last.all)
    initials = all(h and h.match.looseness == Looseness.INITIAL for h in (last.all[0], last.all[0].parent))
    for column in columns[-1 if initials else -LONGEST_CODE :]:  # a syllable may have begun at any of them
        if column.hypotheses and (parent := column.hypotheses[0]).prefix.stepped:
            keys, slots, tokens, priors = lattice.completions(last.keys[len(column.keys) :])
            sums = np.bincount(slots, np.exp(parent.prefix.log_probs[tokens] + priors), len(keys))
            weights.update(dict(zip(keys, (sums * math.exp(parent.score - top)).tolist(), strict=True)))
    total = weights.total()
    return [(key, weight / total) for key, weight in weights.most_common() if weight]
