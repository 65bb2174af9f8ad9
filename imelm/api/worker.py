"""A process that converts batches of requests for `convert_many`. It ends when its parent closes the pipe."""

import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from imelm.api.requests import Options, Request, RequestConverter
from imelm.candidate import Candidate
from imelm.errors import InputError
from imelm.tuning import Tuning

_SEARCHES = 16  # at once; more gain nothing
_CANDIDATES = 256  # that those may seek between them: a wide search fills a batch, and memory, by itself
_TUNING = Tuning(kept_steps=128)  # fewer than a typist's, who may go back
# Unlike `multiprocessing`, this does not import the caller's main module again, so that needs no guard.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from imelm.api.worker import serve; serve()"
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # numpy would start an idle thread for every core
    # glibc would hand each batch's arrays back to the system, and fault them in again: a tenth of the time.
    "MALLOC_MMAP_THRESHOLD_": str(1 << 25),
    "MALLOC_TRIM_THRESHOLD_": str(1 << 28),
}

Answer = list[Candidate] | None  # None where the caller must convert it itself, and so meet any error


class Worker:
    """The parent's end."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def set_up(self, options: Options, store: Path | None) -> None:
        """Returns when it is ready. `store` holds the user's words."""
        self._ask((options, store))

    def convert(self, requests: list[Request]) -> list[Answer]:
        return list(self._ask(requests))

    def _ask(self, message: object) -> Any:
        assert self._process.stdin and self._process.stdout
        _send(message, self._process.stdin)
        return pickle.load(self._process.stdout)

    def stop(self) -> None:
        """From any thread. A call that is waiting for an answer raises."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        """From the thread that talks to it."""
        with suppress(OSError), self._process:
            self.stop()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """The child's end."""
    from imelm.lm.shared_steps import SharedModel
    from imelm.user.learner import Learner
    from imelm.user.store import UserStore

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    options, store = pickle.load(sys.stdin.buffer)
    model, learner = SharedModel(options.model), Learner(store and UserStore(store))
    learner.refresh()
    options, searches = replace(options, model=model), min(_SEARCHES, _CANDIDATES // options.limit)
    _send("ready", sys.stdout.buffer)
    while True:
        requests: list[Request] = pickle.load(sys.stdin.buffer)
        answers: list[Answer] = [None] * len(requests)
        # The longest first, so that the searches end together.
        waiting = deque(sorted(enumerate(requests), key=lambda item: -len(item[1].keys)))
        model.run_together(
            partial(_work, RequestConverter(options, learner, _TUNING), waiting, answers) for _ in range(searches)
        )
        _send(answers, sys.stdout.buffer)


def _work(conversion: RequestConverter, waiting: deque[tuple[int, Request]], answers: list[Answer]) -> None:
    while waiting:
        index, request = waiting.popleft()
        with suppress(InputError):
            answers[index] = conversion(request)
