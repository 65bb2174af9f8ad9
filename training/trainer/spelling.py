"""Lets words that are spelt alike learn from each other: `walked` from `walking`, and from `talked`."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import torch
import torch.nn.functional as F
from torch import Tensor

_NGRAM_SIZES = (3, 4)
_FEWEST_WORDS = 4  # that an n-gram must occur in


class SpellingAdam(torch.optim.Adam):
    """Trains the embedding as if each row had the vectors of its word's character n-grams added to it.

    That sum is linear, so each step of those vectors can go straight into the embedding. The network
    therefore has no more weights, and costs no more to run.
    """

    def __init__(self, embedding: Tensor, vocabulary: Sequence[str], rate: float, betas: tuple[float, float]) -> None:
        ngrams_of_word = _shared_ngrams(vocabulary)
        words_of_ngram: list[list[int]] = [[] for _ in set().union(*ngrams_of_word)]
        for word, ngrams in enumerate(ngrams_of_word):
            for ngram in ngrams:
                words_of_ngram[ngram].append(word)
        self._embedding, device = embedding, embedding.device
        self._by_word, self._by_ngram = _Sums(ngrams_of_word, device), _Sums(words_of_ngram, device)
        # So that a long word moves no further than a short one.
        self._shares = torch.tensor([[max(1, len(ngrams)) ** -0.5] for ngrams in ngrams_of_word], device=device)
        self._ngram_steps = embedding.new_zeros(len(words_of_ngram), embedding.shape[1])
        super().__init__([self._ngram_steps], rate, betas, fused=True)

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]  # no closure
        assert self._embedding.grad is not None
        self._ngram_steps.zero_().grad = self._by_ngram.of(self._embedding.grad * self._shares)
        super().step()
        self._embedding.addcmul_(self._by_word.of(self._ngram_steps), self._shares)
        self._ngram_steps.grad = None


class _Sums:
    """Adds up each of some groups of a matrix's rows."""

    def __init__(self, groups: list[list[int]], device: torch.device) -> None:
        self._rows = torch.tensor([row for group in groups for row in group], dtype=torch.long, device=device)
        self._bounds = torch.tensor([0, *accumulate(map(len, groups))], device=device)

    def of(self, matrix: Tensor) -> Tensor:
        return F.embedding_bag(self._rows, matrix, self._bounds, mode="sum", include_last_offset=True)


def _shared_ngrams(vocabulary: Sequence[str]) -> list[list[int]]:
    """For each word, the numbers of its n-grams. A space marks each end of the word."""
    spellings = [
        sorted({f" {word} "[start : start + size] for size in _NGRAM_SIZES for start in range(len(word) + 3 - size)})
        for word in vocabulary
    ]
    counts = Counter(ngram for ngrams in spellings for ngram in ngrams)
    numbers = {ngram: number for number, ngram in enumerate(n for n in counts if counts[n] >= _FEWEST_WORDS)}
    return [[numbers[ngram] for ngram in ngrams if ngram in numbers] for ngrams in spellings]
