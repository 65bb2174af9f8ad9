"""The exported network: one batched step, run by ONNX Runtime."""

import json
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import ArrayLike, NDArray

from imelm.assets import SHIPPED_MODEL
from imelm.errors import ModelError
from imelm.lm.tokens import Vocabulary
from imelm.loading import loaded_once

FORMAT_VERSION = 1  # raise it when an older release could no longer run what the export writes
HEADER_KEY = "imelm"

Floats = NDArray[np.float32]
ModelPath = str | os.PathLike[str] | None


class Step(NamedTuple):
    log_probs: Floats  # [batch, vocabulary] of the next token
    word_end: Floats  # [batch, 1] probability that a word ends at the token just fed
    next_state: Floats  # [batch, state size]


class Model:
    """Holds no state of its own, so threads may share it. A row's result never depends on its batch."""

    def __init__(self, path: Path = SHIPPED_MODEL) -> None:
        if not path.is_file():
            raise ModelError(f"{path}: no such model file")
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(path, _options(), ["CPUExecutionProvider"])
            header = json.loads(self._session.get_modelmeta().custom_metadata_map[HEADER_KEY])
            newer = header["format"] > FORMAT_VERSION
            self.vocabulary = Vocabulary(header["vocabulary"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"{path} is damaged or is not an exported imelm model") from error
        if newer:
            raise ModelError(f"{path} was exported by a newer release; upgrade imelm to run it")
        self.zero_state: Floats = np.zeros(self._session.get_inputs()[1].shape[1], np.float32)

    def step(self, tokens: ArrayLike, state: ArrayLike) -> Step:
        """Feed one token to each row of `state`."""
        feed = {"tokens": np.asarray(tokens, np.int64), "state": np.asarray(state)}
        return Step(*self._session.run(Step._fields, feed))


def load_model(path: ModelPath = None) -> Model:
    file = Path(SHIPPED_MODEL if path is None else path).absolute()
    return _load(file, file.stat().st_mtime_ns if file.is_file() else 0)


@loaded_once
def _load(path: Path, modified: int) -> Model:
    """`modified` is part of the key, so that a model which was trained again is loaded again."""
    return Model(path)


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    # A step is too short to share out, and a pool's threads spin while the typist thinks.
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # it would keep for good whatever the longest input needed
    options.log_severity_level = 4  # failures arrive as exceptions
    return options
