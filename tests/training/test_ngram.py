from collections import Counter

import numpy as np
import pytest

from training.models.ngram import FLOOR, NGrams

SIZE = 40


def zipf_text(length, seed):
    """Words 0 to 37, so that two of the vocabulary are never seen."""
    return np.minimum(np.random.default_rng(seed).zipf(1.4, length) - 1, SIZE - 3)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_maximum_likelihood_is_a_ratio_of_counts(order):
    train, text = zipf_text(400, 0), np.append(zipf_text(200, 1), [38, 0, 39])
    stream = [0, *train]
    grams = Counter(tuple(stream[end - order : end]) for end in range(max(order, 2), len(stream) + 1))
    histories = Counter(gram[:-1] for gram in grams.elements())
    events = [tuple(text[end - order : end]) for end in range(order, len(text) + 1)]
    expected = [grams[event] / histories[event[:-1]] if grams[event] else FLOOR for event in events]
    assert NGrams(train, SIZE, order, 0).maximum_likelihood(text)[order - 1 :] == pytest.approx(expected)


@pytest.mark.parametrize("length", [2, 30, 5000])
@pytest.mark.parametrize("history", [[], [0, 0, 0, 0], [1, 0, 2, 0], [5, 9, 17, 3], [0, 0, 39, 0], [38]])
def test_kneser_ney_sums_to_one(length, history):
    counts = NGrams(zipf_text(length, 0), SIZE, 5, 0)
    probabilities = [counts.kneser_ney(np.array([*history, word]))[-1] for word in range(SIZE)]
    assert sum(probabilities) == pytest.approx(1)
    assert min(probabilities) > 0


def test_kneser_ney_backs_off_to_the_word_with_more_contexts():
    san, francisco, glasses, unseen = 1, 2, 3, 39
    train = np.array([san, francisco] * 20 + [4, glasses, 5, glasses, 6, glasses, 7, glasses])
    counts = NGrams(train, SIZE, 2, 0)
    common, versatile = (counts.kneser_ney(np.array([unseen, word]))[-1] for word in (francisco, glasses))
    assert versatile > common
