import random
import signal
from dataclasses import replace

import pytest
import torch

from training.models.network import Dropout, ResidualConfig
from training.ptb_recipes import RECIPES
from training.trainer.optimisation import Optimisation
from training.trainer.recipe import Budget, LinearDecay, MuonAdamW, Recipe


@pytest.fixture(autouse=True)
def own_cache_and_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache" / name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def seeded_on_one_thread():
    """The models here are too small to share out, and spinning threads crawl on a busy machine."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def words(tmp_path):
    """Splits in which each line is one of four sentences, so a model can learn nearly all of it."""
    sentences = ["the cat sat on a mat", "a dog ran far", "birds sing in the morning", "we like tea"]
    folder, choose = tmp_path / "words", random.Random(0).choices
    folder.mkdir()
    for split, lines in (("train", 300), ("valid", 30), ("test", 30)):
        (folder / f"{split}.txt").write_text("\n".join(choose(sentences, k=lines)) + "\n")
    return folder


@pytest.fixture
def chinese_text():
    sentences = ["我们明天去北京。", "他在西安工作，周末回家。", "现在去哪里吃饭？", "这本书很有意思！"]
    return "\n".join("".join(random.Random(line).choices(sentences, k=3)) for line in range(200)) + "\n"


@pytest.fixture
def tiny_recipes(monkeypatch):
    """`fast` with every feature that has state to resume, and `tutorial` made narrow."""
    fast = Recipe(
        ResidualConfig(0, width=16, hidden=24, feed_forward=32, blocks=1),
        batch=8,
        length=10,
        optimiser=MuonAdamW(muon_rate=0.02, adam_rate=0.03, weight_decay=0.01),
        schedule=LinearDecay(warm_up_steps=2),
        budget=Budget(2),
        dropout=Dropout(0.05, 0.05, 0.05, 0.05, 0.05, variational=True),
        shifts_text=True,
        average_from=0.6,
        spelling_rate=0.01,
        fits_temperature=True,
    )
    tutorial = RECIPES["tutorial"]
    monkeypatch.setitem(RECIPES, "fast", fast)
    monkeypatch.setitem(RECIPES, "tutorial", replace(tutorial, config=replace(tutorial.config, width=16), batch=4))


@pytest.fixture
def during_step(monkeypatch):
    """Arrange for something to happen in the nth training step from now: by default, Ctrl-C."""

    def arrange(number, event=lambda: signal.raise_signal(signal.SIGINT)):
        step, taken = Optimisation.step, []

        def counted(*arguments):
            taken.append(None)
            if len(taken) == number:
                event()
            return step(*arguments)

        monkeypatch.setattr(Optimisation, "step", counted)

    return arrange
