from copy import deepcopy

import pytest
import torch
import torch.nn.functional as F

from training.data.batches import every_token
from training.models import kernels
from training.models.network import Dropout, PlainConfig, ResidualConfig, build_network
from training.ptb_recipes import RECIPES
from training.trainer.evaluation import perplexity
from training.trainer.hardware import has_bf16_instructions

CONFIGS = [
    PlainConfig(30, width=12, layers=2),
    ResidualConfig(30, width=12, hidden=20, feed_forward=16, blocks=2),
]


def random_network(config, dropout=None):
    network = build_network(config, dropout or Dropout())
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    return network


@pytest.mark.parametrize("config", CONFIGS)
def test_carrying_the_state_equals_reading_in_one_piece(config):
    network, tokens = random_network(config).eval(), torch.randint(30, (9, 3))
    first, state = network(tokens[:4])
    second, _ = network(tokens[4:], state)
    torch.testing.assert_close(torch.cat((first, second)), network(tokens)[0])


@pytest.mark.parametrize("config", CONFIGS)
@pytest.mark.parametrize("widest_fused", [0, 512], ids=["by hand", "fused"])
@pytest.mark.parametrize(("bf16", "tolerance"), [(False, 1e-4), (True, 0.06)])
def test_training_kernels_give_torchs_loss_and_gradients(config, widest_fused, bf16, tolerance, monkeypatch):
    if bf16 and not has_bf16_instructions():
        pytest.skip("the trainer uses bf16 only where the processor has it")
    monkeypatch.setattr(kernels, "_WIDEST_FUSED_LSTM", widest_fused)
    monkeypatch.setattr(kernels, "_LOGITS_AT_ONCE", 200)
    fast = random_network(config).train()
    reference = deepcopy(fast).eval()
    tokens, targets = torch.randint(30, (7, 3)), torch.randint(30, (21,))
    with torch.no_grad():
        _, state = reference(tokens)

    features, expected_state = reference(tokens, state)
    expected = F.cross_entropy(reference.logits(features).flatten(0, 1), targets)
    with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
        features, after = fast(tokens, state)
        loss = kernels.softmax_loss(features.flatten(0, 1), fast.softmax_weight, fast.bias, targets)
    (3 * expected).backward()
    (3 * loss).backward()

    pairs = [(loss, expected), *zip(after[-1], expected_state[-1], strict=True)]
    weights = zip(fast.parameters(), reference.parameters(), strict=True)
    pairs += [(ours.grad, theirs.grad) for ours, theirs in weights if theirs.grad is not None]
    for ours, theirs in pairs:
        assert (ours - theirs).norm() <= tolerance * theirs.norm()


@pytest.mark.parametrize("config", CONFIGS)
@pytest.mark.parametrize("place", ["words", "input", "hidden", "output", "recurrent_weights"])
def test_each_dropout_acts_in_training_only(config, place):
    network, tokens = random_network(config, Dropout(**{place: 0.5})), torch.randint(30, (6, 2))
    assert not torch.equal(network.train()(tokens)[0], network(tokens)[0])
    assert torch.equal(network.eval()(tokens)[0], network(tokens)[0])


def test_variational_dropout_keeps_one_mask_and_the_mean():
    dropped = Dropout(variational=True).apply(torch.ones(5, 100, 100), 0.3)
    assert (dropped == dropped[0]).all()
    assert dropped.mean() == pytest.approx(1, abs=0.03)


def test_the_tutorial_model_starts_as_tensorflows_does():
    network = RECIPES["tutorial"].new_network(torch.ones(10_000))
    learnt = sum(p.numel() for p in network.parameters() if p.requires_grad)
    assert learnt == 2 * 10_000 * 200 + 10_000 + 2 * (400 * 800 + 800)
    for weight in (network.embed.weight, network.softmax, network.bias, network.layers[1].weight_hh_l0):
        assert 0.049 < weight.abs().max() <= 0.05
    bias = network.layers[0].bias_ih_l0 + network.layers[0].bias_hh_l0
    assert bias.tolist() == [0] * 200 + [1] * 200 + [0] * 400


@pytest.mark.parametrize("width", [256, 512])
def test_a_new_residual_network_is_no_worse_than_a_uniform_guess(width):
    counts, network = 1e5 / torch.arange(1, 1001), build_network(ResidualConfig(1000, width, 8, 8, blocks=1))
    network.initialise(counts)
    tokens = counts.multinomial(500, replacement=True)
    assert perplexity(network, every_token(tokens, 0, length=500)) < 1000 / 3


def test_the_small_recipe_halves_its_rate_after_four_epochs():
    factors = [RECIPES["small"].schedule.factor(0, epoch, 0) for epoch in range(6)]
    assert factors == [1, 1, 1, 1, 0.5, 0.25]


def test_the_best_recipe_is_within_24m_parameters():
    with torch.device("meta"):
        assert sum(p.numel() for p in build_network(RECIPES["best"].config).parameters()) <= 24e6
