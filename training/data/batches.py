"""Batches as a pure function of the step, so that a resumed run sees what an unbroken one would."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

IGNORED = -100  # a target that pads and is not scored; the default of torch's cross-entropy


@dataclass(frozen=True)
class Batch:
    inputs: Tensor  # [time, batch], like the next two
    targets: Tensor
    word_ends: Tensor | None = None  # 1 where a word ends at the input, 0 inside one, IGNORED elsewhere
    continues: bool = False  # each column goes on from the batch before, so the state is carried

    def map(self, change: Callable[[Tensor], Tensor]) -> "Batch":
        word_ends = None if self.word_ends is None else change(self.word_ends)
        return Batch(change(self.inputs), change(self.targets), word_ends, self.continues)


class Batches(Protocol):
    @property
    def steps_per_epoch(self) -> int: ...

    def at(self, step: int) -> Batch: ...


def prefetched(batches: Batches, steps: Iterator[int]) -> Generator[Batch, None, None]:
    """The batches at `steps`, which are endless. A thread makes each while the one before is in use."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(batches.at, next(steps))
        for step in steps:
            ready, coming = coming, thread.submit(batches.at, step)
            yield ready.result()


@dataclass(frozen=True)
class Streams:
    """One long text cut into `batch` columns that are read side by side, `length` tokens a step."""

    tokens: Tensor
    batch: int
    length: int
    shift_seed: int | None = None

    @property
    def steps_per_epoch(self) -> int:
        return (len(self.tokens) // self.batch - 1) // self.length

    def at(self, step: int) -> Batch:
        epoch, index = divmod(step, self.steps_per_epoch)
        start = index * self.length
        if self.shift_seed is not None:
            start += int(np.random.default_rng([self.shift_seed, epoch]).integers(len(self.tokens)))
        columns = torch.arange(self.batch) * (len(self.tokens) // self.batch)
        window = self.tokens[(start + columns + torch.arange(self.length + 1)[:, None]) % len(self.tokens)]
        return Batch(window[:-1], window[1:], continues=index > 0)


def every_token(tokens: Tensor, opening: int, *, length: int, columns: int = 1) -> Iterator[Batch]:
    """Batches in which each token is a target exactly once, the first one after `opening`."""
    padding = (0, -len(tokens) % columns)
    inputs = torch.nn.functional.pad(torch.cat((torch.tensor([opening]), tokens[:-1])), padding)
    targets = torch.nn.functional.pad(tokens, padding, value=IGNORED)
    pieces = (torch.split(tensor.view(columns, -1).t().contiguous(), length) for tensor in (inputs, targets))
    for index, (piece, target) in enumerate(zip(*pieces, strict=True)):
        yield Batch(piece, target, continues=index > 0)
