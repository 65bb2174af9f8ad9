import pytest

from imelm.lm.model import load_model
from imelm.lm.tokens import START


@pytest.mark.parametrize(
    "text, tokens",
    [
        ("我买了iPhone 15，花了5999元！", "我 买 了 <en> <num> ， 花 了 <num> 元 ！"),
        ("a b,，\u3000,１２Ａ", "<en> ， <num> <en>"),
        ("好\r\n\n\t好", "好 <turn> 好"),
        ("䶮䶮😀😀「好」", "<rare> <rare> <unk> “ 好 ”"),
        ("", ""),
    ],
)
def test_text_becomes_the_tokens_that_the_model_was_trained_on(text, tokens):
    vocabulary = load_model().vocabulary
    assert [vocabulary.tokens[token] for token in vocabulary.encode(text)] == tokens.split()


def test_a_corpus_line_end_starts_a_document():
    assert load_model().vocabulary.encode("好\n好", line_end=START)[1] == START
