"""Sentence probabilities in batches. Sentences that start alike share their steps."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from imelm.lm.model import Model
from imelm.lm.state_cache import Prefix
from imelm.lm.tokens import FIRST_HAN, LATIN, NUMBER, RARE, UNKNOWN, Tokens, code_points
from imelm.pinyin.lexicon import Lexicon

_BATCH = 128  # rows; more leave the cache and gain nothing
_LEAST_BATCH = 4  # fewer rows are not worth a thread
# What a character pays when the model sees only its class, or nothing at all. It is more than a character
# of an ordinary sentence costs, so that noise cannot hide in a class.
_BYTE_COST = math.log(256)
_RARE_COST = math.log(20_000)  # about this many Han characters are outside the vocabulary
_LATIN_WORD = re.compile("[A-Za-z]{2,}")


def character_log_probs(
    model: Model, lexicon: Lexicon, texts: Sequence[str], start: Prefix
) -> Iterator[list[tuple[int, NDArray[np.float64]]]]:
    """The terms of the chain rule, one for each character. In batches of texts, each with its index."""
    order = sorted(range(len(texts)), key=texts.__getitem__)
    cores = os.cpu_count() or 1
    size = min(_BATCH, max(_LEAST_BATCH, math.ceil(len(texts) / cores)))
    batches = [order[first : first + size] for first in range(0, len(order), size)]

    def score(batch: list[int]) -> list[tuple[int, NDArray[np.float64]]]:
        return list(zip(batch, _by_character(model, lexicon, [texts[i] for i in batch], start), strict=True))

    with ThreadPoolExecutor(cores) as pool:
        yield from pool.map(score, batches)


def _by_character(model: Model, lexicon: Lexicon, texts: list[str], start: Prefix) -> list[NDArray[np.float64]]:
    aligned = [model.vocabulary.align(text, after=start.token) for text in texts]
    token_terms = _token_log_probs(model, [tokens for tokens, _ in aligned], start)
    result = []
    for text, (_, offsets), terms in zip(texts, aligned, token_terms, strict=True):
        row = -_spelling_costs(model, lexicon, text, offsets)
        row[offsets] += terms[: len(offsets)]
        result.append(row)
    return result


def _token_log_probs(model: Model, sequences: list[Tokens], start: Prefix) -> NDArray[np.float32]:
    """[sequence, position]. Sequences share a row of the batch for as long as they agree."""
    lengths = np.array([len(sequence) for sequence in sequences])
    tokens = np.zeros((len(sequences), lengths.max()), np.intp)
    for row, sequence in zip(tokens, sequences, strict=True):
        row[: len(sequence)] = sequence
    terms = np.zeros(tokens.shape, np.float32)
    log_probs, states, live = start.log_probs[None], start.state[None], np.flatnonzero(lengths)
    rows = np.zeros(len(live), np.intp)  # of the last step, for each live sequence
    for position in range(tokens.shape[1]):
        terms[live, position] = log_probs[rows, tokens[live, position]]
        going_on = lengths[live] > position + 1
        live, rows = live[going_on], rows[going_on]
        if len(live):
            distinct, rows = np.unique(rows << 16 | tokens[live, position], return_inverse=True)
            log_probs, _, states = model.step(distinct & 0xFFFF, states[distinct >> 16])
    return terms


def _spelling_costs(model: Model, lexicon: Lexicon, text: str, offsets: NDArray[np.intp]) -> NDArray[np.float64]:
    """For each character, the cost of what its token does not say."""
    ids = model.vocabulary.classify(code_points(text))
    costs = np.zeros(len(text))
    if len(offsets) == len(text) and ids.min() >= FIRST_HAN:
        return costs
    costs += _BYTE_COST
    costs[offsets] = 0
    costs[(ids == LATIN) | (ids == NUMBER)] = _BYTE_COST
    costs[(ids == RARE) | (ids == UNKNOWN)] = _RARE_COST
    for word in _LATIN_WORD.finditer(text):
        if known := lexicon.latin_word(word[0].lower()):
            costs[word.start() : word.end()] = min(_BYTE_COST, -known[1] / len(word[0]))
    return costs
