from pathlib import Path

import numpy as np
import pytest

from imelm.lm.model import load_model

FORMAT_1 = Path(__file__).parents[1] / "released/format-1/model.onnx"
TEXT = "你好，西安。现在去哪 OK 12"


@pytest.fixture(params=[None, FORMAT_1], ids=["shipped", "format 1"])
def model(request):
    return load_model(request.param)


def stepped(model, tokens):
    steps = [model.step(tokens[:1], [model.zero_state])]
    for token in tokens[1:]:
        steps.append(model.step([token], steps[-1].next_state))
    return steps


def test_feeding_equals_stepping_to_the_last_bit_wherever_the_text_is_cut(model):
    tokens = model.vocabulary.encode(TEXT)
    steps = stepped(model, tokens)
    for cut in range(1, len(tokens)):
        head = model.feed(tokens[:cut], model.zero_state)
        tail = model.feed(tokens[cut:], head.next_state[-1])
        assert np.array_equal([*head.next_state, *tail.next_state], [step.next_state[0] for step in steps])
        for fed, step in (head, steps[cut - 1]), (tail, steps[-1]):
            assert np.array_equal(fed.log_probs, step.log_probs)
            assert np.array_equal(fed.word_end, step.word_end)


@pytest.mark.parametrize("scored_from", [0, 3, -1, 99])
def test_sequences_that_are_read_together_get_the_results_that_they_get_alone(model, scored_from):
    tokens = model.vocabulary.encode(TEXT)
    sequences = [tokens, tokens[::-1], np.roll(tokens, 3)]
    together = model.run(np.transpose(sequences), [model.zero_state] * 3, scored_from)
    for column, sequence in enumerate(sequences):
        log_probs, word_end, states = map(np.concatenate, zip(*stepped(model, sequence), strict=True))
        assert np.array_equal(together.log_probs[:, column], log_probs[scored_from:])
        assert np.array_equal(together.word_end[:, column], word_end[scored_from:])
        assert np.array_equal(together.next_state[:, column], states)
