import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import training
from training import ptb
from training.trainer.hardware import can_compile


def test_a_cpu_held_to_avx2_trains_in_fp32():
    script = "from training.trainer.hardware import has_bf16_instructions as has; print(has())"
    environment = os.environ | {"ATEN_CPU_CAPABILITY": "avx2"}
    root = Path(training.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=root, text=True) == "False\n"


def test_a_compiler_that_fails_costs_one_line(monkeypatch, capsys):
    def without_headers(function):
        raise RuntimeError("Python.h: No such file or directory\ncompilation terminated.")

    monkeypatch.setattr(torch, "compile", without_headers)
    assert not can_compile(torch.device("cpu"))
    (line,) = capsys.readouterr().err.splitlines()
    assert "uncompiled" in line and "Python.h" in line


@pytest.mark.usefixtures("tiny_recipes")
def test_a_card_without_kernels_gets_one_line_that_names_cpu(words, monkeypatch, capsys):
    def too_old(device):
        raise RuntimeError("CUDA error: no kernel image is available\nFor debugging consider passing...")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "set_device", too_old)
    assert ptb.main(["--data", str(words)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "no kernel image" in line and "--cpu" in line
