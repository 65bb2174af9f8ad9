import math
from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import imelm
from imelm.candidates.converter import Converter
from imelm.lm.model import load_model
from imelm.pinyin.lexicon import load_lexicon
from imelm.tuning import Tuning

# Leaves only the LSTM and the readings, which brute force can add up on its own.
BARE = replace(Tuning(), word_weight=0, character_cache_share=0, pair_cache_share=0, phrase_bonus=0)


def brute_force(splits):
    """Every text of common characters for these splits, scored without the decoder."""
    lexicon, model, scores = load_lexicon(), load_model(), {}
    for split in splits:
        for readings in product(*(lexicon.readings_of_syllable(s)[:9] for s in split.split())):
            text, total = "".join(lexicon.characters[r] for r in readings), 0
            for place, reading in enumerate(readings):
                left = lexicon.pair_evidence(readings[place - 1], reading)[1] if place else -math.inf
                right = lexicon.pair_evidence(reading, readings[place + 1])[0] if readings[place + 1 :] else -math.inf
                total += max(left, right) if max(left, right) > -math.inf else lexicon.reading_log_prob[reading]
            scores[text] = total
    best = sorted(imelm.rank(scores), key=lambda r: r.log_prob + scores[r.text])[-30:]
    totals = {}
    for each in best:
        step = model.step([0], [model.zero_state])
        for token in model.vocabulary.encode(each.text):
            step = model.step([token], step.next_state)
        stop = np.exp(step.log_probs[0, [0, 1, *range(4, 26)]]).sum()
        totals[each.text] = (
            each.log_prob + scores[each.text] + math.log(stop + BARE.word_end_weight * step.word_end.item())
        )
    return max(totals.items(), key=lambda item: item[1])


@pytest.mark.parametrize(
    "keys, splits",
    [
        ("xian", ["xian", "xi an"]),
        ("fangan", ["fan gan", "fang an"]),
        ("yinhang", ["yin hang"]),
        ("qunali", ["qu na li", "qun a li"]),
        ("tashuode", ["ta shuo de"]),
    ],
)
def test_beam_search_finds_what_brute_force_finds(keys, splits):
    converter = Converter(tuning=BARE)
    converter.set_keys(keys)
    found = converter.sentences()[0]
    text, score = brute_force(splits)
    assert (found.text, found.log_prob) == (text, pytest.approx(score, abs=1e-3))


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


def test_committed_text_is_fed_once_and_backspace_takes_no_step(typist, monkeypatch):
    model, rows = load_model(), []
    monkeypatch.setattr(
        model, "step", lambda tokens, state, step=model.step: rows.extend(tokens) or step(tokens, state)
    )
    user = typist("很长的前文，" * 30, settings=imelm.Settings(prediction=False)).type("xianzaiquna")
    rows.clear()
    user.type("<Backspace><Backspace>")
    assert rows == []
    user.type("na")
    rows.clear()
    user.type("<Space>")
    user.composer.set_context("很长的前文，" * 30 + user.text)
    assert len(rows) <= 1


def test_the_rival_splits_each_have_a_sentence():
    converter = Converter()
    converter.set_keys("xianzaiquna")
    found = converter.segmentations()
    sentences = {"'".join(each.pieces): each.best.text for each in found}
    assert found[0].best.text == sentences["xian'zai'qu'na"] == "现在去哪"
    assert sentences["xi'an'zai'qu'na"] == "西安在去哪"
    assert sum(each.probability for each in found) == pytest.approx(1)


@given(st.text("aeginhsvz'", min_size=1, max_size=12))
def test_every_split_holds_all_the_keys(keys):
    converter = Converter()
    converter.set_keys("d" + keys)
    assert {"".join(each.pieces) for each in converter.segmentations()} == {"d" + keys.replace("'", "")}
