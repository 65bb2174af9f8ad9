"""`python -m training.chinese`: train the input method's model on Chinese text, or adapt one to it."""

import argparse
import hashlib
import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from imelm.assets import SHIPPED_MODEL
from imelm.errors import InputError, ModelError
from imelm.lm.tokens import Vocabulary
from training.command import add_run_options, execute, positive, with_options
from training.data.batches import Batch, Batches
from training.data.corpus import Corpus, ids_in, load_corpus
from training.data.windows import Windows
from training.export.onnx_file import export, restore
from training.models.checkpoint import Checkpoint, load_checkpoint
from training.models.network import ResidualConfig, ResidualLSTM
from training.trainer.evaluation import perplexity
from training.trainer.hardware import Hardware
from training.trainer.loop import train
from training.trainer.recipe import Budget, LinearDecay, MuonAdamW, Recipe
from training.trainer.rehearsal import Rehearsal
from training.trainer.run import RunRequest
from training.trainer.task import Task

FROM_SCRATCH = Recipe(
    ResidualConfig(vocabulary_size=7168),
    batch=1536,
    length=96,
    optimiser=MuonAdamW(muon_rate=0.012, adam_rate=0.003, weight_decay=0.06),
    schedule=LinearDecay(),
    budget=Budget(8),
    word_end_weight=0.3,
    validations=10,
)
# The model should learn the user's words and keep the rest of the language. A higher rate, or no
# rehearsal, costs far more on other text than it gains on theirs.
ADAPTATION = replace(
    FROM_SCRATCH,
    batch=16,
    optimiser=MuonAdamW(muon_rate=None, adam_rate=5e-5),
    schedule=LinearDecay(warm_up_steps=5),
    budget=Budget(2),
    rehearsal=0.25,
    validations=4,
)

_LARGEST_CPU_BATCH = 64  # a larger one is no faster there, and the full one would take some 20 GB
_SMALLEST_BATCH = 4  # leaves room for one rehearsed sequence
_FEWEST_STEPS_PER_EPOCH = 20
_VALID_LENGTH, _VALID_BATCH, _MOST_VALID_BATCHES = 64, 64, 16
_VALID_SEED = 0  # not the run's, so that runs on one text are scored on the same windows


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m training.chinese",
        description="Train the input method's model on Chinese text, or adapt one to it.",
    )
    parser.add_argument("texts", nargs="+", type=Path, metavar="TEXT", help="files (plain, .gz, .bz2, .xz) or folders")
    parser.add_argument(
        "--init", metavar="MODEL", help="start from `shipped`, a checkpoint, a run's folder or an .onnx model"
    )
    parser.add_argument("--width", type=positive(int), help=f"of a new model (default: {ResidualConfig.width})")
    parser.add_argument("--blocks", type=positive(int), help=f"of a new model (default: {ResidualConfig.blocks})")
    parser.add_argument("--rate", type=positive(float), default=1.0, help="multiply the learning rates by this")
    add_run_options(parser)
    return execute(parser, _run, argv)


def _run(arguments: argparse.Namespace, hardware: Hardware) -> dict[str, Any] | None:
    with hardware.failing_together():
        if arguments.init and (arguments.width or arguments.blocks):
            raise InputError("--width and --blocks shape a new model; one given by --init keeps its shape")
        initial = _load_initial(arguments.init) if arguments.init else None
        say = print if hardware.leads else lambda _: None
        corpus = load_corpus(arguments.texts, arguments.encoding, say, hardware.processes)
        recipe = _choose_recipe(arguments, initial, corpus, hardware)
        task = build_task(recipe, initial, corpus, arguments.seed, hardware)
    inputs = {
        "seed": task.seed,
        "text": corpus.fingerprint,
        "init": _fingerprint(initial) if initial else None,
    }
    name = "adapted" if initial else "chinese"
    with RunRequest(name, task.recipe, inputs, arguments.out, arguments.restart).open(hardware) as run:
        run.say(f"{len(corpus.train):,} tokens to train on, and {len(corpus.valid):,} held out.")
        if not (trained := train(task, run, hardware)):
            return None
        checkpoint, summary = trained
        export(checkpoint, run.exported)
        valid = summary["curve"][-1]["valid_perplexity"]
        result = {
            "name": name,
            "corpus": "Chinese characters",
            "model": str(run.exported),
            "valid_perplexity": valid,
        }
        comparison = ""
        if initial:
            with hardware.autocast():
                before = perplexity(initial.network().to(hardware.device), task.valid)
            result["initial_valid_perplexity"] = before
            comparison = f", from {before:.2f}" + (" (no better: try more text, or fewer --epochs)" * (valid >= before))
        result |= summary
        run.report(result)
        run.say(f"valid perplexity {valid:.2f}{comparison}\nTo type with it: imelm --model {run.exported}")
    return result


