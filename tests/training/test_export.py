from dataclasses import asdict

import numpy as np
import onnx
import pytest
import torch

import imelm
from imelm.assets import SHIPPED_MODEL
from imelm.errors import ModelError
from imelm.lm.model import Model
from imelm.lm.tokens import CLASSES, PUNCTUATION
from training.export.__main__ import main
from training.export.onnx_file import export, restore
from training.models.checkpoint import Checkpoint, load_checkpoint
from training.models.network import ResidualConfig, build_network


@pytest.fixture
def tiny():
    vocabulary = [*CLASSES, *PUNCTUATION, *"现在去哪西安"]
    config = ResidualConfig(len(vocabulary), width=32, hidden=24, feed_forward=48, blocks=2)
    weights = {name: torch.randn_like(w) * 0.2 for name, w in build_network(config).state_dict().items()}
    return Checkpoint(config, vocabulary, weights)


def assert_steps_match(model, network):
    texts = ["现在去哪西安，", "西安在去哪现。", "去去去去去去去"]
    tokens = np.array([[0, *model.vocabulary.encode(text)] for text in texts], np.int64).T
    with torch.no_grad():
        features, _ = network(torch.from_numpy(tokens))
        log_probs, word_ends = network.logits(features).log_softmax(-1), network.word_end(features).sigmoid()
    state, divergences = [model.zero_state] * len(texts), []
    for row, expected, word_end in zip(tokens, log_probs.numpy(), word_ends.numpy(), strict=True):
        step = model.step(row, state)
        assert (model.step(row[:1], state[:1]).log_probs == step.log_probs[:1]).all()
        assert step.word_end == pytest.approx(word_end, abs=0.06)
        divergences.append((np.exp(expected) * (expected - step.log_probs)).sum(axis=1))
        state = step.next_state
    assert np.mean(divergences) < 0.01


def test_the_exported_step_matches_torch(tiny, tmp_path):
    export(tiny, tmp_path / "tiny.onnx")
    assert_steps_match(Model(tmp_path / "tiny.onnx"), tiny.network())
    assert imelm.convert("xianzai", model=tmp_path / "tiny.onnx")[0].ends[-1] == 7


def test_the_shipped_model_matches_its_own_checkpoint():
    assert_steps_match(Model(), restore(SHIPPED_MODEL).network())


def test_an_export_turns_back_into_its_checkpoint(tiny, tmp_path):
    export(tiny, tmp_path / "tiny.onnx")
    main([str(tmp_path / "tiny.onnx"), str(tmp_path / "back.safetensors")])
    back = load_checkpoint(tmp_path / "back.safetensors")
    assert (asdict(back.config), back.vocabulary) == (asdict(tiny.config), tiny.vocabulary)
    for name, weight in tiny.weights.items():
        assert (back.weights[name] - weight).abs().max() <= weight.abs().max() / 250


def test_no_pair_of_products_can_overflow_without_vnni():
    """Such processors add two products of an activation and a weight in 16 bits."""
    graph = onnx.load(SHIPPED_MODEL).graph
    constants = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = [*graph.node, *(inner for node in graph.node for each in node.attribute for inner in each.g.node)]
    makers = {node.output[0]: node for node in nodes}
    products = [node for node in nodes if node.op_type == "MatMulIntegerToFloat"]
    assert len(products) == 21
    for node in products:
        _, weights, scale, _, zero = node.input
        highest = round(1 / constants[makers[scale].input[1]].item()) + constants[zero].item()
        assert 2 * highest * np.abs(constants[weights].astype(int)).max() < 2**15


def test_restoring_something_else_is_refused(tmp_path):
    (tmp_path / "text.onnx").write_text("hello")
    with pytest.raises(ModelError, match="not an exported"):
        restore(tmp_path / "text.onnx")
