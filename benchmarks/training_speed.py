"""Tokens per second of the trainer's step and of a plain fp32 `nn.LSTM` loop, at one model and batch."""

import argparse
import statistics
import time
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import nn

from training.command import positive
from training.data.batches import Batch, Streams
from training.models.network import PlainConfig
from training.ptb_recipes import RECIPES
from training.trainer.hardware import Hardware, open_hardware
from training.trainer.optimisation import Optimisation
from training.trainer.recipe import Recipe

Step = Callable[[Batch], float]

_ROUNDS = 5
_WARM_UP_STEPS = 5


def plain_step(recipe: Recipe, device: torch.device) -> Step:
    """The loop as a tutorial would write it, with torch's defaults."""
    config, rate = recipe.config, recipe.dropout.hidden
    assert isinstance(config, PlainConfig)
    embed = nn.Embedding(config.vocabulary_size, config.width)
    lstm = nn.LSTM(config.width, config.width, config.layers, dropout=rate)
    softmax = nn.Linear(config.width, config.vocabulary_size)
    model = nn.ModuleList([embed, lstm, softmax]).to(device)
    optimiser = torch.optim.SGD(model.parameters(), lr=1.0)
    state = None

    def step(batch: Batch) -> float:
        nonlocal state
        features, (h, c) = lstm(F.dropout(embed(batch.inputs.to(device)), rate), state)
        state = h.detach(), c.detach()
        logits = softmax(F.dropout(features, rate)).flatten(0, 1)
        loss = F.cross_entropy(logits, batch.targets.to(device).flatten())
        optimiser.zero_grad()
        torch.autograd.backward(loss * recipe.length)
        nn.utils.clip_grad_norm_(model.parameters(), recipe.optimiser.clip)
        optimiser.step()
        return loss.item()

    return step


def trainer_step(recipe: Recipe, hardware: Hardware) -> Step:
    optimisation = Optimisation(recipe.new_network(torch.ones(recipe.config.vocabulary_size)), recipe, hardware)
    return lambda batch: optimisation.step(batch, rate_factor=1.0, progress=0.0)


def tokens_per_second(step: Step, batches: Streams, seconds: float) -> float:
    started, steps = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < seconds:
        step(batches.at(steps))
        steps += 1
    return steps * batches.batch * batches.length / elapsed


def main() -> None:
    plain_recipes = [name for name, recipe in RECIPES.items() if isinstance(recipe.config, PlainConfig)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.training_speed", description=__doc__)
    parser.add_argument("--recipes", nargs="+", choices=plain_recipes, default=plain_recipes)
    parser.add_argument("--seconds", type=positive(float), default=7.5, help="for each loop of each recipe")
    arguments = parser.parse_args()
    with open_hardware() as hardware:
        print("{device}, {threads} threads, torch {torch}, trainer in {precision}".format(**hardware.describe()))
        print(f"{'recipe':<10}{'plain':>10}{'trainer':>10}{'ratio':>8}")
        for name in arguments.recipes:
            recipe = RECIPES[name]
            torch.manual_seed(1)
            # Word frequencies follow Zipf's law, as in real text.
            frequencies = 1 / torch.arange(1.0, recipe.config.vocabulary_size + 1)
            batches = Streams(frequencies.multinomial(100_000, replacement=True), recipe.batch, recipe.length)
            steps = plain_step(recipe, hardware.device), trainer_step(recipe, hardware)
            for index in range(_WARM_UP_STEPS):
                for step in steps:
                    step(batches.at(index))
            # The two take turns, so that a busy moment on the machine cannot favour one.
            rounds = [
                [tokens_per_second(step, batches, arguments.seconds / _ROUNDS) for step in steps]
                for _ in range(_ROUNDS)
            ]
            plain, trainer = map(statistics.median, zip(*rounds, strict=True))
            print(f"{name:<10}{plain:>10,.0f}{trainer:>10,.0f}{trainer / plain:>8.2f}")


if __name__ == "__main__":
    main()
