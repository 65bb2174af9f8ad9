import pytest

import imelm
from imelm.pinyin.lexicon import load_lexicon

NAME = "甄玮琪"


def test_a_name_built_from_characters_is_offered_whole(typist, store, teach_name):
    assert NAME not in typist(user=store).page_for("zhenweiqi")
    teach_name(typist(user=store))
    later = typist(user=imelm.UserStore(store.path))
    assert later.page_for("zhenweiqi")[0] == NAME
    assert NAME in later.page_for("zwq")
    assert later.page_for("wohezhenweiqiyiqichifan")[0] == f"我和{NAME}一起吃饭"
    assert NAME in later.page_for("zhenweiqishuodehua")


def test_a_name_built_inside_a_sentence_is_learned_without_the_sentence(typist, store, file_bytes):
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
    for _ in range(2):
        user.type("shishi").pick("石狮")
    store.forget_everything()
    user.type("<Backspace>")
    assert (store.has_habit("石狮"), store.records()) == (False, [])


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


def test_backspace_straight_after_a_commit_undoes_the_learning(typist, store, teach_name):
    user = typist(user=store)
    user.type("shishi").pick("石狮")
    before = store.records()
    teach_name(user).type("<Backspace>")
    user.type("shishi").pick("逝世").type("<Backspace>")
    assert store.records() == before
    user.type("zhenweiqi").pick(*NAME[:2])
    user.type("<Down>" * user.page.index(NAME[2]) + ",<Backspace>")
    assert NAME in user.page_for("zhenweiqi")


def test_ctrl_delete_forgets_a_learned_word(typist, store, teach_name):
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


def test_a_latin_word_used_twice_in_chinese_is_offered_with_its_capitals(typist, store):
    user = typist(user=store)
    for _ in range(2):
        assert "ZorbNet" not in user.page_for("zorbnet")
        user.type("yongZorbNetchakan<Space>,")
    assert user.page_for("zorbnet")[0] == "ZorbNet"
    assert user.page_for("womenyongzorbnetchakan")[0] == "我们用ZorbNet查看"
