import math
from collections import Counter

from imelm.assets import SHIPPED_LEXICON, SHIPPED_MODEL
from imelm.pinyin.lexicon import Lexicon
from training.lexicon.build import build_lexicon
from training.lexicon.counts import count_corpus
from training.lexicon.emoji import emoji_by_word
from training.lexicon.new_words import new_words

LISTED = {
    "银行": Counter({("yin", "hang"): 3}),
    "行走": Counter({("xing", "zou"): 3}),
    "说服": Counter({("shuo", "fu"): 1}),
}


def test_a_small_corpus_becomes_a_lexicon(tmp_path):
    paths = [tmp_path / f"{number}.txt" for number in range(3)]
    for path in paths:
        lines = [f"{a}区块链{b}，去银行，用Python。" for a, b in zip("看学谈做用", "好吧呢啊了", strict=True)]
        path.write_text("\n".join(lines) + "今天天气很好，我们出去走走。" * 2000, "utf-8")
    (tmp_path / "zh.xml").write_text('<a><annotation cp="🏦" type="tts">银行</annotation></a>', "utf-8")
    counts = count_corpus(paths, LISTED)
    new = new_words(paths, counts, {*LISTED, "区块"})
    (tmp_path / "lexicon").write_bytes(build_lexicon(counts, LISTED, {}, new, emoji_by_word(tmp_path / "zh.xml")))

    lexicon = Lexicon(tmp_path / "lexicon")
    assert list(lexicon.word_lengths("区块链", ["qu", "kuai", "lian"])) == [3]
    assert list(lexicon.word_lengths("说服", ["shui", "fu"])) == [2]
    assert list(lexicon.word_lengths("银行", ["yin", "xing"])) == []
    yin = lexicon.reading("银", "yin")
    right, wrong = (lexicon.pair_evidence(yin, lexicon.reading("行", syllable))[1] for syllable in ("hang", "xing"))
    assert right > -0.1
    assert -math.inf < wrong < -4
    assert lexicon.latin_word("python")[0] == "Python"
    assert lexicon.emoji == {"银行": ["🏦"]}


def test_the_shipped_assets_are_small():
    assert SHIPPED_MODEL.stat().st_size + SHIPPED_LEXICON.stat().st_size < 45_000_000
