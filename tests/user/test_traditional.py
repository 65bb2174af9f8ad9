import subprocess
import sys

import pytest

import imelm
from imelm.candidate import Candidate, Choice
from imelm.pinyin.scripts import to_simplified
from imelm.pinyin.traditional import forms
from imelm.user.learner import Learner


@pytest.fixture
def user(typist, store):
    return typist(user=store, settings=imelm.Settings(script="traditional"))


@pytest.mark.parametrize(
    "before, words, first",
    [
        ("他做了简短", "发言", ["發言"]),
        ("他做了简短", "发", ["發", "髮"]),
        ("她留着一头白", "发", ["髮", "發"]),
        ("", "他 低头 发呆", ["他低頭發呆"]),
        ("", "毛巾 干 了", ["毛巾幹了", "毛巾乾了"]),
        ("", "我 只 想 吃 一 碗 面", ["我只想吃一碗麵"]),
        ("养了3", "只", ["隻", "只"]),
        ("", "村 里 走 了 二十 里", ["村裡走了二十里"]),
        ("", "墙上 的 钟", ["牆上的鐘"]),
        ("", "老范 和 余晓敏", ["老范和余曉敏", "老範和余曉敏", "老范和餘曉敏"]),
        ("", "台南", ["臺南", "台南"]),
        ("", "公布", ["公佈", "公布"]),
        ("", "U盘 里", ["U盤裡"]),
    ],
)
def test_forms(before, words, first):
    assert forms(words.split(), "traditional", before) == first


def test_hong_kong_has_its_own_forms():
    assert forms(["台北", "家", "里", "看着"], "hong-kong") == ["台北家裏看着"]


@pytest.mark.parametrize(
    "before, keys, text",
    [
        ("他做了簡短", "fayan", "發言"),
        ("會議由他帶頭", "faqi", "發起"),
        ("我們在街頭", "fachuandan", "發傳單"),
        ("", "tataitoufaxian", "他抬頭發現"),
        ("", "qingbatoufachuigan", "請把頭髮吹乾"),
        ("她剪了一頭短", "fa", "髮"),
    ],
)
def test_the_first_candidate(user, before, keys, text):
    assert user.page_for(keys, before)[0] == text


@pytest.mark.parametrize(
    "keys, texts",
    [("yifuganle", "衣服乾了"), ("taibei", "台北 臺北"), ("gan", "幹 乾 干"), ("mian", "麵"), ("biao", "錶")],
)
def test_the_forms_are_offered_together(user, keys, texts):
    assert set(texts.split()) <= set(user.page_for(keys))


@pytest.mark.parametrize("keys, picks", [("taizhong", ["台中"]), ("fan", ["范"]), ("yuzhenkai", ["于", "甄", "凱"])])
def test_the_picked_form_is_learned(user, keys, picks):
    user.type(keys).pick(*picks)
    assert user.page_for(keys)[0] == "".join(picks)


def test_a_learned_form_holds_in_a_sentence_and_yields_to_the_next_pick(user):
    user.type("taizhong").pick("台中")
    assert user.page_for("womingtianqutaizhong")[0] == "我明天去台中"
    user.type("taizhong").pick("臺中")
    assert user.page_for("taizhong")[0] == "臺中"
    user.type("taizhong").pick("台中").type("<Backspace>")
    assert user.page_for("taizhong")[0] == "臺中"


def test_a_name_teaches_nothing_of_its_characters_forms(user, store):
    user.type("fanzhenqi").pick(*"范甄琪")
    assert "范" not in [text for text, _ in store.forms()]


@pytest.mark.parametrize(
    "traditional, simplified",
    [
        ("成效顯著", "成效显著"),
        ("這些土著看著我們", "这些土著看着我们"),
        ("隨著名單公佈", "随着名单公布"),
        ("裡面很乾淨，裏面講衞生", "里面很干净，里面讲卫生"),
        ("然後", "然后"),
        ("这个结果很显著，謝謝", "这个结果很显著，谢谢"),
        ("a\0謝\ud800😀", "a\0谢\ud800😀"),
    ],
)
def test_any_script_is_simplified(traditional, simplified):
    assert to_simplified(traditional) == simplified


def test_simplified_text_is_left_alone_without_loading_opencc():
    program = """
import sys
from imelm.candidate import Candidate, Choice
from imelm.user.learner import Learner
from imelm.pinyin.scripts import to_simplified
for text in ("什么 显著 乾隆 瞭望 狼藉", "朱自清著", "刘昇和李喆"):
    assert to_simplified(text) == text
assert "opencc" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_form_that_the_context_chose_is_not_learned(user, store):
    user.composer.set_context("她剪了一頭短")
    assert user.type("fa<Space>").text == "髮"
    assert store.forms() == {}


def test_a_form_picked_in_a_sentence_is_listed_and_can_be_forgotten(user, store):
    user.type("womingtianqutaizhong").pick("我明天去台中")
    assert [record.text for record in store.records() if record.forms] == ["台中"]
    user.type("taizhong")
    user.type("<Down>" * user.page.index("台中") + "<Ctrl+Delete>")
    assert store.forms() == {}


def test_a_character_whose_form_was_picked_in_a_sentence_is_exported(store):
    learner, candidate = Learner(store), Candidate("他干", 0, ("ta", "gan"), (2, 5), words=("他", "干"))
    learner.script = "traditional"
    learner.learn([Choice(candidate, "他乾", "tagan", "他干", picked=True)])
    assert [record.forms for record in store.records("干") if record.text == "干"] == [(("traditional", "乾"),)]
