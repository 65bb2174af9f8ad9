"""Count-based baselines. Each gives the probability of every token of a text, given those before it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

FLOOR = 1e-6  # what maximum likelihood gives to an event that it never saw
_UNSEEN = -1


@dataclass(frozen=True)
class _Order:
    """The distinct n-grams of one length. An n-gram's id is its place in `keys`."""

    keys: Integers  # sorted; the id of the first n - 1 words, times the vocabulary size, plus the last word
    counts: Integers
    suffixes: Integers  # the id of the last n - 1 words


class NGrams:
    """Counts over one stream of tokens, so a history runs through line ends as an LSTM's state does."""

    def __init__(self, tokens: Integers, vocabulary_size: int, order: int, opening: int) -> None:
        self._size, self._opening = vocabulary_size, opening
        self._orders: list[_Order] = []
        stream = np.append(opening, tokens)
        shorter = np.zeros(len(stream) + 1, np.int64)  # ids of the (n - 1)-grams, by where they start
        for n in range(1, order + 1):
            keys, first, ids, counts = np.unique(
                shorter[:-1] * vocabulary_size + stream[n - 1 :],
                return_index=True,
                return_inverse=True,
                return_counts=True,
            )
            if n == 1:
                counts[ids[0]] -= 1  # the opening is context, not an event
            self._orders.append(_Order(keys, counts, shorter[1:][first]))
            shorter = ids

    def maximum_likelihood(self, tokens: Integers) -> Floats:
        """Not normalised: the floor is added to a distribution that already sums to 1."""
        probabilities = np.empty(len(tokens))
        for n, (order, histories, grams) in enumerate(self._look_up(tokens)):
            totals = _take(np.bincount(order.keys // self._size, order.counts), histories)
            counts = _take(order.counts.astype(float), grams)
            # The first few tokens have too short a history for this order, and keep the one below.
            usable = slice(max(0, n - 1), None)
            probabilities[usable] = np.where(counts > 0, counts / np.maximum(totals, 1), FLOOR)[usable]
        return probabilities

    def kneser_ney(self, tokens: Integers) -> Floats:
        """Interpolated, with the three discounts an order of Chen and Goodman (1998)."""
        probabilities = np.full(len(tokens), 1 / self._size)
        for n, (order, histories, grams) in enumerate(self._look_up(tokens), 1):
            counts = order.counts
            if n < len(self._orders):  # below the top, an n-gram counts the distinct words that precede it
                counts = np.bincount(self._orders[n].suffixes, minlength=len(counts))
            discounts = _discounts(counts)[np.minimum(counts, 3)]
            totals = _take(np.bincount(order.keys // self._size, counts), histories)
            spare = _take(np.bincount(order.keys // self._size, discounts), histories)
            mixed = (_take(counts - discounts, grams) + spare * probabilities) / np.maximum(totals, 1)
            probabilities = np.where(totals > 0, mixed, probabilities)
        return probabilities

    def _look_up(self, tokens: Integers) -> Iterator[tuple[_Order, Integers, Integers]]:
        """For each order, the ids of each token's history and of the n-gram that the token ends."""
        stream = np.append(self._opening, tokens)
        histories = np.zeros(len(stream), np.int64)
        for order in self._orders:
            keys = histories * self._size + stream  # negative after an unseen history, so never found
            places = np.searchsorted(order.keys, keys)
            grams = np.where(np.append(order.keys, np.iinfo(np.int64).max)[places] == keys, places, _UNSEEN)
            yield order, histories[1:], grams[1:]
            histories = np.append(_UNSEEN, grams[:-1])


def _take(values: NDArray[np.generic], ids: Integers) -> Floats:
    """`values[ids]`, with 0 for an id that has no entry."""
    return np.append(values, 0).astype(np.float64)[np.minimum(ids, len(values))]


def _discounts(counts: Integers) -> Floats:
    """What is taken from a count of 0, 1, 2, and 3 or more."""
    sizes = np.arange(1, 4)
    frequencies = np.bincount(counts, minlength=5)[1:5]
    if frequencies.all():
        ratio = frequencies[0] / (frequencies[0] + 2 * frequencies[1])
        estimates = sizes - (sizes + 1) * ratio * frequencies[1:] / frequencies[:-1]
        if (estimates > 0).all():
            return np.append(0.0, estimates)
    return np.append(0.0, sizes / 2)  # too little text to estimate them from
