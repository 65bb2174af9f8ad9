"""A few steps down every path that a GPU takes, each compared with the same steps in fp32 on the CPU."""

import math
import signal
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, replace
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch

import imelm
from imelm.lm.tokens import START, Vocabulary
from training import chinese, ptb
from training.data.batches import Batch, Batches, every_token
from training.data.corpus import load_corpus
from training.data.text_files import find_text_files
from training.data.treebank import END_ID, load_splits
from training.export.onnx_file import export
from training.models.checkpoint import Checkpoint, load_checkpoint
from training.models.network import NO_DROPOUT, ResidualConfig
from training.ptb_recipes import RECIPES
from training.trainer.evaluation import DynamicEvaluation, perplexity
from training.trainer.hardware import Hardware
from training.trainer.loop import Interrupted, train
from training.trainer.recipe import SGD, Budget
from training.trainer.run import RunRequest
from training.trainer.task import Task

_CPU = Hardware(torch.device("cpu"), torch.float32)
_STEPS = 24
_TOLERANCE = 0.1  # of a perplexity: fp16 rounds, and may lose its first steps while it finds its loss scale
_SENTENCE = "我们明天去北京"


class Comparison(NamedTuple):
    """Two perplexities."""

    name: str
    found: float
    expected: float

    @property
    def agrees(self) -> bool:
        return math.isclose(self.found, self.expected, rel_tol=_TOLERANCE)


def check(ptb_folder: Path, corpus_folder: Path, hardware: Hardware) -> list[Comparison]:
    with TemporaryDirectory() as scratch, redirect_stdout(StringIO()):
        return [*_words(ptb_folder, hardware, Path(scratch)), *_chinese(corpus_folder, hardware, Path(scratch))]


def _words(folder: Path, hardware: Hardware, scratch: Path) -> Iterator[Comparison]:
    splits = load_splits(folder)
    segments = list(every_token(torch.from_numpy(splits.valid[:400]), END_ID, length=20))
    recipes = {
        # At its own rate, this one's first steps are so wild that any rounding changes where they end.
        "plain": replace(RECIPES["tutorial"], optimiser=SGD(rate=0.1)),
        "residual": replace(RECIPES["fast"], sampled_words=0, average_from=0.5),
    }
    for name, recipe in recipes.items():
        task = ptb.build_task(recipe, splits, seed=1)
        # Each device draws its own dropout masks, so only two runs on one device can have any.
        steady = ptb.build_task(replace(recipe, dropout=NO_DROPOUT), splits, seed=1)
        trained, reference = (_train(steady, where, scratch / name) for where in (hardware, _CPU))
        yield Comparison(f"{name} network", _score(trained, task, hardware), _score(reference, task, _CPU))
        resumed, unbroken = (_train(task, hardware, scratch / name, interrupted) for interrupted in (True, False))
        yield Comparison(f"{name} network, resumed", _score(resumed, task, hardware), _score(unbroken, task, hardware))
        found, expected = (
            DynamicEvaluation.calibrate(reference.network().to(where.device), [task.batches.at(0)]).perplexity(
                segments, rate=0.001
            )
            for where in (hardware, _CPU)
        )
        yield Comparison(f"{name} network, dynamic evaluation", found, expected)


def _chinese(folder: Path, hardware: Hardware, scratch: Path) -> Iterator[Comparison]:
    files = sorted(find_text_files([folder], print), key=lambda file: file.stat().st_size)
    corpus = load_corpus([files[len(files) // 2]])  # not the smallest, which may be a note about the others
    recipe = replace(chinese.FROM_SCRATCH, config=ResidualConfig(7168, 64, 64, 256, blocks=2), batch=16)
    task = chinese.build_task(recipe, None, corpus, 1, hardware)
    trained, reference = (_train(task, where, scratch / "chinese") for where in (hardware, _CPU))
    yield Comparison("Chinese model", _score(trained, task, hardware), _score(reference, task, _CPU))

    adapted, reference = (
        _train(chinese.build_task(chinese.ADAPTATION, trained, corpus, 1, where), where, scratch / "adapted")
        for where in (hardware, _CPU)
    )
    yield Comparison("Chinese model, adapted", _score(adapted, task, hardware), _score(reference, task, _CPU))

    export(trained, scratch / "model.onnx")
    tokens = torch.from_numpy(Vocabulary(trained.vocabulary).encode(_SENTENCE)).long()
    yield Comparison(
        "Chinese model, exported",
        imelm.rank([_SENTENCE], model=scratch / "model.onnx")[0].perplexity,
        perplexity(trained.network(), every_token(tokens, START, length=len(tokens))),
    )


@dataclass(frozen=True)
class _Interrupting:
    """The same batches, with Ctrl-C pressed near the end of the run."""

    batches: Batches

    @property
    def steps_per_epoch(self) -> int:
        return self.batches.steps_per_epoch

    def at(self, step: int) -> Batch:
        if step == _STEPS * 3 // 4:
            signal.raise_signal(signal.SIGINT)
        return self.batches.at(step)


def _train(task: Task, hardware: Hardware, folder: Path, interrupted: bool = False) -> Checkpoint:
    recipe = replace(task.recipe, budget=Budget(_STEPS / task.batches.steps_per_epoch), validations=1)
    task = replace(task, recipe=recipe, valid=task.valid[:4])
    with RunRequest("check", recipe, {}, folder, restart=True).open(hardware) as run:
        if interrupted:
            with suppress(Interrupted):
                train(replace(task, batches=_Interrupting(task.batches)), run, hardware)
            assert run.resume.exists()
        train(task, run, hardware)
    return load_checkpoint(folder)


def _score(checkpoint: Checkpoint, task: Task, hardware: Hardware) -> float:
    return perplexity(checkpoint.network().to(hardware.device), task.valid[:4])
