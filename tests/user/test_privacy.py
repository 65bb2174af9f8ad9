"""What the files can tell about what was typed."""

import os
import random
import sqlite3
import stat
from contextlib import closing

import platformdirs
import pytest

import imelm
from imelm.errors import InputError
from imelm.user.edit import Undo
from imelm.user.records import Record, Update, Use, Word
from imelm.user.schema import PAGE_SIZE

NAME = "甄玮琪"


def test_a_removed_word_leaves_the_files(typist, store, teach_name, file_bytes):
    teach_name(typist(user=store))
    store.remove([NAME])
    assert NAME.encode() not in file_bytes(store)


@pytest.mark.parametrize("learning, private", [(True, True), (False, False)])
def test_private_mode_writes_nothing(typist, store, learning, private, teach_name):
    user = typist(user=store, settings=imelm.Settings(learning=learning))
    user.composer.private = private
    teach_name(user).type("nihao<Ctrl+Delete>")
    assert not store.path.parent.exists()


def test_forget_everything_wipes_the_files(typist, store, teach_name, file_bytes):
    user = teach_name(typist(user=store))
    store.path.with_name("words.sqlite.damaged-1").write_text(NAME, "utf-8")
    with imelm.UserStore(store.path) as other:
        other.forget_everything()
    assert NAME.encode() not in file_bytes(store)
    assert b"zhen" not in file_bytes(store)
    assert NAME not in user.page_for("zhenweiqi")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_only_the_user_can_read_the_store(typist, store, teach_name):
    teach_name(typist(user=store))
    assert {stat.S_IMODE(path.stat().st_mode) for path in store.path.parent.iterdir()} == {0o600}


def test_the_files_do_not_tell_the_order_of_the_words(typist, tmp_path, file_bytes):
    words, found = {"今天": "jintian", "医院": "yiyuan", "检查": "jiancha", "发现": "faxian", "怀孕": "huaiyun"}, []
    for name, order in (("forwards", list(words)), ("backwards", list(reversed(words)))):
        with imelm.UserStore(tmp_path / name / "words.sqlite") as store:
            user = typist(user=store)
            for word in order:
                user.type(words[word]).pick(word)
            data = file_bytes(store)  # as a kill would leave them
        found.append(sorted(words, key=lambda word: data.index(word.encode())))
    assert found[0] == found[1]


def test_in_a_large_store_neither_order_nor_removed_words_show(store, file_bytes):
    chance, at_the_top = random.Random(0), 0
    words = [Word(chr(0x4E00 + n) + "词", "".join(chance.choices("abcdefgh", k=4)) + " ci") for n in range(600)]
    for word in words:
        store.learn(Update([Use(word)]), Undo())
        data = file_bytes(store)
        place = data.index(word.text.encode())
        at_the_top += "词".encode() not in data[place - place % PAGE_SIZE : place]
    # That is where SQLite puts a new row. A page has some 16, so chance gives 6%.
    assert at_the_top < 0.13 * len(words)
    with closing(sqlite3.connect(store.path)) as other:  # leaves a stale copy, as SQLite's rebalancing may
        other.executescript("PRAGMA secure_delete = OFF; UPDATE words SET imported = 1000")
    store.remove(word.text for word in words[::3])
    data = file_bytes(store)
    assert not [word for word in words[::3] if word.text.encode() in data]


@pytest.mark.parametrize("keys, place", [("dz", 0), ("yx", 0), ("shijian", 1), ("qzxwvkj", 0)])
def test_ctrl_delete_stores_no_shortcut_time_or_password(typist, store, keys, place):
    user = typist(user=store, settings=imelm.Settings(shortcuts={"dz": "北京市海淀区", "yx": "one\ntwo"})).type(keys)
    text = user.page[place]
    user.type("<Down>" * place + "<Ctrl+Delete>")
    assert text not in user.page[:1]
    assert store.records() == []


@pytest.mark.parametrize("text", ["15:48", "me@example.com", "北京市\n海淀区", "2027年1月4日", "=1+1", "", "好" * 33])
def test_the_store_refuses_to_hide_what_is_not_a_word(store, text):
    with pytest.raises(InputError, match="not a word"):
        store.hide(text)


@pytest.mark.parametrize("record", [Record("你\n好", "ni hao"), Record("你好", "ni"), Record("你好", "")])
def test_the_store_refuses_to_add_what_is_not_a_word(store, record):
    with pytest.raises(InputError, match="not a word"):
        store.add([record])


def test_forget_everything_wipes_the_text_that_a_model_was_adapted_on(store, monkeypatch, tmp_path):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / name)
    (cache := tmp_path / "imelm" / "tokens").mkdir(parents=True)
    (cache / "notes.npy").write_bytes(b"notes")
    store.forget_everything()
    assert not cache.exists()
