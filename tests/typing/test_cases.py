"""Single conversions. The rows of cases.tsv are model-written, most after faults in other input methods."""

import csv
from pathlib import Path

import pytest
from pypinyin.pinyin_dict import pinyin_dict

import imelm
from imelm.pinyin.lexicon import load_lexicon

with Path(__file__).with_name("cases.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['keys']}-{case['expect']}")
def test_case(typist, case):
    page = typist().page_for(case["keys"], case["context"])
    met = {"first": page[0] == case["text"], "not-first": page[0] != case["text"], "page": case["text"] in page}
    assert met[case["expect"]], page


def everything_offered(user):
    offered = list(user.view.candidates)
    while user.view.more_pages:
        offered += user.type("=").view.candidates
    return offered


@pytest.mark.parametrize(
    "keys, text, spelling",
    [("zhognguo", "中国", "zhong guo"), ("youlianzghong", "有两种", "you liang zhong"), ("woomen", "我们", "wo men")],
)
def test_a_correction_carries_the_right_spelling(typist, keys, text, spelling):
    first = typist().type(keys).view.candidates[0]
    assert (first.text, first.syllables, first.corrected) == (text, tuple(spelling.split()), True)


def test_a_fuzzy_pair_is_cheap_once_it_is_switched_on():
    assert imelm.convert("sanghai")[0].log_prob < imelm.convert("sanghai", fuzzy=["s/sh"])[0].log_prob - 4
    assert imelm.convert("zisi", fuzzy=["z/zh", "s/sh"])[0].text == "只是"
    assert imelm.convert("zisi")[0].text == "自私"


@pytest.mark.parametrize("keys", ["nihao", "xiexie", "dique", "zhongguo", "shi", "li", "womenzou"])
def test_good_pinyin_has_no_filler_and_at_most_one_guess(typist, keys):
    first, *others = typist(settings=imelm.Settings(emoji=False)).type(keys).view.candidates
    assert sum(not keys.startswith("".join(c.syllables)) for c in (first, *others)) <= 1
    for other in (c for c in others if len(c.text) > 1):
        assert len(other.text) in load_lexicon().word_lengths(other.text, other.syllables)


@pytest.mark.parametrize("pair", ["b不", "d的", "h和", "j就", "n你", "t他", "w我", "z在"])
def test_a_single_letter_leads_with_its_everyday_word(typist, pair):
    assert typist().page_for(pair[0])[0] == pair[1]


def test_every_character_that_pypinyin_reads_has_a_syllable():
    assert set(load_lexicon().characters) == set(map(chr, pinyin_dict))


@pytest.mark.parametrize("keys, syllable", [("yi", "yi"), ("xianzaiquna", "xian")])
def test_paging_reaches_every_character_of_the_first_syllable(typist, keys, syllable):
    lexicon, texts = load_lexicon(), [c.text for c in everything_offered(typist().type(keys))]
    assert {lexicon.characters[reading] for reading in lexicon.readings_of_syllable(syllable)} <= set(texts)
    assert len(texts) == len(set(texts))


@pytest.mark.parametrize(
    "word, full, guesses",
    [
        ("傻逼", "shabi", ["sb", "shab", "shabo"]),
        ("他妈的", "tamade", ["tmd", "tamad"]),
        ("做爱", "zuoai", ["z'a", "zuoa"]),
    ],
)
def test_crude_words_come_only_from_their_full_spelling(typist, word, full, guesses):
    assert word in typist().page_for(full)
    for keys in guesses:
        assert not any(word in candidate.text for candidate in everything_offered(typist().type(keys)))
    assert not any(word in word[:-1] + each.text for each in imelm.predict("你个" + word[:-1], 20))


def test_an_emoji_in_the_context_lifts_no_character(typist):
    assert typist().page_for("shizi", "😀非洲草原上的")[0] == "狮子"


def test_a_name_in_the_context_gets_a_lift(typist):
    assert typist().page_for("lanlan", "我家的猫叫岚岚，今天早上")[0] == "岚岚"
    assert typist().page_for("lanlan", "我家的猫叫小白，今天早上")[0] != "岚岚"
