"""Names, terms, verse, words with letters and regional readings: keys in, text out."""

from itertools import islice

import pytest

from imelm.candidates.converter import Converter
from imelm.pinyin.lexicon import load_lexicon
from imelm.search.words.source import SourceWord


def offered(keys, count=7, **options):
    converter = Converter(**options)
    converter.set_keys(keys)
    return [candidate.text for candidate in islice(converter.page(), count)]


@pytest.mark.parametrize(
    "keys, text",
    [
        ("shizhecun", "施蛰存"),
        ("geluotengdike", "格罗滕迪克"),
        ("shigexibaoliu", "嗜铬细胞瘤"),
        ("hefangyinxiaoqiexuxing", "何妨吟啸且徐行"),
        ("womenzaiyuantouzhukanyinghua", "我们在鼋头渚看樱花"),
        ("yishengkailelvbigelei", "医生开了氯吡格雷"),
        ("qie'ting'feng'yin", "且听风吟"),
    ],
)
def test_a_listed_entry_leads_alone_and_inside_a_sentence(keys, text):
    assert offered(keys)[0] == text


def test_shuangpin_and_chosen_fuzzy_pairs_spell_entries_too():
    assert offered("uivecy", scheme="xiaohe")[0] == "施蛰存"
    assert "施蛰存" in offered("sizecun", fuzzy=["s/sh", "z/zh"])


@pytest.mark.parametrize("keys", ["geltdk", "gltdk", "geluotengd"])
def test_a_rare_entry_needs_its_full_spelling(keys):
    assert "格罗滕迪克" not in offered(keys, 300)


@pytest.mark.parametrize("keys", ["nihao", "wangle", "lixiang", "shizheyang", "womenzou"])
def test_rare_entries_and_names_are_no_filler(keys):
    lexicon = load_lexicon()
    converter = Converter()
    converter.set_keys(keys)
    words = [c for c in islice(converter.page(), 1, 7) if len(c.text) > 1]
    assert sum(len(c.text) not in lexicon.word_lengths(c.text, c.syllables) for c in words) <= 2


@pytest.mark.parametrize(
    "text, right, wrong",
    [
        ("还钱", "huanqian", "haiqian"),
        ("还款", "huankuan", None),
        ("重写", "chongxie", "zhongxie"),
        ("藏区", "zangqu", None),
        ("乡镇长", "xiangzhenzhang", "xiangzhenchang"),
        ("农商行", "nongshanghang", None),
        ("单霁翔", "shanjixiang", "danjixiang"),
        ("曾志伟", "zengzhiwei", None),
        ("蔚县", "yuxian", None),
    ],
)
def test_a_word_is_read_rightly(text, right, wrong):
    assert text in offered(right)
    assert wrong is None or text not in offered(wrong, 3)


@pytest.mark.parametrize(
    "keys, text",
    [
        ("qiuhaoran", "邱浩然"),
        ("ouyangzihan", "欧阳子涵"),
        ("ligong", "李工"),
        ("qiuzong", "邱总"),
        ("xielaoshi", "谢老师"),
    ],
)
def test_an_unlisted_name_is_offered_whole(keys, text):
    assert text in offered(keys)


def test_a_foreign_name_has_its_dot_and_can_be_committed(typist):
    assert typist().type("weiliansha'shibiya").pick("威廉·莎士比亚").text == "威廉·莎士比亚"


@pytest.mark.parametrize(
    "keys, text", [("weishengsuc", "维生素C"), ("zuogebchao", "做个B超"), ("cpanmanle", "C盘满了")]
)
def test_a_word_may_hold_letters(keys, text):
    assert offered(keys)[0] == text


def test_a_typed_capital_is_kept():
    assert "x轴" in offered("xzhou")
    assert offered("Xzhou")[0] == "X轴"
    assert "x轴" not in offered("Xzhou")


def test_a_word_that_ends_in_a_latin_word_has_its_floor():
    converter = Converter()
    converter.set_keys("kalaok")
    assert next(converter.page()).log_prob > -18


def test_a_listed_adverb_does_not_displace_the_same_word_with_de():
    assert offered("yinchende")[0] == "阴沉的"


def test_a_set_phrase_comes_from_its_initials():
    assert offered("ymxs")[0] == "一门心思"


def test_taiwans_readings_belong_to_its_script():
    assert offered("daolese", script="traditional")[0] == "倒垃圾"
    assert "蜗牛" in offered("guaniu", script="traditional")
    assert "垃圾" not in offered("lese", 50)


def test_a_crude_entry_needs_its_full_spelling():
    assert "色情片" in offered("seqingpian")
    assert all("色情" not in text for keys in ("sqp", "seqp", "seqinpian") for text in offered(keys, 100))


@pytest.mark.parametrize(
    "word", ["debug", "timeout", "next", "tomorrow", "Python", "iPhone", "GitHub", "API", "London"]
)
def test_a_latin_word_has_capitals_only_if_it_is_a_name(word):
    assert load_lexicon().latin_word(word.lower())[0] == word


def test_the_standard_list_is_flagged():
    lexicon = load_lexicon()
    standard = {character for character, flag in zip(lexicon.characters, lexicon.standard, strict=True) if flag}
    assert len(standard) == 8105
    assert {"喆", "犇"} < standard
    assert not {"髮", "丟"} & standard


class OwnWords:
    has_words = True
    latin_words = {"zorblax": SourceWord("ZorBlax", list("ZORBLAX"), -8)}  # noqa: RUF012
    lettered_words = (SourceWord("Z计划2", ["Z", "ji", "hua"], -8, ["Z", "计", "划2"]),)

    def words(self, patterns):
        name = SourceWord("阿蔓·珂兰", ["a", "man", "ke", "lan"], -8, ["阿", "蔓", "·珂", "兰"])
        return [name] * (list(patterns) == name.syllables)


@pytest.mark.parametrize(
    "keys, text",
    [
        ("zorblax", "ZorBlax"),
        ("woyongzorblax", "我用ZorBlax"),
        ("qidongzjihua", "启动Z计划2"),
        ("amankelan", "阿蔓·珂兰"),
    ],
)
def test_the_users_words_may_hold_letters_digits_and_dots(keys, text):
    assert offered(keys, user_lexicon=OwnWords())[0] == text


def test_a_currency_sign_comes_from_its_name_and_not_from_its_country(typist):
    assert "¥" in typist().page_for("renminbi")
    assert "¥" not in typist().page_for("zhongguo")
