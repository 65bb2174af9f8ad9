import os
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import imelm
from imelm.errors import StoreError
from imelm.pinyin.lexicon import load_lexicon
from imelm.user.records import Record

NAME = "甄玮琪"


def teach_name(user):
    return user.type("zhenweiqi").pick(*NAME)


def file_bytes(store):
    return b"".join(path.read_bytes() for path in sorted(store.path.parent.iterdir()))


def test_a_name_built_from_characters_is_offered_whole(typist, store):
    assert NAME not in typist(user=store).page_for("zhenweiqi")
    teach_name(typist(user=store))
    later = typist(user=imelm.UserStore(store.path))
    assert later.page_for("zhenweiqi")[0] == NAME
    assert NAME in later.page_for("zwq")
    assert later.page_for("wohezhenweiqiyiqichifan")[0] == f"我和{NAME}一起吃饭"
    assert NAME in later.page_for("zhenweiqishuodehua")


def test_a_name_built_inside_a_sentence_is_learned_without_the_sentence(typist, store):
    user = typist(user=store).type("zhenweiqijintianmeiyoulaishangban").pick(*NAME).type("<Space>")
    assert user.text == f"{NAME}今天没有来上班"
    assert user.page_for("zhenweiqi")[0] == NAME
    assert max(len(record.text) for record in store.records()) <= 4
    assert "今天没有来".encode() not in file_bytes(store)


@pytest.mark.parametrize(
    "keys, picks, name",
    [
        ("wohezhenweiqiyiqichifan", "我 和 甄 玮 琪", NAME),
        ("geizhenweiqidadianhua", "给 甄 玮 琪", NAME),
        ("zhenweiqideshu", "甄 玮 琪", NAME),
        ("ouyangchenglaile", "欧阳 铖", "欧阳铖"),
        ("aidimanasilaile", "艾 荻 玛 娜 丝", "艾荻玛娜丝"),
        ("wohuaiyunle", "我 怀孕", None),
    ],
)
def test_only_the_name_is_taken_from_a_sentence(typist, store, keys, picks, name):
    typist(user=store).type(keys).pick(*picks.split()).type("<Space>")
    unlisted = [
        record.text
        for record in store.records()
        if len(record.text) not in (1, *load_lexicon().word_lengths(record.text, record.syllables.split()))
    ]
    assert unlisted == [name] * bool(name)


def test_a_name_is_found_under_a_split_that_the_model_dislikes(typist, store):
    user = typist(user=store).type("xu'anran").pick(*"许安然")
    assert "许安然" in user.page_for("xuanran")


def test_one_stray_pick_does_not_displace_a_word_that_was_always_accepted(typist, store):
    user = typist(user=store).type("gongshi<Space>" * 6)
    usual = user.text[:2]
    user.type("gongshi").pick("攻势")
    assert user.page_for("gongshi", usual * 6)[0] == usual


def test_accepting_what_context_put_first_builds_no_habit(typist, store):
    user = typist(user=store).type("ta").pick("她")
    for _ in range(3):
        user.composer.set_context("我妈妈是医生，")
        user.type("ta<Space>")
    assert user.text == "她" * 4
    assert user.page_for("ta", "我爸爸是医生，")[0] == "他"


def test_a_learned_crude_word_is_still_never_guessed(typist, store):
    user = typist(user=store).type("shabi").pick("傻逼")
    assert "傻逼" not in user.page_for("sb") + user.page_for("shab")


def test_backspace_brings_nothing_back_after_forget_everything(typist, store):
    user = typist(user=store)
    for _ in range(4):
        user.type("shishi").pick("石狮")
    store.forget_everything()
    user.type("<Backspace>")
    assert (store.habit("shishi"), store.records()) == (None, [])


def test_a_removed_word_leaves_the_files(typist, store):
    teach_name(typist(user=store))
    store.remove([NAME])
    assert NAME.encode() not in file_bytes(store)


def test_a_process_follows_the_store_that_another_has_replaced(typist, store):
    user = typist(user=store).type("nihao<Space>")
    for path in list(store.path.parent.iterdir()):
        path.rename(path.with_name(path.name.replace("words", "aside")))
    user.type("zaijian<Space>")
    with imelm.UserStore(store.path) as other:
        assert [record.text for record in other.records()] == ["再见"]


def test_three_picks_make_a_habit_that_one_stray_pick_leaves_alone(typist, store):
    user = typist(user=store)
    for _ in range(3):
        user.type("shishi").pick("石狮")
    assert user.page_for("shishi", "让我来")[0] == "石狮"
    user.type("shishi").pick("逝世")
    assert user.page_for("shishi")[0] == "石狮"
    for _ in range(2):
        user.type("shishi").pick("逝世")
    assert user.page_for("shishi")[0] == "逝世"


