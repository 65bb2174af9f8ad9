"""The schema and its Lua in real librime, with the real server."""

import imelm
from gui.key_names import CAPS_LOCK, CTRL
from imelm.user.settings_file import load_settings, save_settings, settings_path


def learned():
    with imelm.UserStore() as store:
        return [record.text for record in store.records()]


def test_typing(application):
    field = application().type("xianzaiquna")
    assert (field.shown.preedit, field.shown.candidates[0]) == ("xianzaiquna", "现在去哪")
    assert field.type(" ?").text == "现在去哪？"
    assert (field.shown.preedit, field.shown.candidates) == ("", [])
    assert not field.session.press(ord("c"), CTRL)


def test_the_caret_moves_among_the_letters(application):
    field = application().type("nihao<Left><Left><Left>")
    assert "|hao" in field.shown.comments[-1].replace("'", "")
    assert field.type("n<Enter>").text == "ninhao"
    shown = field.type("v123<Left>").shown
    assert (shown.preedit, shown.before_caret) == ("v123", "v12")


def test_pages_and_the_mouse(application):
    field = application().type("shi")
    first = field.shown
    assert (len(first.candidates), first.has_earlier_page, first.has_later_page) == (7, False, True)
    second = field.type("==-<Down>").shown
    assert (second.highlight, second.has_earlier_page, second.has_later_page) == (1, True, True)
    assert not set(first.candidates) & set(second.candidates)
    field.session.click(3)
    assert (field.text, field.shown.preedit) == (second.candidates[3], "")


def test_a_click_on_an_opening_keeps_the_rest(application):
    field = application().type("zhongguoren")
    field.session.click(field.shown.candidates.index("中国"))
    assert (field.text, field.shown.preedit) == ("", "中国ren")
    assert field.type(" ").text == "中国人"


def test_mending_shows_the_sentence_and_selects_the_word(application):
    field = application().type("xianzaiquna<Home>")
    assert (field.shown.preedit, field.shown.selected) == ("现在去哪", "现在")
    while "西安" not in field.shown.candidates:
        assert field.shown.has_later_page
        field.type("=")
    field.session.click(field.shown.candidates.index("西安"))
    assert field.text == ""
    assert field.type(" ").text.startswith("西安")


def test_tab_goes_to_a_word_and_a_click_pins_it(application):
    field = application().type("womenzaimaiyao<Tab>")
    shown = field.shown
    assert shown.selected in shown.preedit.removeprefix("我们")
    field.session.click(1)
    assert shown.candidates[1] in field.type(" ").text != shown.preedit


def test_older_fcitx5_can_click_a_place_that_has_no_key(application):
    field = application().type("v")
    keys = field.shown.comments[1]
    field.session.press(2)
    assert field.shown.preedit == keys


def test_the_size_of_a_page_follows_the_setting(application):
    for size in (9, 4, 7):
        save_settings(settings_path(), {"page_size": size})
        field = application().type("yi")
        assert (field.shown.preedit, len(field.shown.candidates), field.shown.has_later_page) == ("yi", size, True)


def test_each_application_has_its_own_composition_and_language(application):
    one, other = application().type("xianzai"), application().type("<Shift>ok")
    assert (other.text, other.session.option("ascii_mode")) == ("ok", True)
    assert other.type("<Shift>zaijian ").text == "ok再见"
    assert one.type(" ").text == "现在"


def test_context_stays_in_its_field(application):
    def first_for_shizi(field):
        first = field.type("shizi").shown.candidates[0]
        field.type("<Escape>")
        return first

    one, other, autumn = application(), application(), "qiutianshushangguamanlehonghongde "
    alone = first_for_shizi(one)
    assert first_for_shizi(one.type(autumn)) == "柿子" != alone
    assert first_for_shizi(other) == alone
    one.session.lose_focus()
    assert first_for_shizi(one) == alone
    assert first_for_shizi(one.type(autumn + "<Tab>")) == alone


def test_a_change_of_focus_ends_the_composition(application):
    field = application().type("xianzai")
    field.session.lose_focus()
    assert field.type("hao <Shift>").text == "好"
    field.session.lose_focus()
    assert field.type("ok ").text == "好ok "


def test_the_switches_change_the_shared_settings(application):
    field = application().type("xuexi")
    field.session.set_option("traditional", True)
    field.session.set_option("ascii_punct", True)
    assert field.type(" ,").text == "學習,"
    assert load_settings(settings_path()).script == "traditional"
    assert application().type("a").session.option("traditional")


def test_the_language_switch_keeps_the_letters(application):
    field = application().type("ni")
    field.session.set_option("ascii_mode", True)
    assert field.type("ce ").text == "nice "


def test_caps_lock_means_english(application):
    assert not application().session.press(ord("A"), CAPS_LOCK)


def test_private_mode_holds_in_every_application(application):
    one, other = application(), application()
    one.session.set_option("private", True)
    assert other.type("yiyuan ").session.option("private")
    assert other.text not in learned()
    other.session.set_option("private", False)
    assert one.type("jiancha ").text in learned()


def test_any_text_travels_whole(application):
    text = "a\tb%0A=\n二"
    save_settings(settings_path(), {"shortcuts": {"qqq": text}})
    assert application().type("qqq ").text == text


def test_a_notice_stands_beside_the_candidates_and_not_in_the_preedit(application):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text("page_size = 70")
    shown = application().type("n").shown
    assert shown.preedit == "n"
    assert "page_size" in shown.comments[-1]
