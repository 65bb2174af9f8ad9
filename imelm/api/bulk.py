"""Many conversions at once, on all cores, streamed in order."""

import atexit
import math
import sys
from collections import deque
from collections.abc import Collection, Generator, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from pickle import UnpicklingError
from threading import Condition, Thread

from imelm.api.checks import check_iterable
from imelm.api.requests import Options, Request, RequestConverter
from imelm.api.worker import Answer, Worker
from imelm.candidate import Candidate
from imelm.errors import InputError
from imelm.lm.model import ModelPath, load_model
from imelm.lm.parallel import PATIENCE, usable_cores
from imelm.user.settings import Settings

_BATCH = 64  # requests that a worker takes at a time
_BATCHES_AHEAD = 3  # for each worker, so that a slow batch keeps none of the others waiting
_WORTH_A_WORKER = 16  # requests; they take about as long as it does to start


def convert_many(
    inputs: Iterable[str | tuple[str, str] | tuple[str, str, str]],
    context: str = "",
    limit: int = 10,
    *,
    after: str = "",
    model: ModelPath = None,
    scheme: str = "pinyin",
    fuzzy: Collection[str] = (),
    processes: int | None = None,
) -> Generator[list[Candidate], None, None]:
    """What `convert` gives for each input in turn. An input is keys, `(keys, context)` or `(keys, context, after)`.

    The inputs are read ahead, by another thread. When many are waiting, up to `processes` workers take them:
    one for each core, unless you say otherwise.
    """
    check_iterable(inputs, "inputs")
    usual, options = Request.checked("", context, after), Options(limit, model, Settings(scheme=scheme, fuzzy=fuzzy))
    requests = (_request(index, item, usual) for index, item in enumerate(inputs))
    return _converted(Backlog(requests, options, processes=processes), RequestConverter(options))


def _request(index: int, item: object, usual: Request) -> Request:
    parts = item if isinstance(item, tuple | list) else [item]
    if not 1 <= len(parts) <= len(usual) or not all(isinstance(part, str) for part in parts):
        raise TypeError(f"input {index} must be a string of keys, (keys, context) or (keys, context, after)")
    return Request.checked(*parts, *usual[len(parts) :])


def _converted(backlog: "Backlog", conversion: RequestConverter) -> Generator[list[Candidate], None, None]:
    with closing(backlog):
        for index, (request, answer) in enumerate(backlog):
            try:
                yield conversion(request) if answer is None else answer
            except InputError as error:
                raise InputError(f"input {index}: {error}") from None


@dataclass(slots=True)
class _Job:
    request: Request
    answer: Answer = None
    done: bool = False


class Backlog:
    """Yields each request in order, with a worker's answer; or with None, if no worker has one. Close it afterwards.

    A thread reads the requests, so that one which is slow to arrive holds back no answer. Another talks to each worker.
    """

    def __init__(
        self, requests: Iterable[Request], options: Options, store: Path | None = None, processes: int | None = None
    ) -> None:
        if processes is not None and (not isinstance(processes, int) or processes < 0):
            raise InputError(f"processes must be a whole number from 0 up, not {processes!r}")
        self._requests, self._store = requests, store
        self._options = replace(options, model=load_model(options.model).path)
        self._most_workers = usable_cores() if processes is None else processes
        if getattr(sys, "frozen", False) or not sys.executable:  # there is no Python to start
            self._most_workers = 0
        self._workers: list[Worker] = []
        self._changed = Condition()  # guards all that follows
        self._taken: deque[_Job] = deque()  # by workers; they come before those that wait
        self._waiting: deque[_Job] = deque()
        self._all_read = self._closed = False
        self._failure: BaseException | None = None

    def __iter__(self) -> Generator[tuple[Request, Answer], None, None]:
        atexit.register(self.close)
        Thread(target=self._read, daemon=True).start()
        while job := self._next_job():
            while len(self._workers) < min(self._most_workers, len(self._waiting) // _WORTH_A_WORKER):
                self._start_worker()
            yield job.request, job.answer
        if self._failure:
            raise self._failure

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.stop()
        atexit.unregister(self.close)

    def _next_job(self) -> _Job | None:
        def ready() -> bool:
            return self._taken[0].done if self._taken else bool(self._waiting) or self._all_read

        with self._changed:
            while not ready():
                self._changed.wait(PATIENCE)
            self._changed.notify_all()  # there will be room for another
            jobs = self._taken or self._waiting
            return jobs.popleft() if jobs else None

    def _read(self) -> None:
        room = max(1, self._most_workers * _BATCHES_AHEAD * _BATCH)
        try:
            for request in self._requests:
                with self._changed:
                    self._waiting.append(_Job(request))
                    self._changed.notify_all()
                    self._changed.wait_for(lambda: self._closed or len(self._taken) + len(self._waiting) < room)
                    if self._closed:
                        return
        except BaseException as error:  # the caller gets it, after the answers that came before it
            self._failure = error
        with self._changed:
            self._all_read = True
            self._changed.notify_all()

    def _start_worker(self) -> None:
        try:
            self._workers.append(Worker())
        except OSError:  # no more processes are allowed, so those that there are must do
            self._most_workers = len(self._workers)
        else:
            Thread(target=self._keep_busy, args=self._workers[-1:], daemon=True).start()

    def _keep_busy(self, worker: Worker) -> None:
        """If the worker dies, its jobs go back to the caller, and nothing is lost but time."""
        with closing(worker), suppress(OSError, EOFError, UnpicklingError):
            worker.set_up(self._options, self._store)
            while jobs := self._take():
                try:
                    for job, answer in zip(jobs, worker.convert([job.request for job in jobs]), strict=True):
                        job.answer = answer
                finally:
                    with self._changed:
                        for job in jobs:
                            job.done = True
                        self._changed.notify_all()

    def _take(self) -> list[_Job]:
        """Batches shrink towards the end, so that the workers finish together."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._waiting)
            count = 0 if self._closed else min(_BATCH, math.ceil(len(self._waiting) / len(self._workers)))
            jobs = [self._waiting.popleft() for _ in range(count)]
            self._taken += jobs
            return jobs