def _load_initial(name: str) -> Checkpoint:
    path = SHIPPED_MODEL if name == "shipped" else Path(name)
    checkpoint = restore(path) if path.suffix == ".onnx" else load_checkpoint(path)
    try:
        Vocabulary(checkpoint.vocabulary)
    except ValueError as error:
        raise ModelError(f"{path}: {error}") from error
    return checkpoint


def _fingerprint(checkpoint: Checkpoint) -> str:
    digest = hashlib.sha256()
    for _, weight in sorted(checkpoint.weights.items()):
        digest.update(weight.float().numpy().tobytes())
    return digest.hexdigest()[:16]


def _choose_recipe(
    arguments: argparse.Namespace, initial: Checkpoint | None, corpus: Corpus, hardware: Hardware
) -> Recipe:
    recipe = ADAPTATION if initial else FROM_SCRATCH
    assert isinstance(recipe.optimiser, MuonAdamW)
    width, blocks = arguments.width or ResidualConfig.width, arguments.blocks or ResidualConfig.blocks
    config = (
        initial.config if initial else ResidualConfig(recipe.config.vocabulary_size, width, width, 4 * width, blocks)
    )

    batch_for_enough_steps = len(corpus.train) // (recipe.length * _FEWEST_STEPS_PER_EPOCH)
    batch = min(recipe.batch, max(_SMALLEST_BATCH, batch_for_enough_steps))
    if not hardware.on_gpu:
        batch = min(batch, _LARGEST_CPU_BATCH * hardware.processes)
    batch = arguments.batch or max(1, batch // hardware.processes) * hardware.processes
    # A smaller batch has a noisier gradient, so the rates shrink with the square root of its size.
    scale = arguments.rate * math.sqrt(min(1, batch / recipe.batch))
    muon_rate, adam_rate = recipe.optimiser.muon_rate, recipe.optimiser.adam_rate
    optimiser = replace(recipe.optimiser, muon_rate=muon_rate and muon_rate * scale, adam_rate=adam_rate * scale)
    return with_options(replace(recipe, config=config, batch=batch, optimiser=optimiser), arguments)


def build_task(recipe: Recipe, initial: Checkpoint | None, corpus: Corpus, seed: int, hardware: Hardware) -> Task:
    vocabulary = initial.vocabulary if initial else corpus.commonest_tokens(recipe.config.vocabulary_size)
    recipe, model_ids = recipe.for_vocabulary(len(vocabulary)), ids_in(vocabulary)
    if len(corpus.train) <= recipe.length:
        raise InputError("the files are too short to train on; join them into longer ones")

    counts = torch.from_numpy(np.bincount(model_ids, corpus.counts, len(vocabulary)))
    new_network = initial.network if initial else lambda: recipe.new_network(counts)
    rehearsed = int(recipe.batch * recipe.rehearsal)
    windows = Windows(corpus.train, model_ids, recipe.batch - rehearsed, recipe.length, seed)
    batches: Batches = windows
    if initial and rehearsed:
        teacher = initial.network()
        assert isinstance(teacher, ResidualLSTM)
        batches = Rehearsal(windows, teacher, rehearsed, hardware)
    return Task(recipe, vocabulary, counts, new_network, batches, valid_windows(corpus, vocabulary), seed)


def valid_windows(corpus: Corpus, vocabulary: list[str]) -> list[Batch]:
    windows = Windows(corpus.valid, ids_in(vocabulary), _VALID_BATCH, _VALID_LENGTH, _VALID_SEED)
    return [windows.at(step) for step in range(min(windows.steps_per_epoch, _MOST_VALID_BATCHES))]


if __name__ == "__main__":
    sys.exit(main())
