"""The exported network, run by ONNX Runtime."""

import json
import os
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from typing import NamedTuple, TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import ArrayLike, NDArray

from imelm.assets import SHIPPED_MODEL
from imelm.errors import ModelError
from imelm.lm.tokens import Vocabulary
from imelm.loading import loaded_once

FORMAT_VERSION = 2  # raise it when an older release could no longer run what the export writes
HEADER_KEY = "imelm"
_first_load = Lock()  # taken once, and never given back

Floats = NDArray[np.float32]
ModelPath: TypeAlias = "str | os.PathLike[str] | Model | None"  # or one that is loaded already; None is the shipped one


class Step(NamedTuple):
    log_probs: Floats  # [batch, vocabulary] of the next token
    word_end: Floats  # [batch, 1] probability that a word ends at the token just fed
    next_state: Floats  # [batch, state size]


class Model:
    """Holds no state of its own, so threads may share it.

    A row's result never depends on its batch, nor on how many tokens were read in one call.
    """

    def __init__(self, path: Path = SHIPPED_MODEL) -> None:
        if not path.is_file():
            raise ModelError(f"{path}: no such model file")
        self.path = path
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(path, _options(), ["CPUExecutionProvider"])
            header = json.loads(self._session.get_modelmeta().custom_metadata_map[HEADER_KEY])
            self._format = int(header["format"])
            self.vocabulary = Vocabulary(header["vocabulary"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"{path} is damaged or is not an exported imelm model") from error
        if self._format > FORMAT_VERSION:
            raise ModelError(f"{path} was exported by a newer release; upgrade imelm to run it")
        self.zero_state: Floats = np.zeros(self._session.get_inputs()[1].shape[1], np.float32)

    def step(self, tokens: ArrayLike, state: ArrayLike) -> Step:
        """Feed one token to each row of `state`."""
        log_probs, word_end, states = self.run(np.asarray(tokens, np.int64)[None], state)
        return Step(log_probs[0], word_end[0], states[0])

    def feed(self, tokens: ArrayLike, state: ArrayLike) -> Step:
        """Read one or more tokens in turn, after the one `state`; several times as fast as stepping.

        `next_state` has a row for every token, and the other two have one row, for the last token.
        """
        log_probs, word_end, states = self.run(np.asarray(tokens, np.int64)[:, None], np.asarray(state)[None], -1)
        return Step(log_probs[0], word_end[0], states[:, 0])

    def run(self, tokens: ArrayLike, state: ArrayLike, scored_from: int = 0) -> Step:
        """Read tokens [time, batch] after states [batch, state size]. Each result gains a first axis, of time.

        `log_probs` and `word_end` are computed for `tokens[scored_from:]` only.
        """
        tokens, state = np.asarray(tokens, np.int64), np.asarray(state)
        if self._format == 1:
            return self._run_by_steps(tokens, state, scored_from)
        inputs = {"tokens": tokens, "state": state, "scored_from": np.array([scored_from], np.int64)}
        return Step(*self._session.run(Step._fields, inputs))

    def _run_by_steps(self, tokens: NDArray[np.int64], state: Floats, scored_from: int) -> Step:
        """A graph of format 1 reads one token a row."""
        steps = []
        for row in tokens:
            steps.append(self._session.run(Step._fields, {"tokens": row, "state": state}))
            state = steps[-1][-1]
        log_probs, word_end, states = map(np.array, zip(*steps, strict=True))
        return Step(log_probs[scored_from:], word_end[scored_from:], states)


def load_model(path: ModelPath = None) -> Model:
    if isinstance(path, Model):
        return path
    file = Path(SHIPPED_MODEL if path is None else path).absolute()
    return _load(file, file.stat().st_mtime_ns if file.is_file() else 0)


def preload_model(path: ModelPath = None) -> None:
    """Start to load the process's first model in another thread, which mostly leaves Python to this one."""

    def load() -> None:
        with suppress(Exception):  # whoever needs the model will meet the same error
            load_model(path)

    if _first_load.acquire(blocking=False):
        Thread(target=load).start()


@loaded_once
def _load(path: Path, modified: int) -> Model:
    """`modified` is part of the key, so that a model which was trained again is loaded again."""
    return Model(path)


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    # A step is too short to share out, and a pool's threads spin while the typist thinks.
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # it would keep for good whatever the longest input needed
    options.enable_mem_pattern = False  # it would plan anew, and keep the plan, for every size of batch
    # The export writes the graph as it should run; what the optimiser fuses is slower, and rounds otherwise.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4  # failures arrive as exceptions
    return options
