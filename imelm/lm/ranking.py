"""Sentence probabilities in batches. Sentences that start alike share their steps."""

import math
import re
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from imelm.lm.model import Floats, Model
from imelm.lm.parallel import result_of, usable_cores
from imelm.lm.tokens import CLASSES, FIRST_HAN, LATIN, NUMBER, PUNCTUATION, RARE, START, TURN, UNKNOWN, code_points
from imelm.pinyin.lexicon import Lexicon

_BATCH = 128  # rows; more leave the cache and gain nothing
_LEAST_BATCH = 4  # fewer rows are not worth a thread
_LEAST_CALL = 32  # tokens; a smaller batch reads several positions in each call of the model
# What a character pays when the model sees only its class, or nothing at all. It is more than a character
# of an ordinary sentence costs, so that noise cannot hide in a class.
_BYTE_COST = math.log(256)
_RARE_COST = math.log(20_000)  # about this many Han characters are outside the vocabulary
_LOOP = re.compile(r"(.{1,32}?)\1{2,}", re.DOTALL)
_LATIN_WORD = re.compile("[A-Za-z]{2,}")


def _marks(marks: str) -> list[int]:
    return [len(CLASSES) + PUNCTUATION.index(mark) for mark in marks]


_FINAL = [TURN, *_marks("。？！…~")]  # a text that ends in one of these has stopped
_STOPS = [*_FINAL, START, *_marks("，；：”）")]  # any other stops where one of these could follow


class Context(NamedTuple):
    """The model after the text that all the sentences follow."""

    token: int
    log_probs: Floats
    state: Floats


class Terms(NamedTuple):
    characters: NDArray[np.float64]  # the terms of the chain rule, one for each character
    stop: float  # the log-probability that the text stops there
    length: int  # in tokens, less the third and later rounds of a loop, which the model expects to go on


def read_context(model: Model, text: str, most_tokens: int) -> Context:
    tokens = [START, *model.vocabulary.encode(text)[-most_tokens:].tolist()]
    log_probs, _, states = model.feed(tokens, model.zero_state)
    return Context(tokens[-1], log_probs[0], states[-1])


def score_texts(
    model: Model, lexicon: Lexicon, texts: Sequence[str], context: Context
) -> Generator[list[tuple[int, Terms]], None, None]:
    """In batches of texts, each with its index. Closing the iterator stops the work at once."""
    order = sorted(range(len(texts)), key=texts.__getitem__)
    size = min(_BATCH, max(_LEAST_BATCH, math.ceil(len(texts) / usable_cores())))
    batches = [order[first : first + size] for first in range(0, len(order), size)]
    pool, cancelled = ThreadPoolExecutor(usable_cores()), Event()
    try:
        jobs = deque(pool.submit(_terms, model, lexicon, [texts[i] for i in b], context, cancelled) for b in batches)
        for batch in batches:
            yield list(zip(batch, result_of(jobs.popleft()), strict=True))
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


def _terms(model: Model, lexicon: Lexicon, texts: list[str], context: Context, cancelled: Event) -> list[Terms]:
    aligned = [model.vocabulary.align(text, after=context.token) for text in texts]
    sequences = [tokens.tolist() for tokens, _ in aligned]
    log_probs, stops = _token_log_probs(model, sequences, context, cancelled)
    result = []
    for row, (text, sequence, (_, offsets)) in enumerate(zip(texts, sequences, aligned, strict=True)):
        characters = -_spelling_costs(model, lexicon, text, offsets)
        characters[offsets] += log_probs[row, : len(sequence)]
        stop = 0 if sequence and sequence[-1] in _FINAL else stops.item(row, len(sequence))
        result.append(Terms(characters, stop, len(_LOOP.sub(r"\1\1", "".join(map(chr, sequence))))))
    return result


def _token_log_probs(
    model: Model, sequences: list[list[int]], context: Context, cancelled: Event
) -> tuple[Floats, Floats]:
    """[sequence, position]: the log-probability of the token there, and that of stopping in its place.

    Sequences share a row of the batch for as long as they agree.
    """
    lengths = np.array([len(sequence) for sequence in sequences])
    tokens = np.zeros((len(sequences), lengths.max() + 1), np.intp)
    for row, sequence in zip(tokens, sequences, strict=True):
        row[: len(sequence)] = sequence
    terms, stops = np.zeros((2, *tokens.shape), np.float32)
    terms[:, 0], stops[:, 0] = context.log_probs[tokens[:, 0]], _stopping(context.log_probs)
    states, rows = context.state[None], np.zeros(len(sequences), np.intp)  # each sequence's row of the states
    read = 0
    while len(live := np.flatnonzero(lengths > read)):
        if cancelled.is_set():
            raise CancelledError
        span = min(math.ceil(_LEAST_CALL / len(live)), lengths.max() - read)
        wanted = np.column_stack((rows[live], tokens[live, read : read + span]))
        distinct, rows[live] = np.unique(wanted, axis=0, return_inverse=True)
        log_probs, _, every_state = model.run(distinct[:, 1:].T, states[distinct[:, 0]])  # [time, row, ...]
        following = slice(read + 1, read + 1 + span)
        terms[live, following] = log_probs[np.arange(span), rows[live, None], tokens[live, following]]
        stops[live, following] = _stopping(log_probs).T[rows[live]]
        states, read = every_state[-1], read + span
    return terms, stops


def _stopping(log_probs: Floats) -> Floats:
    stopping: Floats = np.logaddexp.reduce(log_probs[..., _STOPS], axis=-1)
    return stopping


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
