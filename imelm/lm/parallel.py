"""What the callers that spread the model's work over all cores have in common."""

import os
from concurrent.futures import Future, wait
from typing import TypeVar

Result = TypeVar("Result")

PATIENCE = 0.2  # seconds; on Windows, Ctrl-C cannot end a wait that has no time limit


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def result_of(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], PATIENCE)
    return future.result()
