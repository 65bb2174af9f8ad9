import pytest

import imelm
from imelm.composer import conversion
from imelm.composer.modes.focus import Focus
from imelm.composer.modes.literal import Literal
from imelm.composer.modes.look_up import LookUp
from imelm.composer.modes.ready import Ready
from imelm.composer.session import Field, Session
from imelm.errors import SettingsError
from imelm.user.commands import CHOOSE_BY_NUMBER, COMMANDS
from imelm.user.settings_file import load_settings, save_settings


@pytest.fixture
def session(tmp_path, store, small_model):
    return Session(settings_file=tmp_path / "settings.toml", store=store)


def commits(field, keys):
    return "".join(field.press(key).commit for key in keys)


def test_a_setting_that_a_key_changes_is_saved_and_reaches_every_field(session):
    first, second, heard = Field(session), Field(session), []
    session.listeners.append(lambda: heard.append(session.settings.full_width))
    assert first.press("Shift+Space").changed_settings == {"full_width": True}
    assert (load_settings(session.settings_file).full_width, heard, commits(second, "1")) == (True, [True], "１")


def test_the_file_is_read_again_between_compositions_only(session):
    field = Field(session)
    field.press("t")
    save_settings(session.settings_file, {"script": "traditional"})
    assert commits(field, "oufa toufa ") == "头发頭髮"


def test_a_new_font_size_keeps_the_search(session, monkeypatch):
    field = Field(session)
    commits(field, "nihao")
    monkeypatch.setattr(conversion, "Converter", None)
    session.change(font_size=30, page_size=3)
    assert [candidate.text for candidate in field.view.candidates][:1] == ["你好"]


def test_a_bad_value_changes_nothing(session):
    with pytest.raises(SettingsError, match="page_size"):
        session.change(page_size=99)
    assert (session.settings.page_size, session.settings_file.exists()) == (7, False)


def test_a_fault_in_the_file_is_told_once(session):
    session.settings_file.write_text("page_size = 99\n")
    field = Field(session)
    assert ["page_size is 99" in field.press(key).notice for key in "ni"] == [True, False]


def test_a_failed_key_keeps_the_letters_and_the_language_of_other_fields(session, monkeypatch, capsys):
    field = Field(session)
    commits(field, "nihao")
    with monkeypatch.context() as patch:
        patch.setattr(conversion.Conversion, "menu", lambda *arguments: {}["nihao"])
        view = field.press("a")
    assert (view.commit, view.handled, "KeyError" in view.notice) == ("nihao", False, True)
    assert "nihao" not in capsys.readouterr().err
    assert commits(field, "nihao ") == "你好"


@pytest.mark.parametrize("owner", ["session", "field"])
def test_private_mode_teaches_nothing(session, owner):
    field = Field(session)
    {"session": session, "field": field}[owner].private = True
    assert (commits(field, "nihao "), session.store.records()) == ("你好", [])


def test_a_click_runs_a_command_whatever_its_key(session):
    session.change(keys={"next_page": []})
    field = Field(session)
    commits(field, "shi")
    assert (field.run("next_page").page, field.press("PageDown").handled) == (1, False)
    third = field.pages(0, 5)[2][1].text
    assert field.select(1, page=2).commit == third


@pytest.mark.parametrize(
    "values, cause",
    [
        ({"keys": {"fly": "F2"}}, "no command called 'fly'"),
        ({"keys": {"choose": "a"}}, "keys of choose"),
        ({"keys": {"choose": "Control+Space"}}, "keys of choose"),
        ({"keys": {"choose": 3}}, "keys of choose"),
        ({"punctuation": {"ab": "、"}}, "'ab'"),
        ({"shortcuts": {"dz": []}}, "'dz'"),
        ({"layout": {"like": "pinyin"}}, "layout.like"),
        ({"layout": {"xyz": "a"}}, "layout.xyz"),
        ({"layout": {"zh": ";"}}, "layout.zh"),
    ],
)
def test_a_bad_table_names_its_entry(values, cause):
    with pytest.raises(SettingsError, match=cause):
        imelm.Settings(**values)


@pytest.mark.parametrize(
    "keys, learned",
    [
        ("woyongKub<Space>", True),
        ("woyong<Space>Kub<Enter>hao<Space>", True),
        ("Kub<Space>hao<Space>", True),
        *[(keys, False) for keys in ("Kub<Space>", "ma:Kub<Space>", "ma<Space>Kub<Enter>", "maKub2<Space>hao<Space>")],
        *[(keys, False) for keys in ("ma<Space>Kub<Enter>2", "maKub<Space>@x<Space>", "maKub_Kub<Space>hao<Space>")],
    ],
)
def test_only_letters_inside_chinese_text_are_learned_and_at_the_second_use(typist, store, small_model, keys, learned):
    user = typist(user=store)
    for expected in (False, learned):
        user.type(keys + "<Enter>")
        assert ("Kub" in [record.text for record in store.records()]) == expected


def test_an_address_teaches_nothing(typist, store, small_model):
    assert typist(user=store).type("xiexie.nihao2@pengyou.com<Space>").text == "xiexie.nihao2@pengyou.com"
    assert store.records() == []


def test_hiding_a_shortcut_or_the_time_stores_nothing(typist, store, small_model):
    user = typist(user=store, settings=imelm.Settings(shortcuts={"dz": "北京"}))
    assert "北京" not in user.type("dz<Ctrl+Delete>").page
    assert "年" in user.type("<Escape>riqi<Down><Ctrl+Delete>").view.notice
    assert store.records() == []


def test_every_command_is_carried_out_by_some_mode():
    modes = (Focus, LookUp, Literal, Ready)
    assert [name for name in COMMANDS if not any(hasattr(mode, name) for mode in modes)] == [
        *CHOOSE_BY_NUMBER,
        "take_prediction",
    ]
