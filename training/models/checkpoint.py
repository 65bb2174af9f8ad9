"""Safetensors files that describe themselves: a network's weights, shape and vocabulary."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from imelm.errors import ModelError
from imelm.files import write_atomically
from training.models.network import Config, Network, build_network, config_from_dict

FORMAT_VERSION = 1  # raise it when an older release could no longer read what this one writes
_HEADER_KEY = "imelm"
_EXTRA_PREFIX = "training/"


@dataclass(frozen=True)
class Checkpoint:
    config: Config
    vocabulary: list[str]
    weights: dict[str, Tensor]

    def network(self) -> Network:
        """A new fp32 network on the CPU, in eval mode."""
        network = build_network(self.config)
        try:
            network.load_state_dict(self.weights)
        except RuntimeError as error:
            raise ModelError("the checkpoint's weights do not fit the network that it describes") from error
        return network.eval()

    def save(
        self, path: Path, notes: Mapping[str, Any] | None = None, extra: Mapping[str, Tensor] | None = None
    ) -> None:
        """`notes` and `extra` carry what a run needs to resume; `load_checkpoint` ignores both."""
        header = {
            "format": FORMAT_VERSION,
            "config": asdict(self.config),
            "vocabulary": self.vocabulary,
            "notes": notes or {},
        }
        tensors = self.weights | {_EXTRA_PREFIX + name: tensor for name, tensor in (extra or {}).items()}
        # Copies, because cuDNN keeps an LSTM's weights in one buffer and safetensors refuses shared ones.
        tensors = {name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
        write_atomically(path, save(tensors, {_HEADER_KEY: json.dumps(header, ensure_ascii=False)}))


def load_checkpoint(path: Path | str) -> Checkpoint:
    """Read a checkpoint file, or the one in a run's folder."""
    path = Path(path)
    return load_with_notes(path / "model.safetensors" if path.is_dir() else path)[0]


def load_with_notes(path: Path) -> tuple[Checkpoint, dict[str, Any], dict[str, Tensor]]:
    """Everything that `Checkpoint.save` was given."""
    with _reporting_damage(path):
        metadata, weights = _read(path)
        header = json.loads(metadata[_HEADER_KEY])
        if header["format"] > FORMAT_VERSION:
            raise ModelError(f"{path} was written by a newer release; upgrade imelm to open it")
        extra_names = [name for name in weights if name.startswith(_EXTRA_PREFIX)]
        extra = {name.removeprefix(_EXTRA_PREFIX): weights.pop(name) for name in extra_names}
        checkpoint = Checkpoint(config_from_dict(header["config"]), header["vocabulary"], weights)
        return checkpoint, header["notes"], extra


def _read(path: Path) -> tuple[dict[str, str], dict[str, Tensor]]:
    with safe_open(path, "pt") as file:
        # Cloned, so that nothing keeps the file mapped while a later save replaces it.
        names = file.keys()
        return file.metadata() or {}, {name: file.get_tensor(name).clone() for name in names}


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise ModelError(f"{path}: no such checkpoint") from error
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged or is not an imelm checkpoint ({error})") from error
