"""The training loop, for every corpus and every network."""

import signal
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from threading import Event
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from imelm.errors import InputError
from training.data.batches import Batch, Batches
from training.models.checkpoint import Checkpoint, load_with_notes
from training.models.network import Network
from training.trainer.evaluation import perplexity, perplexity_of
from training.trainer.hardware import Hardware
from training.trainer.optimisation import Optimisation
from training.trainer.recipe import Recipe
from training.trainer.run import Run

_STEPS_PER_LINE = 100
_SECONDS_PER_SAVE = 60


@dataclass(frozen=True)
class Task:
    recipe: Recipe
    vocabulary: list[str]
    new_network: Callable[[], Network]
    batches: Batches
    valid: list[Batch]
    seed: int


@dataclass
class History:
    """How far a run has come, over all of its sittings."""

    steps: int = 0
    seconds: float = 0.0  # on the clock, with validation and saving
    step_seconds: float = 0.0  # in training steps alone
    cpu_seconds: float = 0.0  # of the first process, over all its threads
    curve: list[dict[str, float]] = field(default_factory=list)
    loss_since_point: float = 0.0
    steps_since_point: int = 0


class Interrupted(KeyboardInterrupt):
    """The run was asked to stop, and has saved itself."""


def train(task: Task, run: Run, hardware: Hardware) -> tuple[Checkpoint, dict[str, Any]] | None:
    """Start, resume or recall a run. Returns its model and figures, to the first process only."""
    if hardware.gather(run.model.exists())[0]:
        run.say(f"This run has already finished, in {run.folder}. Add --restart to train it again.")
    else:
        _Sitting(task, run, hardware).finish()
    return load_with_notes(run.model)[:2] if hardware.leads else None


