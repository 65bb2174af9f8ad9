"""`python -m benchmarks.gpu`, rehearsed on the CPU at toy size."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from benchmarks.gpu import __main__ as gpu
from benchmarks.gpu.check import Comparison
from training import chinese
from training.models.network import ResidualConfig
from training.ptb_recipes import RECIPES


@pytest.fixture
def command(words, chinese_text, tiny_recipes, monkeypatch):
    monkeypatch.setitem(RECIPES, "best", RECIPES["fast"])
    for name in ("FROM_SCRATCH", "ADAPTATION"):
        toy = replace(getattr(chinese, name), config=ResidualConfig(99, 8, 8, 8, blocks=1), batch=4, length=12)
        monkeypatch.setattr(chinese, name, toy)
    Path("corpus").mkdir()
    Path("corpus/notes.txt").write_text(chinese_text, "utf-8")
    return lambda options: gpu.main(["--ptb", str(words), "--corpus", "corpus", *options.split()])


def test_every_part_writes_its_figures(command):
    command("--cpu --minutes 0.002")
    check, best, dynamic, speed = (json.loads(Path(f"runs/gpu/{part}.json").read_bytes()) for part in gpu.PARTS)
    assert len(check["comparisons"]) == 9
    assert dynamic["test_perplexity"] == best["test_perplexity"] != dynamic["dynamic_test_perplexity"]
    assert min(speed["tokens_per_second"], speed["plain_tokens_per_second"]) > 0


def test_a_failed_check_stops_the_rest(command, monkeypatch):
    monkeypatch.setattr(gpu, "check", lambda *_: [Comparison("resumed", float("nan"), 100.0)])
    with pytest.raises(SystemExit, match="do not agree: resumed"):
        command("--cpu")
    assert [path.name for path in Path("runs/gpu").iterdir()] == ["check.json"]


def test_a_cpu_is_not_measured_by_mistake(command, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(SystemExit, match="no CUDA GPU"):
        command("")
