"""Several searches in one thread, whose calls of the model are made together.

A call costs as much as six rows before it has read one, and a search has few rows at a time. So each search runs in
a greenlet, which waits at the model until all the others do. The search itself knows nothing of this.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from greenlet import getcurrent, greenlet
from numpy.typing import ArrayLike, NDArray

from imelm.lm.model import Floats, Model, Step


class _Call(NamedTuple):
    caller: greenlet
    tokens: NDArray[np.int64]
    state: Floats


class SharedModel(Model):
    """For one thread, and to be called only by the tasks of `run_together`."""

    def run_together(self, tasks: Iterable[Callable[[], None]]) -> None:
        self._scheduler = getcurrent()
        self._calls: defaultdict[tuple[int, int], list[_Call]] = defaultdict(list)  # by the shape of their results
        for task in tasks:
            greenlet(task).switch()
        while self._calls:
            shape = next(iter(self._calls))  # the one that has waited longest
            self._answer(self._calls.pop(shape), scored_from=shape[1])

    def run(self, tokens: ArrayLike, state: ArrayLike, scored_from: int = 0) -> Step:
        call = _Call(getcurrent(), np.asarray(tokens, np.int64), np.asarray(state))
        self._calls[len(call.tokens), scored_from].append(call)
        answer: Step = self._scheduler.switch()
        return answer

    def _answer(self, calls: list[_Call], scored_from: int) -> None:
        tokens, state = np.hstack([call.tokens for call in calls]), np.vstack([call.state for call in calls])
        results, end = super().run(tokens, state, scored_from), 0
        for call in calls:
            start, end = end, end + len(call.state)
            # Copies, so that a search keeps no other's rows alive.
            call.caller.switch(Step(*(result[:, start:end].copy() for result in results)))
