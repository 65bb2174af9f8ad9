"""`python -m training.ptb`: fit a word-level language model and report its perplexity."""

import argparse
import json
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from imelm.errors import InputError
from training.command import add_run_options, execute, with_options
from training.data.batches import Batch, Streams, every_token
from training.data.treebank import END_ID, Splits, Words, download, load_splits
from training.models.network import Network
from training.models.ngram import NGrams
from training.ptb_recipes import RECIPES
from training.trainer.evaluation import DynamicEvaluation, perplexity
from training.trainer.hardware import Hardware
from training.trainer.loop import train
from training.trainer.recipe import Recipe
from training.trainer.run import RunRequest
from training.trainer.task import Task

_COUNTED = {
    "unigram": (1, NGrams.maximum_likelihood),
    "bigram": (2, NGrams.maximum_likelihood),
    "trigram": (3, NGrams.maximum_likelihood),
    "kn5": (5, NGrams.kneser_ney),
}
_CURVE_COLUMNS = 16  # the curve reads valid in parallel pieces; the reported figure reads it in one
_STATIC_SEGMENT = 512  # tokens scored at once
_DYNAMIC_SEGMENT = 20  # tokens between updates; 5 scored no better on valid, and is slower
_DYNAMIC_RATES = (0.001, 0.002, 0.003, 0.005, 0.008)
_DYNAMIC_TUNING_TOKENS = 6_000  # of valid, to choose the rate on
_DYNAMIC_CALIBRATION_STEPS = 100


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m training.ptb",
        description="Fit a word-level language model and report its perplexity.",
    )
    parser.add_argument("--recipe", choices=[*_COUNTED, *RECIPES], default="tutorial", help="default: %(default)s")
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="train, valid and test text files (default: download Penn Treebank)",
    )
    parser.add_argument("--dynamic", action="store_true", help="also report dynamic evaluation")
    add_run_options(parser)
    return execute(parser, _run, argv)


def _run(arguments: argparse.Namespace, hardware: Hardware) -> dict[str, Any] | None:
    counted = arguments.recipe in _COUNTED
    for option in ("dynamic", "epochs", "minutes", "batch", "out"):
        if counted and getattr(arguments, option):
            raise InputError(f"--{option} is for the LSTM recipes; {arguments.recipe} only counts")
    with hardware.failing_together():
        splits = load_splits(arguments.data, arguments.encoding) if arguments.data else load_splits(download())
    result = _count(arguments.recipe, splits) if counted else _fit(arguments, splits, hardware)
    if not result or not hardware.leads:
        return None
    for key in ("valid_perplexity", "test_perplexity", "dynamic_valid_perplexity", "dynamic_test_perplexity"):
        if key in result:
            print(f"{key.replace('_', ' ')} {result[key]:.2f}")
    return result


def _count(name: str, splits: Splits) -> dict[str, Any]:
    started = time.perf_counter()
    order, estimate = _COUNTED[name]
    counts = NGrams(splits.train, len(splits.vocabulary), order, END_ID)
    valid, test = (float(np.exp(-np.log(estimate(counts, split)).mean())) for split in (splits.valid, splits.test))
    return {
        "name": name,
        "valid_perplexity": valid,
        "test_perplexity": test,
        "seconds": time.perf_counter() - started,
    }


def build_task(recipe: Recipe, splits: Splits, seed: int) -> Task:
    recipe = recipe.for_vocabulary(len(splits.vocabulary))
    tokens = torch.from_numpy(splits.train)
    batches = Streams(tokens, recipe.batch, recipe.length, seed if recipe.shifts_text else None)
    if batches.steps_per_epoch < 1:
        raise InputError(
            f"{splits.train_file} has too little text: {len(tokens):,} tokens, and one batch takes "
            f"{recipe.batch * (recipe.length + 1):,}; add text, or lower --batch"
        )
    valid = list(every_token(torch.from_numpy(splits.valid), END_ID, columns=_CURVE_COLUMNS, length=32))
    counts = tokens.bincount(minlength=len(splits.vocabulary))
    return Task(recipe, splits.vocabulary, counts, lambda: recipe.new_network(counts), batches, valid, seed)


def _fit(arguments: argparse.Namespace, splits: Splits, hardware: Hardware) -> dict[str, Any] | None:
    with hardware.failing_together():
        task = build_task(with_options(RECIPES[arguments.recipe], arguments), splits, arguments.seed)
    inputs = {"seed": task.seed, "text": splits.fingerprint()}
    with RunRequest(arguments.recipe, task.recipe, inputs, arguments.out, arguments.restart).open(hardware) as run:
        if not (trained := train(task, run, hardware)):
            return None
        checkpoint, summary = trained
        network = checkpoint.network().to(hardware.device)
        result: dict[str, Any]
        if run.result.exists():
            result = json.loads(run.result.read_bytes())
        else:
            run.say("Scoring valid and test, token by token.")
            valid, test = (perplexity(network, _read(split, _STATIC_SEGMENT)) for split in (splits.valid, splits.test))
            result = {
                "name": arguments.recipe,
                "corpus": "Words",
                "valid_perplexity": valid,
                "test_perplexity": test,
            }
            result |= summary
        run.report(result)
        if arguments.dynamic and "dynamic_rate" not in result:
            run.say("Dynamic evaluation: choosing a rate on valid, then scoring valid and test.")
            result |= _evaluate_dynamically(network, task, splits)
            run.report(result)
    return result


def _read(words: Words, segment: int) -> Iterable[Batch]:
    """A split as one stream. With a progress bar, since a large model takes minutes over it on a CPU."""
    segments = list(every_token(torch.from_numpy(words), END_ID, length=segment))
    return tqdm(segments, "Scoring", unit="token", unit_scale=segment, disable=None, leave=False)


def _evaluate_dynamically(network: Network, task: Task, splits: Splits) -> dict[str, float]:
    started = time.process_time()
    steps = range(min(_DYNAMIC_CALIBRATION_STEPS, task.batches.steps_per_epoch))
    evaluation = DynamicEvaluation.calibrate(network, map(task.batches.at, steps))

    def score(words: Words, rate: float) -> float:
        return evaluation.perplexity(_read(words, _DYNAMIC_SEGMENT), rate)

    rate = min(_DYNAMIC_RATES, key=lambda rate: score(splits.valid[:_DYNAMIC_TUNING_TOKENS], rate))
    return {
        "dynamic_rate": rate,
        "dynamic_valid_perplexity": score(splits.valid, rate),
        "dynamic_test_perplexity": score(splits.test, rate),
        "dynamic_cpu_seconds": time.process_time() - started,
    }


if __name__ == "__main__":
    sys.exit(main())