def test_backspace_straight_after_a_commit_undoes_the_learning(typist, store):
    user = typist(user=store)
    user.type("shishi").pick("石狮")
    before = store.records()
    teach_name(user).type("<Backspace>")
    user.type("shishi").pick("逝世").type("<Backspace>")
    assert store.records() == before
    user.type("zhenweiqi").pick(*NAME[:2])
    user.type("<Down>" * user.page.index(NAME[2]) + ",<Backspace>")
    assert NAME in user.page_for("zhenweiqi")


def test_ctrl_delete_forgets_a_learned_word(typist, store):
    user = teach_name(typist(user=store))
    user.composer.set_context("")
    user.type("zhenweiqi<Ctrl+Delete>")
    assert user.view.notice == f"Forgot {NAME}."
    assert NAME not in [record.text for record in store.records()]
    assert user.page[0] != NAME


def test_a_hidden_word_stays_hidden_until_it_is_chosen(typist, store):
    assert typist(user=store).type("nihao<Ctrl+Delete>").view.notice.startswith("Hid 你好")
    later = typist(user=store)
    assert "你好" not in later.page_for("nihao")
    later.type("nihao").pick("你好")
    assert later.page_for("nihao")[0] == "你好"


@pytest.mark.parametrize("learning, private", [(True, True), (False, False)])
def test_private_mode_writes_nothing(typist, store, learning, private):
    user = typist(user=store, settings=imelm.Settings(learning=learning))
    user.composer.private = private
    teach_name(user).type("nihao<Ctrl+Delete>")
    assert not store.path.parent.exists()


def test_forget_everything_wipes_the_files(typist, store):
    user = teach_name(typist(user=store))
    store.path.with_name("words.sqlite.damaged-1").write_text(NAME, "utf-8")
    with imelm.UserStore(store.path) as other:
        other.forget_everything()
    assert NAME.encode() not in file_bytes(store)
    assert b"zhen" not in file_bytes(store)
    assert NAME not in user.page_for("zhenweiqi")


def test_only_the_user_can_read_the_store(typist, store):
    teach_name(typist(user=store))
    assert {stat.S_IMODE(path.stat().st_mode) for path in store.path.parent.iterdir()} == {0o600}


def test_two_processes_share_the_store_and_a_kill_loses_nothing(store):
    program = """
import os, signal, sys, imelm
composer = imelm.Composer(user=imelm.UserStore(sys.argv[1]))
for key in "nihao " * 40:
    composer.press(key)
os.kill(os.getpid(), signal.SIGKILL)
"""
    processes = [subprocess.Popen([sys.executable, "-c", program, store.path]) for _ in range(2)]
    assert [process.wait() for process in processes] == [-signal.SIGKILL] * 2
    assert [(record.text, record.uses) for record in store.records()] == [("你好", 80)]


def test_a_locked_store_is_reported_once_and_caught_up_with(typist, store):
    user = typist(user=store).type("nihao<Space>")
    with closing(sqlite3.connect(store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        teach_name(user).type("zaijian<Space>")
    assert user.text == f"你好{NAME}再见"
    assert ["locked" in notice for notice in user.notices] == [True]
    user.type("n")
    assert {"你好", NAME, "再见"} <= {record.text for record in store.records()}


def test_a_full_disk_does_not_stop_the_typing(typist, store):
    resource = pytest.importorskip("resource")
    user, limits = typist(user=store).type("nihao<Space>"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        user.type("zaijian<Space>")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (user.text, len(user.notices)) == ("你好再见", 1)
    store.close()
    assert {record.text for record in store.records()} == {"你好", "再见"}


def test_a_store_that_cannot_be_made_does_not_stop_the_typing(typist):
    user = typist(user=imelm.UserStore(Path(os.devnull, "words.sqlite"))).type("nihao<Space>")
    assert (user.text, len(user.notices)) == ("你好", 1)


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_store_is_set_aside(typist, store, start):
    store.add([Record("你好", "ni hao", 1)])
    store.close()
    whole = store.path.read_bytes()
    damaged = whole[:start] + b"\xff" * (len(whole) - start)
    store.path.write_bytes(damaged)
    user = teach_name(typist(user=store))
    assert "damaged" in user.notices[0]
    assert store.path.with_name("words.sqlite.damaged-1").read_bytes() == damaged
    assert user.page_for("zhenweiqi")[0] == NAME


def test_a_newer_store_is_left_untouched(typist, store):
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
