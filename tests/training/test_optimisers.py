import pytest
import torch
from torch import nn

from training.models.sampled_softmax import sample_words
from training.trainer.muon import Muon
from training.trainer.spelling import SpellingAdam


@pytest.mark.parametrize("shape", [(24, 8), (8, 24)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_muon_takes_torchs_steps_in_any_precision(shape, dtype):
    start = torch.randn(shape)
    ours, theirs = nn.Parameter(start.clone()), nn.Parameter(start.clone())
    optimisers = Muon([ours], 0.1, 0.2, 5, dtype), torch.optim.Muon([theirs], 0.1, 0.2)
    for _ in range(3):
        ours.grad = theirs.grad = 1e-6 * torch.randn(shape)
        for optimiser in optimisers:
            optimiser.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - start).norm()


def test_a_word_learns_from_those_spelt_like_it_and_from_no_other():
    embedding = nn.Parameter(torch.zeros(6, 2))
    optimiser = SpellingAdam(embedding, ["walked", "talked", "asked", "moved", "cat", "a"], 0.1, (0.9, 0.98))
    embedding.grad = torch.zeros(6, 2).index_fill(0, torch.tensor([0]), -1)
    optimiser.step()
    assert embedding[:, 0].tolist() == pytest.approx([0.1] * 4 + [0] * 2)


def test_sampled_words_hold_the_targets_and_weigh_as_much_as_the_vocabulary():
    counts, targets, scores = 5000 / torch.arange(1, 1001), torch.tensor([900, 3, 900, 41]), torch.rand(1000)
    samples = [sample_words(targets, counts, others=100) for _ in range(300)]
    for words, log_weights, places in samples:
        assert len(set(words.tolist())) == 128
        assert torch.equal(words[places], targets) and not log_weights[places].any()
    estimates = torch.stack([scores[words] @ log_weights.exp() for words, log_weights, _ in samples])
    assert estimates.mean().item() == pytest.approx(scores.sum().item(), rel=0.02)
    assert sample_words(targets, counts, others=999) is None
