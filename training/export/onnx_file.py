"""Turn a checkpoint into the file that the engine runs, or such a file back into a checkpoint."""

import json
from dataclasses import asdict
from pathlib import Path

import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper

from imelm.errors import ModelError
from imelm.files import write_atomically
from imelm.lm.model import FORMAT_VERSION, HEADER_KEY
from training.export.step_graph import OPSETS, step_graph, stored_weight
from training.models.checkpoint import Checkpoint
from training.models.network import ResidualLSTM, config_from_dict


def export(checkpoint: Checkpoint, path: Path) -> None:
    network = checkpoint.network()
    if not isinstance(network, ResidualLSTM):
        raise ModelError("only a Chinese character model can be exported, and this checkpoint is not one")
    model = helper.make_model(step_graph(network), opset_imports=OPSETS, ir_version=8, producer_name="imelm")
    header = {
        "format": FORMAT_VERSION,
        "config": asdict(checkpoint.config),
        "vocabulary": checkpoint.vocabulary,
        "weights": list(network.state_dict()),
    }
    helper.set_model_props(model, {HEADER_KEY: json.dumps(header, ensure_ascii=False)})
    write_atomically(path, model.SerializeToString())


def restore(path: Path) -> Checkpoint:
    """The checkpoint that was exported to `path`, with its matrices as rounded to 8 bits."""
    try:
        model = onnx.load_model_from_string(path.read_bytes())
        header = json.loads({entry.key: entry.value for entry in model.metadata_props}[HEADER_KEY])
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}") from error
    except (DecodeError, KeyError, ValueError) as error:
        raise ModelError(f"{path} is damaged or is not an exported imelm model") from error
    if header["format"] > FORMAT_VERSION:
        raise ModelError(f"{path} was exported by a newer release; upgrade imelm to open it")
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    weights = {name: torch.from_numpy(stored_weight(arrays, name)) for name in header["weights"]}
    return Checkpoint(config_from_dict(header["config"]), header["vocabulary"], weights)
