import gzip
import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from imelm.errors import InputError
from training.data.treebank import download, load_splits


@pytest.fixture
def server(words, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=words)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.address = f"http://127.0.0.1:{server.server_port}/"
        server.checksums = {path.name: f"md5:{hashlib.md5(path.read_bytes()).hexdigest()}" for path in words.iterdir()}
        yield server
        server.shutdown()


def go_offline(server):
    server.shutdown()
    server.server_close()


def test_files_are_downloaded_once(server, words):
    folder = download(server.address, server.checksums)
    go_offline(server)
    assert download(server.address, server.checksums) == folder
    assert load_splits(folder).fingerprint() == load_splits(words).fingerprint()


def test_a_damaged_copy_in_the_cache_is_fetched_again(server, words):
    (download(server.address, server.checksums) / "test.txt").write_text("cut sh")
    assert (download(server.address, server.checksums) / "test.txt").read_text() == (words / "test.txt").read_text()


def test_a_wrong_checksum_is_refused(server, words):
    (words / "valid.txt").write_text("something else")
    with pytest.raises(InputError, match=r"valid\.txt \(its checksum is wrong\)"):
        download(server.address, server.checksums)


def test_without_a_network_the_message_names_the_data_option(server):
    go_offline(server)
    with pytest.raises(InputError, match="pass --data FOLDER"):
        download(server.address, server.checksums)


def test_line_ends_and_unknown_words(words):
    (words / "test.txt").write_text(" the zebra \nwe")
    splits = load_splits(words)
    assert [splits.vocabulary[word] for word in splits.test] == ["the", "<unk>", "<eos>", "we", "<eos>"]


def test_an_accented_word_is_one_word_however_it_is_composed(words):
    (words / "train.txt").write_text("caf\u00e9 cafe\u0301", "utf-8")
    assert load_splits(words).vocabulary == ["<eos>", "<unk>", "caf\u00e9"]


def test_files_as_people_save_them_give_the_same_tokens(words):
    clean = load_splits(words).fingerprint()
    train, valid = words / "train.txt", words / "valid.txt"
    train.write_bytes(b"\xef\xbb\xbf\r\n" + train.read_bytes().replace(b"\n", b" \r\n\r\n"))
    (words / "wiki.dev.tokens.gz").write_bytes(gzip.compress(valid.read_bytes().rstrip()))
    valid.unlink()
    assert load_splits(words).fingerprint() == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "has no valid file"),
        (b" \n", r"valid\.txt has no words"),
        (bytes(range(256)), r"valid\.txt is not .*text"),
    ],
)
def test_bad_splits_are_named(words, content, message):
    (words / "valid.txt").unlink()
    if content:
        (words / "valid.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_splits(words)
