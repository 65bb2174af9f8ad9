import bz2
import gzip
import lzma
import tempfile

import numpy as np
import pytest

from imelm.errors import InputError
from imelm.lm.tokens import FIRST_HAN, RARE, START, Vocabulary
from training.data import corpus
from training.data.batches import IGNORED
from training.data.corpus import ALL_TOKENS, TOKEN_ID, WORD_START, ids_in, tokenise
from training.data.text_files import find_text_files
from training.data.windows import Windows


@pytest.fixture
def load(tmp_path):
    def load(content, name="notes.txt", encoding=None):
        (tmp_path / name).write_bytes(content)
        return corpus.load_corpus([tmp_path / name], encoding, print)

    return load


def test_tokens_are_the_engines_and_word_starts_are_jiebas():
    text = "我们 买了iPhone，𠀀\t去北京\n魑"
    vocabulary = [*ALL_TOKENS.tokens[:FIRST_HAN], *"京北去了买们我"]
    tokens = tokenise(text)
    ids = ids_in(vocabulary)[tokens & TOKEN_ID]
    assert ids.tolist() == Vocabulary(vocabulary).encode(text, line_end=START).tolist()
    assert ids[-1] == RARE
    assert [vocabulary[token] for token in ids[tokens < WORD_START]] == ["们", "京"]


@pytest.mark.parametrize(
    ("name", "encoding", "save"),
    [
        ("a.txt.gz", None, lambda text: gzip.compress(text.encode())),
        ("a.txt.bz2", None, lambda text: bz2.compress(text.encode())),
        ("a.txt.xz", None, lambda text: lzma.compress(text.encode())),
        ("a.txt", None, lambda text: text.replace("\n", " \t\r\n\r\n").encode("utf-8-sig")),
        ("a.txt", None, lambda text: ("\n" + text.rstrip()).replace("\n", "\r").encode()),
        ("a.txt", None, lambda text: text.encode("gb18030")),
        ("a.txt.gz", None, lambda text: gzip.compress(text.encode("gbk"))),
        ("a.txt", None, lambda text: text.encode("utf-16")),
        ("a.txt", "hz", lambda text: text.encode("hz")),
    ],
)
def test_files_as_people_save_them_give_the_same_corpus(load, chinese_text, name, encoding, save):
    assert load(save(chinese_text), name, encoding).fingerprint == load(chinese_text.encode()).fingerprint


@pytest.mark.parametrize("chunk", [20, 200_000])
def test_the_end_is_held_out_and_no_token_is_lost(load, chinese_text, chunk, monkeypatch):
    monkeypatch.setattr(corpus, "_CHUNK", chunk)
    chinese_text = "letters" * 9 + "\n" * 50 + chinese_text  # runs that cross from one chunk to the next
    loaded = load(chinese_text.encode())
    whole = ALL_TOKENS.encode(chinese_text.strip(), line_end=START)
    assert (np.append(loaded.train[1:], loaded.valid[1:]) & TOKEN_ID).tolist() == whole.tolist()
    assert len(loaded.valid) == pytest.approx(len(whole) / 10, abs=2)
    assert loaded.counts.sum() == len(loaded.train)


def test_no_file_holds_the_tokens_and_the_cache_of_0_1_0_is_removed(load, chinese_text, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    cached = tmp_path / "cache/imelm/tokens/0123456789abcdef/train.u16"
    cached.parent.mkdir(parents=True)
    cached.write_bytes(tokenise(chinese_text).tobytes())
    loaded = load(chinese_text.encode())
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["notes.txt"]
    assert loaded.counts.sum() == len(loaded.train) > 1000


def test_other_text_has_another_fingerprint(load, chinese_text):
    assert load(chinese_text.replace("北京", "南京").encode()).fingerprint != load(chinese_text.encode()).fingerprint


def test_several_processes_give_the_tokens_and_errors_that_one_does(chinese_text, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "_CHUNK", 300)
    (tmp_path / "a.txt").write_text(chinese_text + "letters" * 200, "utf-8")
    (tmp_path / "b.txt").write_text(chinese_text[::-1], "utf-8")
    alone = corpus.load_corpus([tmp_path])
    monkeypatch.setattr(corpus, "_BYTES_PER_WORKER", 1)
    monkeypatch.setattr(corpus, "cpu_count", lambda: 2)
    assert corpus.load_corpus([tmp_path]).fingerprint == alone.fingerprint
    (tmp_path / "c.xz").write_text("not compressed")
    with pytest.raises(InputError, match=r"cannot read .*c\.xz"):
        corpus.load_corpus([tmp_path])


def test_a_folder_gives_its_text_files_once_and_says_what_it_skips(tmp_path):
    for name in ("a.txt", "deep/b.md", "c.txt.xz", "photo.jpg", ".git/config"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    said = []
    files = find_text_files([tmp_path, tmp_path / "a.txt"], said.append)
    assert [file.name for file in files] == ["a.txt", "c.txt.xz", "b.md"]
    assert "photo.jpg" in said[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", bytes(range(256)) * 9, r"a\.txt is not .*text"),
        ("a.txt", "你好".encode(), r"too little text in .*a\.txt: 2 Chinese characters"),
        ("a.txt", b"only English\n" * 999, "0 Chinese characters"),
        ("a.txt", b"", "0 Chinese characters"),
        ("a.gz", gzip.compress(b"cut short" * 99)[:-9], r"cannot read .*a\.gz"),
        ("a.xz", b"not compressed at all", r"cannot read .*a\.xz"),
    ],
    ids=["binary", "short", "english", "empty", "cut", "misnamed"],
)
def test_bad_files_are_named_with_the_cause(load, name, content, message):
    with pytest.raises(InputError, match=message):
        load(content, name)


def test_an_empty_folder_a_missing_path_and_an_unknown_encoding_are_named(load, tmp_path):
    with pytest.raises(InputError, match="holds no text files"):
        find_text_files([tmp_path], print)
    with pytest.raises(InputError, match="nowhere does not exist"):
        find_text_files([tmp_path / "nowhere"], print)
    with pytest.raises(InputError, match="klingon"):
        load(b"text", encoding="klingon")


def test_windows_open_at_clauses_or_words_and_label_word_ends():
    tokens = tokenise("我们明天离开北京，" * 50)
    batch = Windows(tokens, np.arange(len(ALL_TOKENS)), batch=400, length=4, seed=1).at(0)
    texts = ["".join(ALL_TOKENS.tokens[token] for token in column) for column in batch.targets.t()]
    assert (batch.inputs[0] == START).all()
    assert set(texts) == {"我们明天", "明天离开", "离开北京", "北京，我"}
    # Half open at the clause by choice, and a quarter of the rest by chance.
    assert texts.count("我们明天") / 400 == pytest.approx(0.625, abs=0.08)
    assert batch.word_ends[:, texts.index("北京，我")].tolist() == [IGNORED, 0, 1, IGNORED]
