import json
import math
import os
import re
import subprocess
import sys
import time
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
import torch
from filelock import FileLock

import training
from training import ptb
from training.data.treebank import load_splits
from training.models.checkpoint import load_checkpoint
from training.models.network import NO_DROPOUT
from training.ptb_recipes import RECIPES
from training.trainer.hardware import Hardware
from training.trainer.loop import train
from training.trainer.optimisation import Optimisation, _Objective
from training.trainer.recipe import SGD
from training.trainer.run import RunRequest

pytestmark = pytest.mark.usefixtures("tiny_recipes")
ROOT = Path(training.__file__).parents[1]


@pytest.fixture
def command(words):
    return lambda options="": ptb.main(["--data", str(words), "--cpu", *options.split()])


def result_of(folder):
    return json.loads(Path(folder, "result.json").read_bytes())


def assert_same_model(first, second, tolerance=0.0):
    torch.testing.assert_close(load_checkpoint(first).weights, load_checkpoint(second).weights, rtol=0, atol=tolerance)


def test_the_lstm_and_longer_counts_beat_the_unigram(command):
    scores = {}
    for recipe in ("unigram", "bigram", "trigram", "kn5", "fast"):
        assert command(f"--recipe {recipe} --json results/{recipe}.json") == 0
        scores[recipe] = json.loads(Path(f"results/{recipe}.json").read_bytes())["test_perplexity"]
    assert 1 < scores["trigram"] < scores["bigram"] < scores["unigram"]
    assert max(scores["kn5"], scores["fast"]) < scores["unigram"] / 4


def test_the_default_run_prints_and_leaves_its_results(command, capsys):
    assert command() == 0
    (folder,) = Path("runs").glob("tutorial-*")
    result = result_of(folder)
    assert [point["epoch"] for point in result["curve"]] == [1, 2]
    assert f"test perplexity {result['test_perplexity']:.2f}" in capsys.readouterr().out
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert not (folder / "resume.safetensors").exists()


@pytest.mark.parametrize(("recipe", "step"), [("tutorial", 5), ("fast", 33)])
def test_ctrl_c_and_the_same_command_give_the_unbroken_result(command, during_step, capsys, recipe, step):
    command(f"--recipe {recipe} --out unbroken")
    during_step(step)
    assert command(f"--recipe {recipe} --out broken") == 130
    assert command(f"--recipe {recipe} --out broken") == 0
    assert f"Resuming broken at step {step}" in capsys.readouterr().out
    assert_same_model("broken", "unbroken")


def test_a_killed_run_resumes_from_its_last_save(command, during_step, monkeypatch, capsys):
    command("--out unbroken")
    monkeypatch.setattr("training.trainer.loop._SECONDS_PER_SAVE", 0)
    during_step(4, lambda: sys.exit("killed"))
    with pytest.raises(SystemExit):
        command("--out broken")
    command("--out broken")
    assert "Resuming broken at step 3" in capsys.readouterr().out
    assert_same_model("broken", "unbroken")


def test_an_unfinished_run_takes_a_new_budget(command, during_step):
    during_step(15)
    command("--out run --epochs 50")
    assert command("--out run --epochs 1") == 1
    assert command("--out run --epochs 3") == 0
    assert result_of("run")["epochs"] == 3


def test_a_finished_run_is_given_more_epochs(command, during_step, capsys):
    command("--out unbroken --epochs 3")
    command("--out run")
    assert command("--out run --epochs 1") == 1
    assert "already past 1 epochs" in capsys.readouterr().err
    during_step(3)
    assert [command("--out run --epochs 3"), command("--out run --epochs 3")] == [130, 0]
    assert_same_model("run", "unbroken")
    assert result_of("run")["test_perplexity"] == result_of("unbroken")["test_perplexity"]
    assert [point["epoch"] for point in result_of("run")["curve"]] == [1, 2, 3]


def test_progress_lines_give_the_time_left(command, capsys):
    command("--epochs 10")
    assert re.search(r"step 100 \(\d+%\): perplexity .* tokens/s, \d\d:\d\d left", capsys.readouterr().out)


def test_a_diverged_run_says_so_and_saves_no_model(command, monkeypatch, capsys):
    monkeypatch.setitem(RECIPES, "tutorial", replace(RECIPES["tutorial"], optimiser=SGD(rate=math.inf)))
    assert command("--out run") == 1
    assert "diverged" in capsys.readouterr().err
    assert not list(Path("run").glob("*.safetensors"))


