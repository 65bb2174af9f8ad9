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
from imelm.pinyin.keys import keys_with_capitals
from imelm.pinyin.lexicon import load_lexicon
from imelm.pinyin.schemes import SCHEMES
from imelm.search.hypothesis import pieces_of
from imelm.tuning import Floor, Tuning

# Leaves only the LSTM and the readings, which brute force can add up on its own.
NO_FLOORS = dict.fromkeys(("term_floor", "name_floor", "lettered_floor"), Floor((-999,)))
BARE = replace(Tuning(), word_weight=0, character_cache_share=0, ngram_cache_shares=(), word_end_decay=1, **NO_FLOORS)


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


def first_page(converter):
    return list(islice(converter.page(), 12))


def test_a_sentence_knows_its_words_and_where_it_may_be_wrong():
    converter = Converter()
    converter.set_keys("jintiantaqubeijing")
    page = first_page(converter)
    assert (page[0].words[0], page[0].words[-1], "".join(page[0].words)) == ("今天", "北京", page[0].text)
    assert page[0].text[np.argmin(page[0].confidence)] in "他她"
    assert all(len(candidate.confidence) == len(candidate.text) for candidate in page)
    assert sum(candidate.confidence[0] for candidate in page if len(candidate.text) == 1) < 1.01


@pytest.mark.parametrize(
    "before, keys, after, text",
    [
        ("请把", "shi", "卷交上来", "试"),
        ("我想", "zuo", "地铁去", "坐"),
        ("他的", "quan", "利受到了侵害", "权"),
        ("明天", "zai", "来一次", "再"),
    ],
)
def test_the_text_after_the_cursor_counts(before, keys, after, text):
    converter = Converter()
    converter.set_context(before, after)
    converter.set_keys(keys)
    assert first_page(converter)[0].text == converter.sentences()[0].text == text


def test_the_next_line_does_not_count():
    alone, above = Converter(), Converter()
    above.set_context("", "\n卷交上来")
    for converter in (alone, above):
        converter.set_keys("shi")
    assert first_page(alone) == first_page(above)


def test_candidates_are_scored_with_what_follows_them():
    converter = Converter()
    converter.set_context("请把")
    converter.set_keys("shijuan")
    offered = list(islice(converter.page(), 40))
    characters = [candidate for candidate in offered if len(candidate.text) == 1]
    scores = converter.continuation_scores([offered[0], *characters], ["交上来", *["卷交上来"] * len(characters)])
    assert offered[0].text == "试卷"
    assert characters[np.argmax(scores[1:])].text == "试"
    assert scores[0] == pytest.approx(max(scores[1:]), abs=1)


@pytest.mark.parametrize(
    "keys, pieces",
    [
        ("zhegeAPIhenhaoyong", "这 个 API 很 好 用"),
        ("PPTzuohaole", "PPT 做 好 了"),
        ("womaileiPhone", "我 买 了 iPhone"),
        ("Ddayin", "D 打 印"),
        ("CPUwendu", "CPU 温 度"),
        ("Win11xitong", "Win11 系 统"),
        ("Kubernetesjiqun", "Kubernetes 集 群"),
        ("woshiZhang", "我 是 Zhang"),
        *[(word, word) for word in ("getUserName", "macOS", "Hello", "Beijing", "XMLHttpRequestWithTimeout")],
    ],
)
@pytest.mark.parametrize("scheme", ["pinyin", "xiaohe"])
def test_capitals_stand_for_themselves(keys, pieces, scheme):
    converter = Converter()
    converter.set_keys(keys)
    syllables = first_page(converter)[0].syllables
    converter = Converter(scheme=scheme)
    converter.set_keys("".join(SCHEMES[scheme].codes(each)[0] if each.islower() else each for each in syllables))
    first = first_page(converter)[0]
    assert list(pieces_of(first)) == pieces.split()


@pytest.mark.parametrize(
    "written, keys",
    [
        ("NIHAO", "nihao"),
        ("Ni3 Hao3", "ni'hao"),
        ("Běijīng", "beijing"),
        ("A4 zhi", "A4'zhi"),
        ("yongAIxie", "yongAIxie"),
    ],
)
def test_capitals_that_only_write_pinyin_are_dropped(written, keys):
    assert keys_with_capitals(written, Converter().lattice.spelling) == keys


@pytest.mark.parametrize("keys, characters", [("jianquanshibai", "鉴即"), ("xianzaiquna", "西先"), ("xian", "西仙")])
def test_no_split_buries_the_characters_of_another(keys, characters):
    converter = Converter()
    converter.set_keys(keys)
    assert set(characters) <= {candidate.text for candidate in islice(converter.page(), 70)}


def test_the_rival_splits_each_have_a_sentence():
    converter = Converter()
    converter.set_keys("xianzaiquna")
    found = converter.segmentations()
    sentences = {"'".join(each.pieces): each.best.text for each in found}
    assert found[0].best.text == sentences["xian'zai'qu'na"] == "现在去哪"
    assert sentences["xi'an'zai'qu'na"] == "西安在去哪"
    assert all(len(each.pieces) == len(each.best.syllables) for each in found)


@given(st.text("aeginhsvz'", min_size=1, max_size=12))
def test_every_split_holds_all_the_keys(keys):
    converter = Converter()
    converter.set_keys("d" + keys)
    assert {"".join(each.pieces) for each in converter.segmentations()} == {"d" + keys.replace("'", "")}


def test_characters_outside_the_standard_list_follow_those_inside_it():
    converter, lexicon = Converter(), load_lexicon()
    converter.set_keys("xianzai")
    characters = [candidate for candidate in converter.page() if len(candidate.text) == 1]
    standard = [bool(lexicon.standard[lexicon.reading(each.text, each.syllables[0])]) for each in characters]
    assert standard == sorted(standard, reverse=True) and not all(standard)