class _Sitting:
    """One unbroken stretch of a run."""

    def __init__(self, task: Task, run: Run, hardware: Hardware) -> None:
        self.task, self.run, self.hardware = task, run, hardware
        self.step_tokens = task.recipe.batch * task.recipe.length
        torch.manual_seed(task.seed)
        self.optimisation = Optimisation(task.new_network(), task.recipe, hardware)
        self.history = History()
        if run.resume.exists():
            checkpoint, notes, tensors = load_with_notes(run.resume)
            self.optimisation.network.load_state_dict(checkpoint.weights)
            self.optimisation.restore(tensors)
            self.history = History(**notes)
            if self._progress(self.history.steps - 1, 0.0) >= 1:
                raise InputError(f"the run in {run.folder} is already past {task.recipe.budget}")
            run.say(f"Resuming {run.folder} at step {self.history.steps:,}, towards {task.recipe.budget}.")
        self._clocks = time.perf_counter(), time.process_time()

    def finish(self) -> None:
        task, history = self.task, self.history
        weights = sum(p.numel() for p in self.optimisation.network.parameters() if p.requires_grad)
        setting = "{device}, {precision}".format(**self.hardware.describe())
        self.run.say(f"Training {weights:,} parameters for {task.recipe.budget} ({setting}) in {self.run.folder}")
        layout = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
        start = self._progress(history.steps, self.hardware.gather(history.seconds)[0])
        hidden = None if self.hardware.leads else True  # None hides it where the output is not a terminal
        with (
            tqdm(total=1.0, initial=start, bar_format=layout, disable=hidden) as bar,
            _stop_requests() as stop,
        ):
            self._loop(start, bar, stop)
        if not self.hardware.leads:
            return
        summary = {
            "parameters": weights,
            "steps": history.steps,
            "epochs": history.steps / task.batches.steps_per_epoch,
            "tokens": history.steps * self.step_tokens,
            "train_seconds": history.seconds,
            "train_cpu_seconds": history.cpu_seconds,
            "tokens_per_second": history.steps * self.step_tokens / history.step_seconds,
            "hardware": self.hardware.describe(),
            "recipe": asdict(task.recipe),
            "seed": task.seed,
            "curve": history.curve,
        }
        self._checkpoint(self.optimisation.result).save(self.run.model, summary)
        self.run.resume.unlink(missing_ok=True)

    def _loop(self, progress: float, bar: "tqdm[Any]", stop: Event) -> None:
        task, history, saved_at = self.task, self.history, self.history.seconds
        recent: deque[float] = deque(maxlen=_STEPS_PER_LINE)
        while progress < 1:
            step, started = history.steps, time.perf_counter()
            # Seeded anew at each step, so that dropout needs no saved generator to resume exactly.
            torch.manual_seed(np.random.default_rng([task.seed, step, self.hardware.rank]).integers(2**63))
            factor = task.recipe.schedule.factor(step, step // task.batches.steps_per_epoch, progress)
            loss = self.optimisation.step(task.batches.at(step), factor, progress)
            history.steps += 1
            history.step_seconds += time.perf_counter() - started

            # The first process's clock rules, so that all of them take the same branches below.
            losses, clocks, stops = zip(*self.hardware.gather((loss, self._tick(), stop.is_set())), strict=True)
            before, progress = progress, self._progress(history.steps, clocks[0])
            recent.append(sum(losses) / len(losses))
            history.loss_since_point += recent[-1]
            history.steps_since_point += 1
            speed = history.steps * self.step_tokens / history.step_seconds
            status = f"perplexity {perplexity_of(sum(recent) / len(recent)):.1f}, {speed:,.0f} tokens/s"
            bar.set_postfix_str(status, refresh=False)
            bar.update(progress - before)
            if history.steps % _STEPS_PER_LINE == 0:
                self.run.say(f"step {history.steps:,} ({progress:.0%}): {status}")

            if self._validation_is_due(before, progress):
                self._validate()
            if progress < 1 and (any(stops) or clocks[0] - saved_at >= _SECONDS_PER_SAVE):
                self._save()
                saved_at = clocks[0]
                if any(stops):
                    raise Interrupted(f"Saved at step {history.steps:,}. The same command resumes the run.")

    def _tick(self) -> float:
        before, self._clocks = self._clocks, (time.perf_counter(), time.process_time())
        self.history.seconds += self._clocks[0] - before[0]
        self.history.cpu_seconds += self._clocks[1] - before[1]
        return self.history.seconds

    def _progress(self, steps: int, seconds: float) -> float:
        """The part of the budget that is spent; no budget is too small for one step."""
        budget = self.task.recipe.budget
        spent = seconds / 60 if budget.unit == "minutes" else steps / self.task.batches.steps_per_epoch
        return min(1.0, spent / budget.amount)

    def _validation_is_due(self, before: float, progress: float) -> bool:
        points = self.task.recipe.validations
        if points is None:
            return progress == 1 or self.history.steps % self.task.batches.steps_per_epoch == 0
        return int(progress * points) > int(before * points)

    def _validate(self) -> None:
        if not self.hardware.leads:
            return
        history = self.history
        with self.hardware.autocast():
            valid = perplexity(self.optimisation.result, self.task.valid)
        train = perplexity_of(history.loss_since_point / history.steps_since_point)
        epoch = history.steps / self.task.batches.steps_per_epoch
        history.loss_since_point, history.steps_since_point = 0.0, 0
        history.curve.append(
            {
                "epoch": epoch,
                "tokens": history.steps * self.step_tokens,
                "seconds": self._tick(),
                "train_perplexity": train,
                "valid_perplexity": valid,
            }
        )
        self.run.say(f"epoch {epoch:.4g}: train perplexity {train:.1f}, valid perplexity {valid:.1f}")

    def _checkpoint(self, network: Network) -> Checkpoint:
        return Checkpoint(network.config, self.task.vocabulary, network.state_dict())

    def _save(self) -> None:
        tensors = self.optimisation.snapshot()
        if self.hardware.leads:
            self._checkpoint(self.optimisation.network).save(self.run.resume, asdict(self.history), tensors)
        self.hardware.gather(None)  # torchrun ends every process once one has left, so wait for the file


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