def test_a_sampled_softmax_learns_what_the_whole_one_does(command, words, monkeypatch):
    with (words / "train.txt").open("a") as file:
        print(*range(300), file=file)
    command("--recipe fast --out whole")
    monkeypatch.setitem(RECIPES, "fast", replace(RECIPES["fast"], sampled_words=20))
    command("--recipe fast --out sampled")
    whole, sampled = (result_of(folder)["test_perplexity"] for folder in ("whole", "sampled"))
    assert sampled != whole and sampled == pytest.approx(whole, rel=0.1)


def test_compiling_is_off_the_clock_and_changes_nothing(words, monkeypatch):
    clock, compiled = [0.0], set()

    def slow_compile(function):
        def first_call_takes_an_hour(*arguments):
            clock[0] += 3600 * (function not in compiled)
            compiled.add(function)
            return function(*arguments)

        return first_call_takes_an_hour

    monkeypatch.setattr(torch, "compile", slow_compile)
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0] + time.monotonic())
    task = ptb.build_task(RECIPES["fast"], load_splits(words), seed=1)
    for compiles in (False, True):
        hardware = Hardware(torch.device("cpu"), torch.float32, compiles)
        with RunRequest("fast", task.recipe, {}, Path(str(compiles))).open(hardware) as run:
            _, summary = train(task, run, hardware)
    assert summary["train_seconds"] < 3600 <= clock[0]
    assert_same_model("True", "False")


def test_a_budget_in_minutes_ends_the_run(command):
    assert command("--out run --minutes 0.002") == 0
    assert result_of("run")["train_seconds"] >= 0.12


def test_another_run_is_neither_resumed_nor_overwritten(command, words, capsys):
    command("--out run")
    model = Path("run/model.safetensors").read_bytes()
    assert command("--out run") == 0
    assert command("--out run --seed 2") == 1
    (words / "test.txt").write_text("we like tea")
    assert command("--out run") == 1
    assert command(f"--out {words.name} --restart") == 1
    with FileLock("run/.lock"):
        assert command("--out run --restart") == 1
    output = capsys.readouterr()
    assert "already finished" in output.out
    for cause in ("different seed", "different text", "holds no run", "another process"):
        assert cause in output.err
    assert Path("run/model.safetensors").read_bytes() == model
    assert command("--out run --seed 2 --restart") == 0
    assert result_of("run")["seed"] == 2


def test_dynamic_evaluation_is_added_to_a_finished_run(command):
    command("--out run")
    static = result_of("run")
    command("--out run --dynamic")
    result = result_of("run")
    assert static.items() < result.items()
    assert result["dynamic_test_perplexity"] < result["test_perplexity"]


def test_too_little_text_names_the_file(command, words, capsys):
    (words / "train.txt").write_text("a few words")
    assert command() == 1
    assert "train.txt has too little text" in capsys.readouterr().err


@pytest.mark.parametrize("clip", [0.5, 1000])
def test_an_sgd_step_is_the_textbook_one(words, clip):
    recipe = replace(RECIPES["tutorial"], dropout=NO_DROPOUT, optimiser=SGD(clip=clip))
    task = ptb.build_task(recipe, load_splits(words), seed=1)
    optimisation = Optimisation(task, Hardware(torch.device("cpu"), torch.float32))
    reference, batch = deepcopy(optimisation.network).eval(), task.batches.at(0)
    logits = reference.logits(reference(batch.inputs)[0])
    losses = torch.nn.functional.cross_entropy(logits.transpose(1, 2), batch.targets, reduction="none")
    losses.sum(0).mean().backward()
    torch.nn.utils.clip_grad_norm_(reference.parameters(), clip)
    torch.optim.SGD(reference.parameters(), lr=0.25).step()

    assert optimisation.step(batch, rate_factor=0.25, progress=0).item() == pytest.approx(losses.mean().item())
    torch.testing.assert_close(optimisation.network.state_dict(), reference.state_dict())


