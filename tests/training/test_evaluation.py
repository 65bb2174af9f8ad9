import math
from copy import deepcopy
from itertools import count, islice

import pytest
import torch

from training.data.batches import IGNORED, Streams, every_token, prefetched
from training.models.network import ResidualConfig, ResidualLSTM
from training.trainer.evaluation import DynamicEvaluation, best_temperature, perplexity


@pytest.fixture
def network():
    network = ResidualLSTM(ResidualConfig(12, width=8, hidden=8, feed_forward=8, blocks=1))
    torch.nn.init.normal_(network.embed.weight, std=0.3)
    return network


def test_perplexity_is_the_chain_rule_over_every_token(network):
    tokens, previous, state, total = torch.randint(12, (23,)), torch.tensor(0), None, 0.0
    for token in tokens:
        features, state = network.eval()(previous.view(1, 1), state)
        total += network.logits(features).log_softmax(-1)[0, 0, token].item()
        previous = token
    assert perplexity(network, every_token(tokens, 0, length=5)) == pytest.approx(math.exp(-total / 23))


def test_columns_score_each_token_once():
    targets = torch.cat([batch.targets for batch in every_token(torch.arange(1, 24), 0, columns=4, length=4)])
    assert targets.t().flatten().tolist() == [*range(1, 24), IGNORED]


def test_streams_continue_within_an_epoch_and_start_afresh_after_it():
    streams = Streams(torch.arange(23), batch=2, length=3)
    batches = [streams.at(step) for step in range(4)]
    assert [batch.continues for batch in batches] == [False, True, True, False]
    assert batches[1].inputs.t().tolist() == [[3, 4, 5], [14, 15, 16]]
    assert batches[1].targets.t().tolist() == [[4, 5, 6], [15, 16, 17]]


def test_prefetched_batches_come_in_order():
    streams = Streams(torch.arange(99), batch=2, length=3)
    assert [int(batch.inputs[0, 0]) for batch in islice(prefetched(streams, count(2)), 3)] == [6, 9, 12]


def test_the_temperature_undoes_overconfidence(network):
    odds = torch.arange(12.0) / 3
    batches = list(every_token(odds.softmax(0).multinomial(20_000, replacement=True), 0, columns=100, length=100))
    with torch.no_grad():
        network.norm_out.weight.zero_()
        network.bias.copy_(1.09 * odds)
    assert best_temperature(network, batches) == 1.09


def test_dividing_the_logits_is_exact(network):
    def logits():
        return network.eval().logits(network(torch.arange(12)[:, None])[0])

    torch.nn.init.normal_(network.norm_out.bias)
    before = logits()
    network.divide_logits(1.1)
    torch.testing.assert_close(logits(), before / 1.1)


def test_dynamic_evaluation_learns_from_the_past_only_and_restores_the_network(network):
    weights, repeating = deepcopy(network.state_dict()), torch.tensor([3, 7, 5] * 60)
    streams = Streams(torch.randint(12, (200,)), batch=4, length=10)
    dynamic = DynamicEvaluation.calibrate(network, map(streams.at, range(4)))
    static = perplexity(network, every_token(repeating, 0, length=512))

    assert dynamic.perplexity(every_token(repeating, 0, length=6), rate=0.01) < static / 2
    assert dynamic.perplexity(every_token(repeating, 0, length=512), rate=0.01) == pytest.approx(static)
    torch.testing.assert_close(network.state_dict(), weights, rtol=0, atol=0)
