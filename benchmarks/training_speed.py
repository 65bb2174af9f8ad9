"""Tokens per second of the trainer's step and of a plain fp32 `nn.LSTM` loop, at one model and batch."""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from training.command import positive
from training.data.batches import Batch, Batches
from training.data.treebank import Splits
from training.models.network import NO_DROPOUT, Block, PlainConfig, ResidualConfig, ResidualLSTM
from training.ptb import build_task
from training.ptb_recipes import RECIPES
from training.trainer.hardware import Hardware, open_hardware
from training.trainer.optimisation import Optimisation
from training.trainer.recipe import Recipe

Step = Callable[[Batch], Tensor]

_ROUNDS = 5
_WARM_UP_STEPS = 3


class _PlainStack(nn.Module):
    def __init__(self, config: PlainConfig, dropout: float) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Embedding(config.vocabulary_size, config.width), nn.Dropout(dropout))
        self.lstm = nn.LSTM(config.width, config.width, config.layers, dropout=dropout)
        self.softmax = nn.Sequential(nn.Dropout(dropout), nn.Linear(config.width, config.vocabulary_size))

    def forward(self, tokens: Tensor) -> Tensor:
        logits: Tensor = self.softmax(self.lstm(self.embed(tokens))[0])
        return logits


class _PlainResidual(nn.Module):
    """The residual network's layers, without the trainer's kernels or its dropout."""

    def __init__(self, config: ResidualConfig) -> None:
        super().__init__()
        self.layers = ResidualLSTM(config)
        self.layers.initialise(torch.ones(config.vocabulary_size))

    def forward(self, tokens: Tensor) -> Tensor:
        x = self.layers.norm_in(self.layers.embed(tokens))
        for block in self.layers.blocks:
            assert isinstance(block, Block)
            x = block.mix(x, block.lstm(block.norm1(x))[0], NO_DROPOUT)
        return self.layers.logits(self.layers.norm_out(x))


def plain_step(recipe: Recipe, device: torch.device) -> Step:
    """The loop as a tutorial would write it, with torch's defaults: SGD for the stack, AdamW for the other."""
    model: nn.Module
    optimiser: torch.optim.Optimizer
    if isinstance(recipe.config, PlainConfig):
        model = _PlainStack(recipe.config, recipe.dropout.hidden).to(device)
        optimiser = torch.optim.SGD(model.parameters(), lr=1.0)
    else:
        model = _PlainResidual(recipe.config).to(device)
        optimiser = torch.optim.AdamW(model.parameters())

    def step(batch: Batch) -> Tensor:
        loss = F.cross_entropy(model(batch.inputs.to(device)).flatten(0, 1), batch.targets.to(device).flatten())
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), recipe.optimiser.clip)
        optimiser.step()
        return loss

    return step


def warm_up(step: Step, batches: Batches) -> None:
    for index in range(_WARM_UP_STEPS):
        step(batches.at(index)).item()


def tokens_per_second(step: Step, batches: Batches, seconds: float, hardware: Hardware) -> float:
    # For one thread of a CPU the two clocks agree, but CPU time leaves out what other programs take.
    clock = time.process_time if torch.get_num_threads() == 1 and not hardware.on_gpu else time.perf_counter
    started, steps, tokens = clock(), 0, 0
    while not steps or clock() - started < seconds:
        loss = step(batch := batches.at(steps))
        steps, tokens = steps + 1, tokens + batch.targets.numel()
    loss.item()  # waits for a GPU to finish
    return tokens / (clock() - started)


def compare(recipe: Recipe, seconds: float, hardware: Hardware) -> tuple[float, float]:
    """The plain loop's speed and the trainer's, on words whose frequencies follow Zipf's law as real ones do."""
    torch.manual_seed(1)
    size = recipe.config.vocabulary_size
    words = (1 / torch.arange(1.0, size + 1)).multinomial(100_000, replacement=True).numpy().astype(np.int64)
    task = build_task(recipe, Splits([f"word{number}" for number in range(size)], words, words, words, Path()), seed=1)
    optimisation = Optimisation(task, hardware)
    steps: list[Step] = [plain_step(recipe, hardware.device), lambda batch: optimisation.step(batch, 1.0, progress=0.0)]
    for step in steps:
        warm_up(step, task.batches)
    # The two take turns, so that a busy moment on the machine cannot favour one.
    rounds = [
        [tokens_per_second(step, task.batches, seconds / _ROUNDS, hardware) for step in steps] for _ in range(_ROUNDS)
    ]
    plain, trainer = map(statistics.median, zip(*rounds, strict=True))
    return plain, trainer


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.training_speed", description=__doc__)
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=["tutorial", "small", "medium", "fast"])
    parser.add_argument("--seconds", type=positive(float), default=5.0, help="for each loop of each recipe")
    arguments = parser.parse_args()
    with open_hardware() as hardware:
        print("{device}, {threads} threads, torch {torch}, trainer in {precision}".format(**hardware.describe()))
        print(f"{'recipe':<10}{'plain':>10}{'trainer':>10}{'ratio':>8}")
        for name in arguments.recipes:
            plain, trainer = compare(RECIPES[name], arguments.seconds, hardware)
            print(f"{name:<10}{plain:>10,.0f}{trainer:>10,.0f}{trainer / plain:>8.2f}")


if __name__ == "__main__":
    main()
