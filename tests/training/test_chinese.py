import json
from pathlib import Path

import pytest
import torch

import imelm
from imelm.lm.tokens import FIRST_HAN, START, Vocabulary
from training import chinese
from training.data.batches import IGNORED
from training.data.corpus import ALL_TOKENS, ids_in, tokenise
from training.data.fingerprint import fingerprint
from training.data.windows import Windows
from training.models.checkpoint import Checkpoint, load_checkpoint
from training.models.network import PlainConfig, ResidualConfig, build_network
from training.trainer.hardware import Hardware
from training.trainer.rehearsal import Rehearsal

TINY = "--width 32 --blocks 1 --batch 8 --rate 40 --epochs 25"


@pytest.fixture
def command(chinese_text):
    Path("notes.txt").write_text(chinese_text, "utf-8")
    return lambda options: chinese.main(["notes.txt", "--cpu", *options.split()])


def result_of(folder):
    return json.loads(Path(folder, "result.json").read_bytes())


def test_from_text_through_a_resume_and_an_adaptation_to_conversion(command, during_step, chinese_text, capsys):
    during_step(30)
    assert command(f"{TINY} --out first") == 130
    assert command(f"{TINY} --out first") == 0
    assert "Resuming first at step 30" in capsys.readouterr().out
    assert result_of("first")["valid_perplexity"] < 2
    assert imelm.convert("tazaixiangongzuo", model=Path("first/model.onnx"))[0].text == "他在西安工作"

    checkpoint = load_checkpoint("first")
    tokens = torch.tensor([START, *Vocabulary(checkpoint.vocabulary).encode("我们明天去北京").tolist()])
    network = checkpoint.network()
    ends = network.word_end(network(tokens[:, None])[0])[1:].flatten() > 0
    assert ends.tolist() == [False, True, False, True, True, False, True]

    Path("notes.txt").write_text(chinese_text.replace("西安", "北京"), "utf-8")
    assert command("--init first/model.onnx --rate 200 --out second") == 0
    assert result_of("second")["valid_perplexity"] < result_of("second")["initial_valid_perplexity"]
    before, after = (
        imelm.rank(["他在北京工作"], model=Path(folder, "model.onnx"))[0].log_prob for folder in ("first", "second")
    )
    assert after > before + 1


def test_the_shipped_model_adapts(command):
    assert command("--init shipped --batch 2 --epochs 0.05 --rate 10 --out run") == 0
    assert result_of("run")["valid_perplexity"] < result_of("run")["initial_valid_perplexity"]
    assert imelm.convert("nihao", model=Path("run/model.onnx"))[0].text == "你好"


def test_a_run_of_0_1_0_is_known_by_its_settings():
    assert fingerprint(chinese.ADAPTATION.settings()) == "7c4adf4f9f70d9dd"  # as that release computed it


def test_rehearsal_follows_the_teachers_odds_and_repeats_after_a_resume():
    vocabulary = [*ALL_TOKENS.tokens[:FIRST_HAN], "甲", "乙", "丙"]
    teacher = build_network(ResidualConfig(len(vocabulary), width=4, hidden=4, feed_forward=4, blocks=1))
    with torch.no_grad():
        teacher.embed.weight.zero_()
        teacher.bias.copy_(torch.tensor([0] * FIRST_HAN + [0.8, 0.2, 0]).log())
        teacher.word_end.bias.fill_(50)
    windows = Windows(tokenise("丙" * 99), ids_in(vocabulary), batch=2, length=30, seed=1)
    first, resumed = (Rehearsal(windows, teacher, 50, Hardware(torch.device("cpu"), torch.float32)) for _ in "12")
    batches = [first.at(step) for step in range(5)]

    own, sampled = batches[0].targets.split([2, 50], dim=1)
    assert (own == FIRST_HAN + 2).all()
    assert (sampled == FIRST_HAN).float().mean() == pytest.approx(0.8, abs=0.04)
    assert batches[0].word_ends[:, -1].tolist() == [IGNORED] + [1] * 29
    assert len({str(batch.targets.tolist()) for batch in batches}) == 5
    assert torch.equal(resumed.at(4).targets, batches[4].targets)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--init absent.safetensors", "absent.safetensors: no such checkpoint"),
        ("--init notes.txt", "notes.txt is damaged or is not an imelm checkpoint"),
        ("--init english.safetensors", "not that of a Chinese character model"),
        ("--init shipped --width 64", "keeps its shape"),
        ("--json .", "is a folder"),
    ],
)
def test_bad_options_get_one_line_before_any_training(command, capsys, options, message):
    config = PlainConfig(2, width=2, layers=1)
    Checkpoint(config, ["a", "b"], build_network(config).state_dict()).save(Path("english.safetensors"))
    assert command(options) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("runs").exists()
