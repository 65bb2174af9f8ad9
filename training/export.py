"""Turn a checkpoint into the file that the engine runs, or such a file back into a checkpoint."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper

from imelm.errors import ImelmError, ModelError
from imelm.files import write_atomically
from imelm.model import FORMAT_VERSION, HEADER_KEY
from training.checkpoint import Checkpoint, load_checkpoint
from training.network import ResidualLSTM, config_from_dict
from training.step_graph import OPSETS, step_graph, stored_weight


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


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.export", description=__doc__)
    parser.add_argument("source", type=Path, help="a checkpoint, or an .onnx model to turn back into one")
    parser.add_argument("target", type=Path, help="the file to write")
    options = parser.parse_args(arguments)
    try:
        if options.target.exists() and options.target.samefile(options.source):
            raise ModelError(f"{options.target} is the source; name another file to write")
        if options.source.suffix == ".onnx":
            restore(options.source).save(options.target)
        else:
            export(load_checkpoint(options.source), options.target)
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
