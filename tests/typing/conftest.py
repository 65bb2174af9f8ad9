"""A word-bigram language model of a few dozen words, so that no new model or lexicon can change a scenario."""

import math
import re
from itertools import pairwise
from types import SimpleNamespace

import pytest

from imelm.candidate import Candidate, Prediction
from imelm.pinyin.spelling import Spelling
from imelm.tuning import Tuning

# Pinyin, and its words from the likeliest down.
LISTED = """
a 啊, an quan 安全, an 安, bei jing 北京, bu 不, dao 到 道, de 的 得,
di yi 第一, fa zhan 发展, fa 发, gong he guo 共和国, han 汉, hao 好 号, he 和,
ji an 吉安, ji 及, jian quan 健全, jian 见 件 鉴, jin tian 今天, kai xin 开心, li 里 李,
ma 吗, mai 买 卖, men 们, mian 面, na 哪 那, ni hao 你好, ni 你,
niu 牛, peng you 朋友, pu tao 葡萄, qu 去, quan 全 权, ri qi 日期, sheng ri 生日,
shi bai 失败, shi jian 事件 时间, shi shi 实施 事实, shi 是 时 事 十 市 使 式 试 室 世 实 师 石 食 史 识 诗,
si 四 死, ta men 他们, ta 他 她 它,
tou fa 头发, wen du 温度, wo men 我们, wo 我, xi an 西安, xian zai 现在, xian 先 线,
xie xie 谢谢, xie 写, xing qi 星期, xu 徐, yao 要 药, yong 用, zai jian 再见,
zai 在 再, zhe ge 这个, zhong hua 中华, zi 子,
"""
WORDS = {
    word: (tuple(re.findall("[a-z]+", row)), -5.0 - place)
    for row in LISTED.split(",")
    for place, word in enumerate(re.findall(r"[^\sa-z]+", row))
}
PAIRS = {"卖药": 3.3, "买要": 1, "再来": 3, "鉴权": 2.5, "她的": 0.2}  # what two characters gain by meeting
NEXT_WORD = {"中华": "共和国"}
SYLLABLES = sorted({syllable for syllables, _ in WORDS.values() for syllable in syllables})


class SmallConverter:
    """What the Composer asks of `Converter`, answered by trying every row of words."""

    def __init__(self, model, *, scheme, fuzzy, script, user_lexicon):
        self.tuning, self._scheme = Tuning(), scheme
        lexicon = SimpleNamespace(latin_word=lambda keys: (keys, -5) if keys in ("up", "user") else None)
        self.lattice = SimpleNamespace(spelling=Spelling(SYLLABLES, scheme, (), self.tuning), lexicon=lexicon)
        self._before = self._after = self._keys = ""

    def set_context(self, before, after=""):
        self._before, self._after = before, after

    def set_keys(self, keys):
        self._keys = keys

    edit_keys = set_final_keys = set_keys

    def restart(self):
        pass

    def idle(self):
        return False

    def untaught_leader(self):
        return self.sentences()[0].text

    def predict(self, limit, least):
        return [Prediction(word, 1) for ending, word in NEXT_WORD.items() if self._before.endswith(ending)]

    def _words_at(self, start):
        keys = self._keys[start:]
        for word, (syllables, score) in WORDS.items():
            if found := re.match("".join(f"((?:{'|'.join(self._scheme.codes(s))})'*)" for s in syllables), keys):
                yield Candidate(word, score, syllables, tuple(start + found.end(n + 1) for n in range(len(word))))
        for end in range(start + 1, start + len(re.match("[A-Za-z0-9;]*", keys)[0]) + 1):
            letters = self._keys[start:end]
            cost = 8 + 3 * len(letters) if letters[0].isupper() else 20 + 10 * len(letters)
            yield Candidate(letters, -cost, (letters,), (len(self._keys) - len(self._keys[end:].lstrip("'")),))

    def _gain(self, text):
        return sum(PAIRS.get(left + right, 0) for left, right in pairwise(self._before[-1:] + text))

    def sentences(self):
        rows = {0: [()]}
        for start in range(len(self._keys)):
            best = sorted(rows.get(start, ()), key=lambda row: -sum(word.log_prob for word in row))[:12]
            for word in self._words_at(start) if best else ():
                rows.setdefault(word.ends[-1], []).extend((*row, word) for row in best)
        found = sorted(map(self._joined, rows[len(self._keys)]), key=lambda candidate: -candidate.log_prob)
        weights = [math.exp(candidate.log_prob - found[0].log_prob) for candidate in found]

        def with_confidence(c):
            shares = (
                sum(w for w, other in zip(weights, found, strict=True) if other.text[n : n + 1] == character)
                for n, character in enumerate(c.text)
            )
            return Candidate(
                c.text, c.log_prob, c.syllables, c.ends, False, c.words, tuple(s / sum(weights) for s in shares)
            )

        return list(map(with_confidence, found[:12]))

    def _joined(self, row):
        words = tuple(word.text for word in row)
        score = sum(word.log_prob for word in row) + self._gain("".join(words) + self._after[:1])
        syllables, ends = (sum((getattr(word, name) for word in row), ()) for name in ("syllables", "ends"))
        return Candidate("".join(words), score, syllables, ends, words=words)

    def page(self):
        sentences = self.sentences()
        close = [sentence for sentence in sentences[:3] if sentence.log_prob > sentences[0].log_prob - 1.5]
        words = (word for word in self._words_at(0) if not word.text.isascii())
        return iter([*close, *sorted(words, key=lambda word: (-word.ends[-1], -word.log_prob))])

    def continuation_scores(self, candidates, followers):
        texts = [candidate.text + follower for candidate, follower in zip(candidates, followers, strict=True)]
        return [likeliest_row(text) + self._gain(text) for text in texts]


def likeliest_row(text):
    if not text:
        return 0
    openings = [WORDS[word][1] + likeliest_row(text[len(word) :]) for word in WORDS if text.startswith(word)]
    return max(openings) if openings else -30 + likeliest_row(text[1:])


@pytest.fixture
def small_model(monkeypatch):
    monkeypatch.setattr("imelm.composer.conversion.Converter", SmallConverter)
