import lzma
import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imelm.assets import ASSETS
from imelm.errors import ModelError
from imelm.pinyin.lexicon import Lexicon
from imelm.pinyin.word_list import WordList
from training.lexicon.build import Sources, build_lexicon, survey_corpus
from training.lexicon.dictionaries import audited_readings, character_readings
from training.lexicon.lists import list_weights
from training.lexicon.occurrences import WordFinder
from training.lexicon.word_list import build_word_list

LISTED = {
    "银行": Counter({("yin", "hang"): 3}),
    "行走": Counter({("xing", "zou"): 3}),
    "说服": Counter({("shuo", "fu"): 1}),
    "朝霞": Counter({("zhao", "xia"): 3}),
    "朝辞": Counter({("chao", "ci"): 3}),
    "垃圾": Counter({("la", "ji"): 3}),
}
LISTS = {
    "zhwiki-titles": "仇晓敏\t\t9\n仇小敏\t\t1\n单敏\t\t1\n河西银行\t\t1\n番禺路\t\t1",
    "zhwiki-foreign-full-names": "卡尔·马克思\t\t",
    "zhwiki-foreign-name-parts": "卡尔\t\t9",
    "zhwiktionary-titles": "",
    "cedict-2025": "",
    "cedict-mixed": "T恤\tT xu\t\n3D打印\tsan D da yin\t",
    "thuocl": "",
    "wordfreq-zh": "",
    "classics-lines": "朝辞白帝彩云间\t\t",
    "china-divisions": "",
    "wanxiang-places": "番禺区\tpan yu qu\t1",
    "world-cities-geonames": "",
    "world-regions-cldr": "",
    "name-characters-hanlp": "仇\t50\t0\t0\t0\n单\t50\t0\t0\t0\n晓\t0\t90\t0\t0\n小\t0\t9\t0\t0\n敏\t0\t0\t90\t9",
    "english-wordfreq": "python\t1000\t20\ndebug\t1000\t20\nLondon\t9000\t35",
    "brands": "Python\tpython\nGitLab\tgitlab",
}


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lexicon")
    for name, rows in LISTS.items():
        (folder / f"{name}.tsv.xz").write_bytes(lzma.compress(rows.encode()))
    paths = [folder / f"{number}.txt" for number in range(5)]
    for path in paths:
        lines = [
            f"{a}区块链{b}，去银行，用Python写，U盘，垃圾。说服。Debug The Code，用debug看。"
            for a, b in zip("看学谈做用", "好吧呢啊了", strict=True)
        ]
        english = " the" * 20_000
        path.write_text("\n".join(lines) + "今天天气很好，我们出去走走。" * 2000 + english, "utf-8")
    sources = Sources(folder, list_weights(folder), LISTED, {"区块": 1})
    for name, content in build_lexicon(sources, survey_corpus(paths, sources)):
        (folder / name).write_bytes(content)
    return Lexicon(folder / "lexicon.safetensors")


def texts(word_list, syllables):
    return ["".join(entry.pieces) for entry in word_list.entries(syllables.split())]


def test_the_corpus_gives_words_and_weighs_readings(lexicon):
    assert list(lexicon.word_lengths("区块链", ["qu", "kuai", "lian"])) == [2, 3]
    assert list(lexicon.word_lengths("说服", ["shui", "fu"])) == [2]
    assert list(lexicon.word_lengths("银行", ["yin", "xing"])) == []
    yin = lexicon.reading("银", "yin")
    right, wrong = (lexicon.pair_evidence(yin, lexicon.reading("行", syllable))[1] for syllable in ("hang", "xing"))
    assert right > -0.1
    assert -math.inf < wrong < -4


def test_an_entry_is_read_by_its_words_its_places_or_its_surname(lexicon):
    assert texts(lexicon.terms, "he xi yin hang") == ["河西银行"]
    assert texts(lexicon.terms, "he xi yin xing") == []
    assert texts(lexicon.terms, "pan yu lu") == ["番禺路"]
    assert texts(lexicon.terms, "qiu xiao min") == ["仇晓敏", "仇小敏"]
    assert texts(lexicon.terms, "zhao ci bai di cai yun jian") == ["朝辞白帝彩云间"]
    assert texts(lexicon.terms, "ka er ma ke si") == ["卡尔·马克思"]


def test_the_small_lists(lexicon):
    assert texts(lexicon.surnames, "shan")[0] == "单"
    assert texts(lexicon.given_names, "xiao min")[0] == "晓敏"
    assert texts(lexicon.given_names, "lao shi") == ["老师"]
    assert texts(lexicon.lettered, "U pan") + texts(lexicon.lettered, "T xu") == ["U盘", "T恤"]
    assert texts(lexicon.taiwan, "le se") == ["垃圾"]


@pytest.mark.parametrize("word", ["Python", "debug", "London", "GitLab"])
def test_a_latin_word_keeps_the_capitals_of_a_name(lexicon, word):
    assert lexicon.latin_word(word.lower())[0] == word


def test_the_audit_gives_only_readings_that_exist():
    known = character_readings()
    for word, readings in audited_readings().items():
        assert all(c in word and set(syllables) <= set(known[c]) for c, syllables in readings.items()), word


@given(st.text("甲乙丙", max_size=40), st.sets(st.text("甲乙丙", min_size=1, max_size=4), min_size=1))
def test_every_occurrence_is_found(text, words):
    words = sorted(words)
    found = {(words[w], s) for hits, starts in WordFinder(words).find(text) for w, s in zip(hits, starts, strict=True)}
    assert found == {(word, start) for word in words for start in range(len(text)) if text.startswith(word, start)}


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[::-1]])
def test_a_damaged_file_is_named(tmp_path, damage):
    for path, opener, content in (
        (tmp_path / "list.marisa", WordList, build_word_list([("甲", ("jia",), -1)])),
        (tmp_path / "lexicon.safetensors", Lexicon, (ASSETS / "lexicon.safetensors").read_bytes()),
    ):
        path.write_bytes(damage(content))
        with pytest.raises(ModelError, match=path.name):
            opener(path)


def test_the_shipped_assets_are_small():
    sizes = [path.stat().st_size for path in ASSETS.iterdir()]
    assert sum(sizes) < 70_000_000
    assert max(sizes) < 45_000_000
