"""A run's folder: which run it belongs to, and the files in it."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from imelm.errors import InputError
from imelm.files import write_atomically
from training.curve import draw_curves
from training.data.fingerprint import fingerprint
from training.models.checkpoint import Checkpoint
from training.trainer.hardware import Hardware
from training.trainer.recipe import Recipe

_LOCK = ".lock"


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    write_atomically(path, (json.dumps(content, indent=2, ensure_ascii=False) + "\n").encode())


class Run:
    def __init__(self, folder: Path, speaks: bool) -> None:
        self.folder = folder
        self._speaks = speaks
        self.settings = folder / "settings.json"
        self.resume = folder / "resume.safetensors"  # exists while the run is short of its budget
        self.model = folder / "model.safetensors"  # exists once it has reached one
        self.exported = folder / "model.onnx"
        self.result = folder / "result.json"
        self.curve = folder / "curve.png"

    def say(self, line: str) -> None:
        if self._speaks:
            tqdm.write(line)
            sys.stdout.flush()

    def finish(self, checkpoint: Checkpoint, summary: Mapping[str, Any]) -> None:
        self.result.unlink(missing_ok=True)  # that of a smaller budget
        checkpoint.save(self.model, summary)
        self.resume.unlink(missing_ok=True)

    def report(self, result: Mapping[str, Any]) -> None:
        write_json(self.result, result)
        draw_curves([result], self.curve)

    def lock(self) -> AbstractContextManager[object]:
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            return FileLock(self.folder / _LOCK, timeout=0).acquire()
        except Timeout as error:
            raise InputError(f"another process is training in {self.folder}") from error

    def claim(self, settings: Mapping[str, Any], *, restart: bool) -> None:
        """Make the folder this run's, or refuse if it holds anything else."""
        if not self.settings.exists():
            if any(path.name != _LOCK for path in self.folder.iterdir()):
                raise InputError(f"{self.folder} is not empty and holds no run; choose another --out")
        elif restart:
            for path in (self.model, self.resume, self.exported, self.result, self.curve):
                path.unlink(missing_ok=True)
        elif self.model.exists() or self.resume.exists():
            self._check_same_run(settings)
        write_json(self.settings, settings)

    def _check_same_run(self, settings: Mapping[str, Any]) -> None:
        advice = "choose another --out, or add --restart to replace it"
        try:
            before = json.loads(self.settings.read_bytes())
        except ValueError as error:
            raise InputError(f"{self.settings} is damaged ({error}); {advice}") from error
        keys = sorted({*before, *settings} - {"budget"})  # a run may be given another budget
        if changed := [key for key in keys if before.get(key) != settings.get(key)]:
            raise InputError(f"{self.folder} holds a run with different {', '.join(changed)}; {advice}")


@dataclass(frozen=True)
class RunRequest:
    name: str
    recipe: Recipe
    inputs: Mapping[str, Any]  # all else that makes it this run: the seed, and fingerprints of what it reads
    folder: Path | None = None
    restart: bool = False

    @contextmanager
    def open(self, hardware: Hardware) -> Iterator[Run]:
        """By default a run's settings name its folder, so one command finds its own run and no other."""
        settings = self.recipe.settings() | dict(self.inputs)
        run = Run(self.folder or Path("runs", f"{self.name}-{fingerprint(settings)[:8]}"), hardware.leads)
        with ExitStack() as held:
            with hardware.failing_together():  # the others may look into the folder only after this
                if hardware.leads:
                    held.enter_context(run.lock())
                    run.claim(settings, restart=self.restart)
            yield run
