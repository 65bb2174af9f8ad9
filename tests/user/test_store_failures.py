"""Whatever happens to the file, typing goes on, the user is told, and as little as can be is lost."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import imelm
from imelm.errors import StoreError
from imelm.user import schema
from imelm.user.records import Habit, Record
from imelm.user.salvage import salvaged_tables

RELEASED = Path(__file__).parents[1] / "released"
posix_only = pytest.mark.skipif(os.name == "nt", reason="it needs a file limit, modes, or the renaming of an open file")
NAME = "甄玮琪"


@posix_only
def test_a_process_follows_the_store_that_another_has_replaced(typist, store):
    user = typist(user=store).type("nihao<Space>")
    for path in list(store.path.parent.iterdir()):
        path.rename(path.with_name(path.name.replace("words", "aside")))
    user.type("zaijian<Space>")
    with imelm.UserStore(store.path) as other:
        assert [record.text for record in other.records()] == ["再见"]


def test_two_processes_share_the_store_and_a_kill_loses_nothing(store):
    program = """
import os, sys, imelm
composer = imelm.Composer(user=imelm.UserStore(sys.argv[1]))
for key in "nihao " * 40:
    composer.press(key)
os._exit(9)
"""
    processes = [subprocess.Popen([sys.executable, "-c", program, store.path]) for _ in range(2)]
    assert [process.wait() for process in processes] == [9] * 2
    assert [(record.text, record.uses) for record in store.records()] == [("你好", 80)]


def test_a_locked_store_is_reported_once_and_caught_up_with(typist, store, teach_name):
    user = typist(user=store).type("nihao<Space>")
    with closing(sqlite3.connect(store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        teach_name(user).type("zaijian<Space>")
    assert user.text == f"你好{NAME}再见"
    assert ["locked" in notice for notice in user.notices] == [True]
    user.type("n")
    assert {"你好", NAME, "再见"} <= {record.text for record in store.records()}


@contextmanager
def full_disk():
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@posix_only
def test_a_full_disk_does_not_stop_the_typing(typist, store):
    user = typist(user=store).type("nihao<Space>")
    with full_disk():
        user.type("zaijian<Space>")
    assert (user.text, len(user.notices)) == ("你好再见", 1)
    store.close()
    assert {record.text for record in store.records()} == {"你好", "再见"}


@posix_only
@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_the_words_can_be_read_for_an_export_from_a_full_disk(tmp_path, release):
    with imelm.UserStore(shutil.copy(RELEASED / release / "words.sqlite", tmp_path)) as store, full_disk():
        assert NAME in [record.text for record in store.records()]


@posix_only
@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_a_store_that_was_read_only_is_written_again_after_chmod(tmp_path, release):
    program = """
import os, sys, imelm
from imelm.candidate import Candidate, Choice
from imelm.user.learner import Learner
learner = Learner(store := imelm.UserStore("words.sqlite"))
choice = Choice(Candidate("银行", 0, ("yin", "hang"), (3, 7)), "银行", "yinhang", "银行", False)
Learner(imelm.UserStore("other.sqlite")).learn([choice])  # loads the lexicon
if os.getuid() == 0:  # no file is read-only to root
    os.setuid(65534)
learner.refresh()
learner.learn([choice])
assert learner.has_words
assert "not being learned" in learner.take_notice()
os.chmod("words.sqlite", 0o600)
store.close()
"""
    with tempfile.TemporaryDirectory() as folder:  # another user cannot reach `tmp_path`
        path = Path(shutil.copy(RELEASED / release / "words.sqlite", folder))
        path.chmod(0o400)
        for each in (folder, path) if os.getuid() == 0 else ():
            os.chown(each, 65534, -1)
        subprocess.run([sys.executable, "-c", program], cwd=folder, check=True)
        with imelm.UserStore(path) as store:
            assert {NAME, "银行"} <= {record.text for record in store.records()}


def test_a_store_that_cannot_be_made_does_not_stop_the_typing(typist):
    user = typist(user=imelm.UserStore(Path(os.devnull, "words.sqlite"))).type("nihao<Space>")
    assert (user.text, len(user.notices)) == ("你好", 1)


@pytest.mark.parametrize("start", [0, 512])
def test_a_damaged_store_is_set_aside(typist, store, start, teach_name):
    store.add([Record("你好", "ni hao", 1)])
    store.close()
    whole = store.path.read_bytes()
    damaged = whole[:start] + b"\xff" * (len(whole) - start)
    store.path.write_bytes(damaged)
    user = teach_name(typist(user=store))
    assert "damaged" in user.notices[0]
    assert store.path.with_name("words.sqlite.damaged-1").read_bytes() == damaged
    assert user.page_for("zhenweiqi")[0] == NAME


@pytest.mark.parametrize("page", [0, 1, 30])
def test_one_zeroed_page_loses_only_its_own_words(store, page):
    records = [Record(chr(0x4E00 + n) + "词", "mou ci", uses=n) for n in range(2000)]
    long = Record("长" * 32, " ".join(["zhang"] * 32), 300, 1, 9, (Habit("xiaohe", "vh", 4),))
    store.add([*records, long])
    store.close()
    with store.path.open("r+b") as file:
        file.seek(512 * page)
        file.write(bytes(512))
    with pytest.raises(StoreError, match="words were recovered"):
        store.records()
    saved = set(store.records())
    assert long in saved
    assert saved - {long} <= set(records)
    assert len(saved) > len(records) - 30


def test_a_damaged_store_of_format_1_is_salvaged_too(store):
    store.path.parent.mkdir()
    store.path.write_bytes(bytes(4096) + (RELEASED / "format-1" / "words.sqlite").read_bytes()[4096:])
    with pytest.raises(StoreError, match="7 words were recovered"):
        store.records()
    assert (store.habit("bj").text, store.hidden()) == ("背景", {"再见"})


@given(st.sampled_from(["format-1", "format-2"]), st.randoms(use_true_random=True))
def test_salvage_survives_any_damage(release, chance):
    data = bytearray((RELEASED / release / "words.sqlite").read_bytes())
    for _ in range(30):
        data[chance.choice([place for place, byte in enumerate(data) if byte])] = chance.randrange(256)
    with closing(sqlite3.connect(":memory:")) as connection:
        schema.create(connection, salvaged_tables(bytes(data)))
        assert connection.execute("SELECT count(*) FROM totals").fetchone() == (1,)


def test_a_store_that_was_cut_to_nothing_is_reported(typist, store):
    store.path.parent.mkdir()
    store.path.touch()
    user = typist(user=store).type("nihao<Space>zaijian<Space>")
    assert ["was empty" in notice for notice in user.notices] == [True]
    assert len(store.records()) == 2


def test_a_newer_store_is_left_untouched(typist, store, teach_name, file_bytes):
    store.add([Record("你好", "ni hao", 1)])
    store.close()
    with closing(sqlite3.connect(store.path)) as other:
        other.execute("PRAGMA user_version = 99")
    before = file_bytes(store)
    user = teach_name(typist(user=store))
    assert user.text == NAME
    assert "newer" in user.notices[0]
    with pytest.raises(StoreError, match="newer"):
        store.close()
    with pytest.raises(StoreError, match="newer"):
        store.forget_everything()
    assert file_bytes(store) == before


def test_the_store_opens_without_the_engine_so_that_a_window_appears_at_once():
    program = "import sys, imelm.composer.session, imelm.user.store; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
