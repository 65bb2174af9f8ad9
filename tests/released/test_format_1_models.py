"""The models in format-1/ were written by release 0.1.0. They never change, and every release must run them."""

from pathlib import Path

import pytest

import imelm
from training.export.onnx_file import export, restore
from training.models.checkpoint import load_checkpoint

FROZEN = Path(__file__).with_name("format-1")
LOG_PROB = -23.8478  # of 现在去哪 after 你好，西安。, as that release computed it


def log_prob(model):
    return imelm.rank(["现在去哪"], "你好，西安。", model=model)[0].log_prob


def test_the_exported_model_runs_and_can_be_trained_on():
    assert log_prob(FROZEN / "model.onnx") == pytest.approx(LOG_PROB, abs=0.01)
    assert imelm.convert("xianzai", "你好，西安。", model=FROZEN / "model.onnx")[0].syllables
    assert restore(FROZEN / "model.onnx").network().config == load_checkpoint(FROZEN / "checkpoint.safetensors").config


def test_the_checkpoint_opens_whole(tmp_path):
    checkpoint = load_checkpoint(FROZEN / "checkpoint.safetensors")
    assert sum(float(weight.sum()) for weight in checkpoint.network().state_dict().values()) == pytest.approx(
        59.565, abs=0.01
    )
    export(checkpoint, tmp_path / "model.onnx")
    assert log_prob(tmp_path / "model.onnx") == pytest.approx(LOG_PROB, abs=0.01)
