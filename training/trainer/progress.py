"""How far a run has come: its clocks, its losses, and what the user is told of them."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import torch
from torch import Tensor
from tqdm import tqdm

from training.trainer.evaluation import perplexity_of
from training.trainer.hardware import Hardware, SharedError
from training.trainer.recipe import Recipe
from training.trainer.run import Run

_STEPS_PER_LINE = 100
_SECONDS_PER_REPORT = 2  # reading a loss makes the program wait for the GPU, and then the GPU for the program


@dataclass
class History:
    """What a resumed run carries on counting."""

    steps: int = 0
    seconds: float = 0.0  # on the clock, with validation and saving
    step_seconds: float = 0.0  # without validation
    cpu_seconds: float = 0.0  # of the first process, over all its threads
    curve: list[dict[str, float]] = field(default_factory=list)
    loss_since_point: float = 0.0
    steps_since_point: int = 0

    @classmethod
    def from_summary(cls, summary: Mapping[str, Any]) -> "History":
        step_seconds = summary["tokens"] / summary["tokens_per_second"]
        return cls(
            summary["steps"], summary["train_seconds"], step_seconds, summary["train_cpu_seconds"], summary["curve"]
        )


class Progress:
    """Under torchrun, every process must make the same calls. The first one's clock rules, so that they do."""

    def __init__(self, history: History, recipe: Recipe, steps_per_epoch: int, run: Run, hardware: Hardware) -> None:
        self._history, self._budget, self._run, self._hardware = history, recipe.budget, run, hardware
        self._steps_per_epoch, self._step_tokens = steps_per_epoch, recipe.batch * recipe.length
        self._unread: list[Tensor] = []  # losses that may still be on their way through the GPU
        self._recent: deque[float] = deque(maxlen=_STEPS_PER_LINE)
        self._reported_at = history.seconds

    @property
    def spent(self) -> float:
        """The part of the budget that is spent."""
        amount = self._history.seconds / 60 if self._budget.unit == "minutes" else self._epochs
        return min(1.0, amount / self._budget.amount)

    @property
    def _epochs(self) -> float:
        return self._history.steps / self._steps_per_epoch

    @property
    def _tokens(self) -> int:
        return self._history.steps * self._step_tokens

    @contextmanager
    def running(self) -> Iterator[None]:
        """Starts the clocks, and shows a bar where the output is a terminal."""
        layout, hidden = "{percentage:3.0f}%|{bar}| {desc}", None if self._hardware.leads else True
        with tqdm(total=1.0, initial=self.spent, bar_format=layout, disable=hidden) as self._bar:
            self._clocks = time.perf_counter(), time.process_time()
            yield

    def count_step(self, loss: Tensor) -> None:
        history = self._history
        history.steps += 1
        self._unread.append(loss)
        history.step_seconds += self._tick()
        if history.steps % _STEPS_PER_LINE == 0:
            self._run.say(f"step {history.steps:,} ({self.spent:.0%}): {self.report()}")
        elif history.seconds - self._reported_at >= _SECONDS_PER_REPORT:
            self.report()

    def report(self) -> str:
        """Brings the history and the bar up to date, and returns the bar's text."""
        history = self._history
        if self._unread:
            losses = list(map(fmean, zip(*self._hardware.gather(torch.stack(self._unread).tolist()), strict=True)))
            if math.inf in losses:
                raise SharedError("training diverged: the gradient is no longer finite")
            self._unread.clear()
            self._recent += losses
            history.loss_since_point += sum(losses)
            history.steps_since_point += len(losses)
            history.step_seconds += self._tick()
        self._reported_at = history.seconds
        left = tqdm.format_interval(history.seconds * (1 / self.spent - 1))
        speed = self._tokens / history.step_seconds
        status = f"perplexity {perplexity_of(fmean(self._recent)):.1f}, {speed:,.0f} tokens/s, {left} left"
        self._bar.n = self.spent
        self._bar.set_description_str(status)
        return status

    def add_point(self, validate: Callable[[], float]) -> None:
        """A point on the learning curve. Only the first process validates."""
        self.report()
        history = self._history
        valid = validate() if self._hardware.leads else math.nan
        train = perplexity_of(history.loss_since_point / history.steps_since_point)
        history.loss_since_point, history.steps_since_point = 0.0, 0
        self._tick()
        history.curve.append(
            {
                "epoch": self._epochs,
                "tokens": self._tokens,
                "seconds": history.seconds,
                "train_perplexity": train,
                "valid_perplexity": valid,
            }
        )
        self._run.say(f"epoch {self._epochs:.4g}: train perplexity {train:.1f}, valid perplexity {valid:.1f}")

    def summary(self) -> dict[str, Any]:
        history = self._history
        return {
            "steps": history.steps,
            "epochs": self._epochs,
            "tokens": self._tokens,
            "train_seconds": history.seconds,
            "train_cpu_seconds": history.cpu_seconds,
            "tokens_per_second": self._tokens / history.step_seconds,
            "curve": history.curve,
        }

    def _tick(self) -> float:
        """Adds the time since the last call to the history, and returns it."""
        before, self._clocks = self._clocks, (time.perf_counter(), time.process_time())
        seconds = self._hardware.gather(self._clocks[0] - before[0])[0]
        self._history.seconds += seconds
        self._history.cpu_seconds += self._clocks[1] - before[1]
        return seconds
