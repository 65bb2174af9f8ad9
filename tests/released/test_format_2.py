"""The files in format-2/ never change, and every later release must open them whole."""

import shutil
from pathlib import Path

import imelm
from imelm.user.dictionaries import import_file
from imelm.user.learner import Learner
from imelm.user.records import Habit, Record

FROZEN = Path(__file__).with_name("format-2")
RECORDS = {
    Record("背景", "bei jing", uses=3, bonus=9, habits=(Habit("pinyin", "bj", 4), Habit("xiaohe", "bwjk", 2))),
    Record("甄玮琪", "zhen wei qi", uses=1, bonus=9),
    Record("台中", "tai zhong", uses=1, forms=(("traditional", "台中"),)),
    Record("Kubectl", "K U B E C T L", uses=2),
    Record("3D打印", "san D da yin", imported=7),
    Record("列夫·托尔斯泰", "lie fu tuo er si tai", imported=1),
    Record("@所有人", "suo you ren", imported=2),
    Record("再见", "", hidden=True),
}


def test_the_store_opens_whole(tmp_path):
    with imelm.UserStore(shutil.copy(FROZEN / "words.sqlite", tmp_path)) as store:
        assert set(store.records()) == RECORDS
        Learner(store).learn_latin("Helm")  # it has been used once
        assert [record.uses for record in store.records("helm")] == [2]


def test_the_export_imports_whole(store):
    assert import_file(store, FROZEN / "export.txt").skipped == []
    assert set(store.records()) == RECORDS
