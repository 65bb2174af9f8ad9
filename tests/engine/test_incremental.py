"""Work that the Converter keeps, puts off or does in advance."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imelm.candidates.converter import Converter
from imelm.lm.model import load_model

KEYS = st.lists(st.sampled_from(["xi", "an", "zhong", "g", "de", "'", "v", "sh", "ok", "li"]), min_size=1, max_size=6)


@given(KEYS, KEYS)
def test_backing_up_gives_the_same_page_as_typing_afresh(first, second):
    keys = "n" + "".join(first[:2] + second)
    used, fresh = Converter(), Converter()
    for step in ("n" + "".join(first), keys):
        used.set_keys(step)
        page = list(islice(used.page(), 20))
    fresh.set_keys(keys)
    assert page == list(islice(fresh.page(), 20))


def test_a_long_composition_can_be_backed_out_of():
    converter = Converter()
    converter.set_keys("jintiantianqihenhao" * 6)
    converter.set_keys("jintiantianqibucuo")
    assert converter.sentences()[0].text == "今天天气不错"


@pytest.fixture
def tokens_read(monkeypatch):
    """How many tokens each call of the model is given."""
    model, counts = load_model(), []

    def counting(tokens, *rest, run=model.run):
        counts.append(np.size(tokens))
        return run(tokens, *rest)

    monkeypatch.setattr(model, "run", counting)
    return counts


def test_a_context_is_read_when_it_is_needed_and_only_once(tokens_read):
    converter, context = Converter(), "很长的前文，" * 30
    converter.set_context("别处")
    converter.set_context(context)
    converter.set_keys("")
    assert tokens_read == []
    converter.set_keys("xianzaiquna")
    text = converter.sentences()[0].text
    tokens_read.clear()
    converter.set_keys("xianzaiqu")
    converter.set_context(context + text)
    converter.set_keys("h")
    assert tokens_read == []


def first_page(converter):
    return list(islice(converter.page(), 12))


CONTEXTS = st.sampled_from(["", "我想", "很长的前文，" * 12, "很长的前文，" * 12 + "今天", "很长的前文，" * 24 + "好"])


@settings(max_examples=20)
@given(
    st.lists(st.tuples(CONTEXTS, st.sampled_from(["", "地铁"]), KEYS, st.integers(0, 20), st.booleans()), max_size=4)
)
def test_idle_work_changes_no_result(places):
    busy, plain = Converter(), Converter()
    for before, after, pieces, slices, passes_by in places:
        keys = "" if passes_by else "w" + "".join(pieces[:3])
        for converter in (busy, plain):
            converter.set_context(before, after)
        for length in range(len(keys) + 1):
            for converter in (busy, plain):
                converter.set_keys(keys[:length])
            assert not length or first_page(busy) == first_page(plain)
            for _ in range(slices):
                busy.idle()


def test_idle_work_ends_and_leaves_a_likely_key_nothing_to_do(tokens_read):
    converter = Converter()
    converter.set_context("他来自中华人民")
    converter.set_keys("gongheg")
    assert not all(converter.idle() for _ in range(50))
    tokens_read.clear()
    assert not converter.idle()
    converter.set_keys("gonghegu")
    assert first_page(converter)[0].text == "共和国"
    assert tokens_read == []


LONG = "jintiantianqihenhaowomenyiqiqugongyuansanbu" * 6


@pytest.mark.parametrize(
    "before, keys, opening",
    [("", "ming" + LONG[3:], "明天天气很好"), ("", "nikan" + LONG, "你看今天"), ("今天", LONG[7:], "天气很好")],
)
def test_an_edit_at_the_start_of_a_long_composition_searches_only_near_it(tokens_read, before, keys, opening):
    edited, fresh = Converter(), Converter()
    edited.set_keys(LONG)
    whole = len(tokens_read)
    edited.set_context(before)
    edited.edit_keys(keys)
    assert len(tokens_read) - whole < whole / 5
    fresh.set_context(before)
    for later in (keys, keys + "ba", keys[:-18]):
        edited.edit_keys(later)
        fresh.set_keys(later)
        found, expected = first_page(edited)[0], first_page(fresh)[0]
        assert (found.text, found.ends) == (expected.text, expected.ends)
        assert found.text.startswith(opening)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 3), st.text("aghinuA'", max_size=2)), max_size=4))
def test_any_edit_of_a_long_composition_leaves_a_sentence_for_all_the_keys(edits):
    converter, keys = Converter(), LONG[:43] + "'wmqbj'xi'an"
    converter.set_keys(keys)
    for place, removed, added in edits:
        keys = "w" + keys[1 : place + 1] + added + keys[place + 1 + removed :]
        converter.edit_keys(keys)
        assert {sentence.ends[-1] for sentence in converter.sentences()} == {len(keys)}


def test_a_restart_keeps_nothing_of_a_long_composition():
    restarted, fresh = Converter(), Converter()
    restarted.set_keys(LONG[:60])
    restarted.restart()
    restarted.edit_keys("ni" + LONG[:60])
    fresh.set_keys("ni" + LONG[:60])
    assert first_page(restarted) == first_page(fresh)
