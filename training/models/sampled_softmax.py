"""A softmax over part of the vocabulary that stands in for the whole, to make a training step cheaper."""

from typing import NamedTuple

import torch
from torch import Tensor

_FLATTENING = 0.75  # words are drawn by this power of their counts, so that rare ones come up often enough
_SIZE_STEP = 128  # oneDNN prepares a kernel for each size that it meets


class Sample(NamedTuple):
    words: Tensor  # their ids
    log_weights: Tensor  # added to their logits: how many words each stands for
    targets: Tensor  # as places in `words`


def sample_words(targets: Tensor, token_counts: Tensor, others: int) -> Sample | None:
    """Every target and at least `others` more words, or None if that is the whole vocabulary.

    Priority sampling (Duffield et al. 2007): the weighted sum over the sample is an unbiased estimate of the
    softmax's denominator.
    """
    importance = (token_counts + 1.0).pow(_FLATTENING).index_fill_(0, targets, torch.inf)
    size = -(-(int(importance.isinf().sum()) + others) // _SIZE_STEP) * _SIZE_STEP
    if size >= len(importance):
        return None
    priorities, ranked = (importance / (1 - torch.rand(len(importance)))).topk(size + 1)
    words = ranked[:-1].sort().values
    chances = (importance[words] / priorities[-1]).clamp_max(1)
    return Sample(words, -chances.log(), torch.searchsorted(words, targets))