def test_an_fp16_overflow_spares_the_weights_and_lowers_the_scale(words):
    """The GPU's loss scaling, on the CPU."""
    task = ptb.build_task(RECIPES["fast"], load_splits(words), seed=1)
    optimisation = Optimisation(task, Hardware(torch.device("cpu"), torch.float16))
    optimisation.restore(
        optimisation.network.state_dict(), optimisation.snapshot() | {"loss_scale": torch.tensor(2.0**28)}
    )
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        losses = [optimisation.step(task.batches.at(step), 1.0, 0.0) for step in range(40)]
    assert optimisation.snapshot()["loss_scale"] < 2**28
    assert losses[-1] < losses[0] / 2


@pytest.mark.parametrize("name", ["tutorial", "fast"])
def test_the_gpus_branches_compile_whole_and_reach_every_weight(words, monkeypatch, name):
    """On the meta device, which is no CPU and has shapes but no values."""
    monkeypatch.setattr(torch, "compile", partial(torch.compile, backend="eager", fullgraph=True))
    task = ptb.build_task(RECIPES[name], load_splits(words), seed=1)
    network, batch = task.new_network().to("meta"), task.batches.at(0).map(lambda tensor: tensor.to("meta"))
    objective = _Objective(network, word_end_weight=0.3, compiles=True)
    _, _, state = objective(batch.inputs, batch.targets, batch.targets % 2, None)
    objective(batch.inputs, batch.targets, batch.targets % 2, state)[0].backward()
    assert [name for name, weight in network.named_parameters() if weight.requires_grad and weight.grad is None] == []


def test_a_step_reads_no_value_back(words, monkeypatch):
    """Each reading would make the program wait for a GPU."""
    task = ptb.build_task(RECIPES["fast"], load_splits(words), seed=1)
    optimisation = Optimisation(task, Hardware(torch.device("cpu"), torch.float16))
    with monkeypatch.context() as patch, torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        for reading in ("item", "tolist", "__float__", "__bool__"):
            patch.setattr(torch.Tensor, reading, None)
        loss = optimisation.step(task.batches.at(0), 1.0, progress=0.9)
    assert loss > 0


def test_a_run_resumes_on_the_gpu_if_there_is_one(words, during_step):
    arguments = ["--data", str(words), "--recipe", "fast", "--dynamic", "--out", "run"]
    during_step(33)
    assert [ptb.main(arguments), ptb.main(arguments)] == [130, 0]
    result = result_of("run")
    assert (result["hardware"]["precision"] == "float16") == torch.cuda.is_available()
    assert max(result["test_perplexity"], result["dynamic_test_perplexity"]) < 4


def under_torchrun(*arguments, check=True):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"}
    command = [*torchrun, "--nproc-per-node=2", *arguments]
    return subprocess.run(command, env=environment, check=check, timeout=300, stderr=subprocess.PIPE, text=True)


def test_a_refused_folder_under_torchrun_is_reported_once(words):
    done = under_torchrun("-m", "training.ptb", "--cpu", "--data", words, "--out", words, check=False)
    assert done.returncode == 1
    assert done.stderr.count("holds no run") == 1
    assert "[rank" not in done.stderr  # which torch puts before each line of a process's traceback


def test_two_processes_under_torchrun_learn_what_one_does(command, words):
    options = "--recipe small --fp32 --epochs 1"
    command(f"{options} --out one")
    under_torchrun("-m", "training.ptb", "--cpu", "--data", words, "--out", "two", *options.split())
    assert result_of("two")["hardware"]["processes"] == 2
    assert_same_model("two", "one", tolerance=1e-4)


@pytest.mark.parametrize(("ending", "saved"), [("finished", "model"), ("interrupted", "resume")])
def test_no_communication_thread_outlives_the_process_group(words, ending, saved):
    """Now and then, one that does aborts the process or hangs it."""
    script = Path(__file__).with_name("list_threads.py")
    under_torchrun(script, ending, "--cpu", "--data", words, "--epochs", "1", "--out", "run")
    assert Path(f"run/{saved}.safetensors").exists()
    for rank in range(2):
        names = Path(f"threads{rank}").read_text()
        assert names and "gloo" not in names


def test_without_the_train_extra_the_command_says_so_in_one_line():
    without_packages = [sys.executable, "-S", "-m", "training.ptb"]
    done = subprocess.run(without_packages, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "`train` extra" in line


def test_without_the_train_extra_the_import_can_be_caught():
    script = "try: import training\nexcept ImportError as error: print(error)"
    assert "`train` extra" in subprocess.check_output([sys.executable, "-S", "-c", script], cwd=ROOT, text=True)
