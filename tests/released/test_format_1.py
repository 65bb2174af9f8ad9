"""The files in format-1/ were written by release 0.1.0. They never change, and every release must open them whole."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import imelm
from imelm.user.dictionaries import import_file
from imelm.user.settings_file import load_settings

FROZEN = Path(__file__).with_name("format-1")
WORDS = {"背景": "bei jing", "石狮": "shi shi", "玮": "wei", "甄": "zhen", "甄玮琪": "zhen wei qi", "你好": "ni hao"}
WORDS |= {"西安银行": "xi an yin hang", "再见": ""}


def assert_whole(store, typist):
    assert {record.text: record.syllables for record in store.records()} == WORDS
    assert [record.text for record in store.records() if record.hidden] == ["再见"]
    assert [record.imported for record in store.records() if record.imported] == [7]
    assert [(record.uses, record.bonus) for record in store.records("beijing")] == [(3, 9)]
    assert store.habit("bj", "xiaohe") is None
    user = typist(user=store)
    assert [user.page_for(keys, "让我来")[0] for keys in ("bj", "shishi", "zhenweiqi")] == ["背景", "石狮", "甄玮琪"]
    assert "再见" not in user.page_for("zaijian")


def test_the_store_opens_whole(typist, tmp_path):
    with imelm.UserStore(shutil.copy(FROZEN / "words.sqlite", tmp_path)) as store:
        assert_whole(store, typist)


def test_a_habit_goes_to_the_schemes_that_spell_it_and_a_hidden_shortcut_is_wiped(tmp_path):
    path = Path(shutil.copy(FROZEN / "words.sqlite", tmp_path))
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("INSERT INTO habits VALUES ('bwjk', '背景', 'bei jing', 4)")
        connection.execute("INSERT INTO hidden VALUES ('me@example.com'), ('👍')")
    with imelm.UserStore(path) as store:
        assert [bool(store.habit("bwjk", scheme)) for scheme in ("xiaohe", "pinyin")] == [True, False]
        assert store.hidden() == {"再见", "👍"}
    assert b"example" not in path.read_bytes()


def test_the_export_imports_whole(typist, store):
    assert import_file(store, FROZEN / "export.txt").skipped == []
    assert_whole(store, typist)


def test_the_settings_open_whole():
    assert load_settings(FROZEN / "settings.toml") == imelm.Settings(
        scheme="xiaohe",
        fuzzy=["z/zh", "in/ing"],
        script="hong-kong",
        page_size=5,
        chinese_punctuation=False,
        full_width=True,
        emoji=False,
        prediction=False,
        ibus_prediction=True,
        learning=False,
        font_size=20,
        theme="dark",
        why_panel=False,
        welcome=False,
        shortcuts={"dz": "北京市\n海淀区"},
    )
