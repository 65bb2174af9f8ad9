import json

import pytest
import torch
from safetensors.torch import save_file

from imelm.errors import ModelError
from training.models.checkpoint import Checkpoint, load_checkpoint
from training.models.network import PlainConfig, ResidualConfig, build_network

RESIDUAL = ResidualConfig(3, width=4, hidden=6, feed_forward=8, blocks=1)


def checkpoint_of(config):
    return Checkpoint(config, ["<s>", "一", "二"], build_network(config).state_dict())


@pytest.mark.parametrize("config", [RESIDUAL, PlainConfig(3, width=4, layers=2)])
def test_a_checkpoint_comes_back_whole(config, tmp_path):
    saved = checkpoint_of(config)
    saved.save(tmp_path / "model.safetensors", {"steps": 3}, {"moment": torch.ones(2)})
    for loaded in (load_checkpoint(tmp_path / "model.safetensors"), load_checkpoint(tmp_path)):
        assert (loaded.config, loaded.vocabulary) == (config, saved.vocabulary)
        torch.testing.assert_close(loaded.network().state_dict(), saved.weights, rtol=0, atol=0)


def test_format_1_opens_and_a_later_format_asks_for_an_upgrade(tmp_path):
    """The header is spelt out, so that a change which would strand users' files fails here."""
    sizes = {
        "vocabulary_size": 3,
        "width": 4,
        "hidden": 6,
        "feed_forward": 8,
        "blocks": 1,
        "kind": "residual",
    }
    for version in (1, 99):
        header = {"format": version, "config": sizes, "vocabulary": ["a", "b", "c"], "notes": {}}
        save_file(checkpoint_of(RESIDUAL).weights, tmp_path / str(version), {"imelm": json.dumps(header)})
    assert load_checkpoint(tmp_path / "1").network().config == RESIDUAL
    with pytest.raises(ModelError, match="newer release"):
        load_checkpoint(tmp_path / "99")


def test_missing_cut_and_mismatched_files_are_named(tmp_path):
    path = tmp_path / "model.safetensors"
    with pytest.raises(ModelError, match="no such checkpoint"):
        load_checkpoint(path)
    checkpoint_of(RESIDUAL).save(path)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(ModelError, match=r"model\.safetensors is damaged"):
        load_checkpoint(path)
    Checkpoint(RESIDUAL, ["a", "b", "c"], {"bias": torch.zeros(3)}).save(path)
    with pytest.raises(ModelError, match="do not fit"):
        load_checkpoint(path).network()


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError("No space left on device")

    path = tmp_path / "model.safetensors"
    checkpoint_of(RESIDUAL).save(path)
    before = path.read_bytes()
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        checkpoint_of(RESIDUAL).save(path)
    assert path.read_bytes() == before
