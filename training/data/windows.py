"""Random windows of Chinese text that start where a typist might: at a clause, or at a word."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from imelm.lm.tokens import FIRST_HAN, START, TURN, Tokens
from training.data.batches import IGNORED, Batch
from training.data.corpus import TOKEN_ID, WORD_START

_TRIES = 32  # random places tried for each start; about one in ten opens a clause


@dataclass(frozen=True)
class Windows:
    """Starts are found by trial, because a list of them would be larger than the text."""

    tokens: Tokens  # as in `Corpus`
    model_ids: NDArray[np.int64]
    batch: int
    length: int
    seed: int

    @property
    def steps_per_epoch(self) -> int:
        return max(1, len(self.tokens) // (self.batch * self.length))

    def at(self, step: int) -> Batch:
        random = np.random.default_rng([self.seed, step])
        at_clause = random.random((self.batch, 1)) < 0.5
        places = random.integers(len(self.tokens) - self.length, size=(self.batch, _TRIES))
        before, first = self.tokens[places] & TOKEN_ID, self.tokens[places + 1]
        opens_word = (first >= WORD_START + FIRST_HAN).astype(np.int8)
        after_break = (before == START) | ((before >= TURN) & (before < FIRST_HAN))
        # A clause where one is wanted and was found, else a word, else anywhere.
        starts = places[np.arange(self.batch), (opens_word * (1 + (after_break & at_clause))).argmax(1)]

        window = self.tokens[starts + np.arange(self.length + 1)[:, None]]  # [length + 1, batch]
        ids = window & TOKEN_ID
        ids[0] = START
        word_ends = np.where(ids[:-1] >= FIRST_HAN, window[1:] >= WORD_START, IGNORED)
        tokens = torch.from_numpy(self.model_ids[ids])
        return Batch(tokens[:-1], tokens[1:], torch.from_numpy(word_ends))
