"""The training loop, for every corpus and every network."""

import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from itertools import count
from threading import Event
from typing import Any

import numpy as np
import torch

from imelm.errors import InputError
from training.data.batches import Batch, prefetched
from training.models.checkpoint import Checkpoint, load_with_notes
from training.models.network import Network, ResidualLSTM
from training.trainer.evaluation import best_temperature, perplexity
from training.trainer.hardware import Hardware
from training.trainer.optimisation import Optimisation
from training.trainer.progress import History, Progress
from training.trainer.run import Run
from training.trainer.task import Task

_SECONDS_PER_SAVE = 60


class Interrupted(KeyboardInterrupt):
    """The run was asked to stop, and has saved itself."""


def train(task: Task, run: Run, hardware: Hardware) -> tuple[Checkpoint, dict[str, Any]] | None:
    """Start, resume, extend or recall a run. Returns its model and figures, to the first process only."""
    with hardware.failing_together():
        reached = load_with_notes(run.model)[1]["recipe"]["budget"] if run.model.exists() else None
    if reached == asdict(task.recipe.budget):
        run.say(f"This run has already finished, in {run.folder}. Add --restart to train it again.")
    else:
        _Trainer(task, run, hardware).finish()
    return load_with_notes(run.model)[:2] if hardware.leads else None


class _Trainer:
    """Takes a run from wherever it stands to the end of its budget."""

    def __init__(self, task: Task, run: Run, hardware: Hardware) -> None:
        self.task, self.run, self.hardware = task, run, hardware
        torch.manual_seed(task.seed)
        self.optimisation = Optimisation(task, hardware)
        with hardware.failing_together():
            self.history = self._restore()
            self.progress = Progress(self.history, task.recipe, task.batches.steps_per_epoch, run, hardware)
            if self.progress.spent >= 1:
                raise InputError(f"the run in {run.folder} is already past {task.recipe.budget}; give it more")
        if self.history.steps:
            run.say(f"Resuming {run.folder} at step {self.history.steps:,}, towards {task.recipe.budget}.")

    def _restore(self) -> History:
        if self.run.resume.exists():
            checkpoint, notes, tensors = load_with_notes(self.run.resume)
            self.optimisation.restore(checkpoint.weights, tensors)
            return History(**notes)
        if self.run.model.exists():  # finished, and now given a larger budget
            checkpoint, summary, _ = load_with_notes(self.run.model)
            self.optimisation.restore(checkpoint.weights)
            return History.from_summary(summary)
        return History()

    def finish(self) -> None:
        task, hardware = self.task, self.hardware
        weights = sum(p.numel() for p in self.optimisation.network.parameters() if p.requires_grad)
        setting = "{device}, {precision}".format(**hardware.describe())
        self.run.say(f"Training {weights:,} parameters for {task.recipe.budget} ({setting}) in {self.run.folder}")
        if hardware.compiles:  # before the clock starts
            self.optimisation.compile(task.batches.at(self.history.steps))
        steps = count(self.history.steps)
        # On a CPU, a second thread would only compete with the step for the cores.
        batches = prefetched(task.batches, steps) if hardware.on_gpu else (task.batches.at(step) for step in steps)
        with _stop_requests() as stop, self.progress.running(), closing(batches):
            self._loop(batches, stop)
        if not hardware.leads:
            return
        network, summary = self.optimisation.result, {"parameters": weights} | self.progress.summary()
        summary |= {"hardware": hardware.describe(), "recipe": asdict(task.recipe), "seed": task.seed}
        if task.recipe.fits_temperature:
            assert isinstance(network, ResidualLSTM)
            with hardware.autocast():
                summary["temperature"] = best_temperature(network, task.valid)
            network.divide_logits(summary["temperature"])
        self.run.finish(self._checkpoint(network), summary)

    def _loop(self, batches: Iterator[Batch], stop: Event) -> None:
        task, history, progress, saved_at = self.task, self.history, self.progress, self.history.seconds
        spent = progress.spent
        while spent < 1:
            step, before = history.steps, spent
            # Seeded anew at each step, so that dropout needs no saved generator to resume exactly.
            torch.manual_seed(np.random.default_rng([task.seed, step, self.hardware.rank]).integers(2**63))
            factor = task.recipe.schedule.factor(step, step // task.batches.steps_per_epoch, before)
            progress.count_step(self.optimisation.step(next(batches), factor, before))
            spent = progress.spent  # read once: a budget in minutes must not run out between here and the next step
            if self._validation_is_due(before, spent):
                progress.add_point(self._valid_perplexity)
            stopping = any(self.hardware.gather(stop.is_set()))
            if spent < 1 and (stopping or history.seconds - saved_at >= _SECONDS_PER_SAVE):
                self._save()
                saved_at = history.seconds
                if stopping:
                    raise Interrupted(f"Saved at step {history.steps:,}. The same command resumes the run.")

    def _validation_is_due(self, before: float, spent: float) -> bool:
        points = self.task.recipe.validations
        if points is None:
            return spent == 1 or self.history.steps % self.task.batches.steps_per_epoch == 0
        return int(spent * points) > int(before * points)

    def _valid_perplexity(self) -> float:
        with self.hardware.autocast():
            return perplexity(self.optimisation.result, self.task.valid)

    def _checkpoint(self, network: Network) -> Checkpoint:
        return Checkpoint(network.config, self.task.vocabulary, network.state_dict())

    def _save(self) -> None:
        self.progress.report()  # brings the history up to date, and raises if the weights are not worth saving
        tensors = self.optimisation.snapshot()
        # This also waits for the file: torchrun ends every process once one has left.
        with self.hardware.failing_together():
            if self.hardware.leads:
                self._checkpoint(self.optimisation.network).save(self.run.resume, asdict(self.history), tensors)


@contextmanager
def _stop_requests() -> Iterator[Event]:
    """Turn Ctrl-C and SIGTERM into a request, so that the step in hand ends and is saved."""
    stop = Event()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
