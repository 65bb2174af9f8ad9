"""What the two training commands share: their common options, and how they end."""

import argparse
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import torch

from imelm.errors import ImelmError, InputError
from training.trainer.hardware import Hardware, SharedError, open_hardware
from training.trainer.recipe import Budget, Recipe
from training.trainer.run import write_json

Number = TypeVar("Number", int, float)
Job = Callable[[argparse.Namespace, Hardware], Mapping[str, Any] | None]


def positive(kind: type[Number]) -> Callable[[str], Number]:
    def positive_number(text: str) -> Number:
        if not 0 < kind(text) < math.inf:
            raise ValueError(text)
        return kind(text)

    return positive_number


def add_run_options(parser: argparse.ArgumentParser) -> None:
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--epochs", type=positive(float), help="train for this many passes over the text")
    budget.add_argument("--minutes", type=positive(float), help="train for this long")
    parser.add_argument("--batch", type=positive(int), help="sequences a step, over all processes")
    parser.add_argument("--seed", type=positive(int), default=1, help="default: %(default)s")
    parser.add_argument("--encoding", help="of the text files (default: UTF-8, UTF-16 or GBK, whichever each is)")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the run's folder (default: one under runs/)")
    parser.add_argument("--restart", action="store_true", help="discard the run in that folder and train anew")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the result to this file")
    parser.add_argument("--cpu", action="store_true", help="use the CPU even if there is a GPU")
    parser.add_argument("--fp32", action="store_true", help="no mixed precision")


def with_options(recipe: Recipe, arguments: argparse.Namespace) -> Recipe:
    budget = recipe.budget
    if arguments.epochs:
        budget = Budget(arguments.epochs)
    elif arguments.minutes:
        budget = Budget(arguments.minutes, "minutes")
    return replace(recipe, budget=budget, batch=arguments.batch or recipe.batch)


def execute(parser: argparse.ArgumentParser, job: Job, argv: Sequence[str] | None) -> int:
    """Run `job`, and turn whatever the user can put right into one line and an exit status."""
    arguments = parser.parse_args(argv)
    # The hardware closes last. An exception still holds the model, and DDP can hang if it outlives its process group.
    with ExitStack() as held:
        try:
            if arguments.json:  # checked now, not after hours of training
                if arguments.json.is_dir():
                    raise InputError(f"--json takes a file, but {arguments.json} is a folder")
                arguments.json.parent.mkdir(parents=True, exist_ok=True)
            hardware = held.enter_context(open_hardware(force_cpu=arguments.cpu, force_fp32=arguments.fp32))
            result = job(arguments, hardware)
            if result and arguments.json:
                write_json(arguments.json, result)
        except KeyboardInterrupt as interruption:
            print(str(interruption) or "Interrupted.", file=sys.stderr)
            return 130
        except torch.OutOfMemoryError:
            print("error: the GPU is out of memory; try a smaller --batch", file=sys.stderr)
            return 1
        except SharedError as error:
            if hardware.leads:
                print(f"error: {error}", file=sys.stderr, flush=True)
            hardware.gather(None)  # torchrun ends every process once one has left
            return 1
        except (ImelmError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
    return 0
