"""Text that the starting model writes itself, mixed into an adaptation so that it keeps what it knew."""

from functools import lru_cache

import torch
from torch import Tensor

from imelm.lm.tokens import FIRST_HAN, START
from training.data.batches import IGNORED, Batch
from training.data.windows import Windows
from training.models.network import ResidualLSTM
from training.trainer.hardware import Hardware

_SEQUENCES_AT_ONCE = 128  # sampling goes token by token, and is fast only in a wide batch


class Rehearsal:
    """Each batch of `windows`, with `extra` sampled sequences beside its own."""

    def __init__(self, windows: Windows, teacher: ResidualLSTM, extra: int, hardware: Hardware) -> None:
        self._windows, self._extra, self._hardware = windows, extra, hardware
        self._teacher = teacher.to(hardware.device).eval()
        self._steps_per_pool = -(-_SEQUENCES_AT_ONCE // extra)
        self._pool = lru_cache(maxsize=1)(self._sample)

    @property
    def steps_per_epoch(self) -> int:
        return self._windows.steps_per_epoch

    def at(self, step: int) -> Batch:
        number, index = divmod(step, self._steps_per_pool)
        own = self._windows.at(step)
        tokens, word_ends = (part.narrow(1, index * self._extra, self._extra) for part in self._pool(number))
        assert own.word_ends is not None
        pairs = (own.inputs, tokens[:-1]), (own.targets, tokens[1:]), (own.word_ends, word_ends)
        inputs, targets, word_ends = (torch.cat(pair, dim=1) for pair in pairs)
        return Batch(inputs, targets, word_ends)

    @torch.no_grad()
    def _sample(self, number: int) -> tuple[Tensor, Tensor]:
        """Tokens [length + 1, sequences] from `<s>` on, and word ends drawn with the teacher's odds."""
        teacher, device = self._teacher, self._hardware.device
        shape = (self._windows.length, 2, self._steps_per_pool * self._extra, 1)
        generator = torch.Generator().manual_seed(self._windows.seed * 1_000_003 + number)
        tokens, word_ends, state = [torch.full((shape[2],), START, device=device)], [], None
        with self._hardware.autocast():
            for token_draw, end_draw in torch.rand(shape, generator=generator).to(device):
                features, state = teacher(tokens[-1][None], state)
                ends = (end_draw < teacher.word_end(features[0]).sigmoid())[:, 0].long()
                word_ends.append(ends.where(tokens[-1] >= FIRST_HAN, IGNORED))
                cumulative = teacher.logits(features[0]).float().softmax(1).cumsum(1)
                tokens.append(torch.searchsorted(cumulative, token_draw * cumulative[:, -1:])[:, 0])
        return torch.stack(tokens).cpu(), torch.stack(word_ends).cpu()
