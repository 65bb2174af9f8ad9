import io
import os

import pytest

from imelm.errors import InputError
from imelm.text_files import decode, read_lines

SAVED = [(name, mark) for name in ("utf-8", "gb18030", "utf-16-le", "utf-16-be") for mark in ("", "\ufeff")]
TEXTS = ["你好\n", "联通\r\n", "nihao\n", "甄玮琪\tzhen wei qi\t3\r\n上海\r\n", "第一行\n第二行，没有换行"]


@pytest.mark.parametrize("encoding, mark", SAVED)
@pytest.mark.parametrize("text", TEXTS)
def test_text_is_read_as_it_was_saved_and_can_be_saved_so_again(text, encoding, mark):
    data = (mark + text).encode(encoding)
    decoded = decode(data, "file")
    assert (decoded.text, decoded.encode(text)) == (text, data)
    assert "".join(read_lines(io.BytesIO(data), "file")) == text.replace("\r\n", "\n")


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
@pytest.mark.parametrize("opening", ["", "a", "ascii\n" * 100_000], ids=len)
def test_a_long_stream_is_read_wherever_the_sample_ends(encoding, opening):
    text = opening + "今天的天气很好，我们一起去公园。" * 20_000
    assert "".join(read_lines(io.BytesIO(text.encode(encoding)), "file")) == text


def test_a_pipe_gives_each_line_as_it_comes_and_stays_open():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as stream, os.fdopen(writing, "wb", buffering=0) as writer:
        lines = read_lines(stream, "input")
        for line in ("nihao\n", "zaijian\t我们明天\n", "谢谢\n"):
            writer.write(line.encode("gbk"))
            assert next(lines) == line
        del lines
        assert not stream.closed


def test_a_long_line_comes_in_pieces_and_a_nul_is_kept():
    assert list(read_lines(io.BytesIO("你好\0再见\n".encode()), "file", longest=4)) == ["你好\0再", "见\n"]


@pytest.mark.parametrize(
    "encoding, cause",
    [(None, "not UTF-8, UTF-16 or GBK"), ("utf-8", "not utf-8"), ("nonesuch", "no encoding"), ("zip", "no encoding")],
)
def test_other_bytes_are_refused_by_name(encoding, cause):
    data = "請把頭髮吹乾，謝謝你的幫助。\n".encode("big5")
    with pytest.raises(InputError, match=cause):
        decode(data, "file", encoding)
    with pytest.raises(InputError, match=cause):
        list(read_lines(io.BytesIO(data), "file", encoding))
    assert decode(data, "file", "big5").text.startswith("請把")


def test_utf_8_is_never_taken_for_gbk():
    text = '[shortcuts]\na = "💤"\nb = "\U0001fa8f"\n'
    assert decode(text.encode(), "file").text == text
    with pytest.raises(InputError, match="not utf-8"):
        decode("一时一刻\n西安银行\n".encode()[1:], "file")
