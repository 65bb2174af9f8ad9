import asyncio
import shlex
from xml.etree import ElementTree

import pytest

pytest.importorskip("dbus_fast")

from dbus_fast import Variant

from gui import key_names
from gui.ibus import component, wire
from gui.ibus.engine import Engine
from gui.ibus.service import IdleWork
from gui.key_names import CAPS_LOCK, CTRL, RELEASE, SHIFT
from imelm.candidates.converter import Converter
from imelm.composer.session import Field, Session
from imelm.errors import ImelmError
from imelm.user.settings_file import load_settings, save_settings, settings_path


class Panel:
    """Calls the engine as the daemon would, and keeps its signals."""

    def __init__(self, store):
        self.signals = []
        self.field = Field(Session(store=store, in_other_applications=True))
        self.engine = Engine(self.field, lambda name, _, body: self.signals.append((name, body)))

    def press(self, keysym, state=0):
        return self.engine.ProcessKeyEvent.__wrapped__(self.engine, keysym, 0, state)

    def type(self, keys, state=0):
        return [self.press(ord(key), state) for key in keys]

    def enter_field(self, purpose=0, hints=0):
        self.engine.FocusOut()
        self.engine.FocusIn()
        if self.engine.ContentType != (purpose, hints):
            self.engine.ContentType = purpose, hints

    def last(self, name):
        return [body for signal, body in self.signals if signal == name][-1][0].value

    @property
    def commits(self):
        return [body[0].value[2] for name, body in self.signals if name == "CommitText"]


def test_the_panel_pages_and_clicks(store):
    panel = Panel(store)
    panel.type("shi")
    panel.engine.PageDown()
    panel.engine.CursorDown()
    _, _, size, cursor, *_, candidates, _ = panel.last("UpdateLookupTable")
    assert (size, cursor, len(candidates)) == (7, 8, 15)
    panel.engine.CandidateClicked(2, 1, 0)
    assert panel.commits == [candidates[9].value[2]]


def test_settings_are_shared_with_the_window(store):
    panel = Panel(store)
    for name in ("InputMode", "traditional", "full_width", "InputMode"):  # the menu works in English too
        panel.engine.PropertyActivate(name, 1)
    saved = load_settings(settings_path())
    assert (saved.script, saved.full_width, saved.prediction) == ("traditional", True, True)
    save_settings(settings_path(), {"scheme": "xiaohe"})
    panel.type("vsgo 1")
    assert panel.commits == ["中國", "１"]


def test_a_settings_file_with_a_fault_is_reported_and_nothing_is_learned(store):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text("learning = false\npage_size = 99\n")
    panel = Panel(store)
    panel.engine.FocusIn()
    panel.engine.Reset()
    assert "page_size is 99" in panel.last("UpdateAuxiliaryText")[2]
    panel.type("pingguo ")
    assert (panel.commits, store.records()) == (["苹果"], [])


def test_a_failure_passes_the_key_on_and_logs_no_text(store, monkeypatch, capsys):
    panel = Panel(store)
    panel.type("mimi")
    with monkeypatch.context() as patch:
        patch.setattr(Converter, "page", lambda self: {}["mimi"])
        assert panel.type("a") == [False]
    panel.type("nihao ")
    assert panel.commits == ["mimi", "你好"]
    assert capsys.readouterr().err == "imelm: KeyError while handling a key\n"


def test_the_commit_goes_before_the_next_preedit(store):
    panel = Panel(store)
    panel.type("12:")
    panel.signals.clear()
    panel.type("n")
    assert [name for name, _ in panel.signals[:2]] == ["CommitText", "UpdatePreeditText"]


def test_hidden_text_is_treated_as_a_password(store):
    panel = Panel(store)
    panel.enter_field(hints=1 << 12)
    assert not any(panel.type("nihao 1,"))


def test_caps_lock_means_english(store):
    panel = Panel(store)
    panel.type("ni")
    panel.press(0xFFE5)
    assert not any(panel.type("HELLO, 10 CATS. OK 5", CAPS_LOCK))
    panel.press(0xFFE5, CAPS_LOCK)
    panel.type("!")
    assert panel.commits == ["ni", "！"]


def test_the_keypads_point_is_a_point(store):
    panel = Panel(store)
    panel.type("hao ")
    assert not panel.press(0xFFAE)


@pytest.mark.parametrize("purpose", [2, 3, 4, 5, 6])
def test_a_field_for_numbers_or_addresses_starts_in_english(store, purpose):
    panel = Panel(store)
    for _ in range(2):
        panel.enter_field(purpose)
        assert not any(panel.type("a.b"))
        panel.engine.PropertyActivate("InputMode", 0)
        assert all(panel.type("hao "))
    panel.enter_field(purpose)
    panel.enter_field()
    assert all(panel.type("hao "))


@pytest.mark.parametrize(
    ("setting", "keysym", "seconds", "switches"),
    [
        ("Shift", 0xFFE1, 0.2, True),
        ("Shift", 0xFFE1, 2, False),
        ("Ctrl", 0xFFE4, 0.2, True),
        ("Ctrl", 0xFFE1, 0, False),
    ],
)
def test_only_a_brief_tap_switches_language(store, monkeypatch, setting, keysym, seconds, switches):
    save_settings(settings_path(), {"language_key": setting})
    panel, now = Panel(store), key_names.monotonic()
    panel.press(keysym)
    monkeypatch.setattr(key_names, "monotonic", lambda: now + seconds)
    panel.press(keysym, RELEASE)
    assert panel.field.english == switches


def test_a_shortcut_keeps_its_shift(store):
    panel = Panel(store)
    assert panel.press(ord("F"), CTRL | SHIFT)
    assert not panel.press(ord("F"), CTRL | CAPS_LOCK)
    assert panel.field.session.settings.script == "traditional"


def test_the_keys_for_emoji_and_code_points_start_the_extension(store):
    panel = Panel(store)
    keys = {"unicode": Variant("av", [Variant("(iii)", [ord("u"), 0, CTRL | SHIFT])])}
    panel.engine.PanelExtensionRegisterKeys(Variant("(v)", [Variant("a{sv}", keys)]))
    for _ in range(2):
        panel.type("ni")
        assert panel.press(ord("U"), CTRL | SHIFT)
        assert panel.last("PanelExtension")[3:5] == ["unicode", True]
        assert not any(panel.type("e9 "))
        panel.engine.PanelExtensionReceived(wire.extension_event("unicode", enabled=False))
    assert panel.commits == ["ni", "ni"]


def test_dead_keys_and_compose_work(store):
    panel, acute, compose = Panel(store), 0xFE51, 0xFF20
    keysyms = [acute, *b"e", compose, *b"oc", *b"xi", acute, *b" an "]
    assert all(map(panel.press, keysyms))
    assert panel.commits == ["é", "©", "西安"]


def test_candidates_are_in_a_row_unless_a_setting_says_otherwise(store):
    panel = Panel(store)
    panel.type("ni")
    assert panel.last("UpdateLookupTable")[6] == 0
    panel.field.session.change(candidate_layout="vertical")
    panel.type("h")
    assert panel.last("UpdateLookupTable")[6] == 1


def test_the_text_after_the_cursor_counts(store):
    panel = Panel(store)
    panel.engine.SetSurroundingText(wire.text("请把卷交上来"), 2, 2)
    panel.type("shi ")
    assert panel.commits == ["试"]


@pytest.mark.parametrize("reported", ["what was committed", "something else", "nothing"])
def test_text_is_erased_only_where_the_application_reports_it(store, reported):
    panel = Panel(store)
    panel.engine.SetSurroundingText(wire.text("见"), 1, 1)
    panel.type("main.")
    committed = "".join(panel.commits)
    if text := {"what was committed": "见" + committed, "something else": "别的话"}.get(reported):
        panel.engine.SetSurroundingText(wire.text(text), len(text), len(text))
    panel.type("py ")
    erased = [body for name, body in panel.signals if name == "DeleteSurroundingText"]
    assert erased == [[-len(committed), len(committed)]] * (reported == "what was committed")
    assert (panel.commits[-1] == "main.py") == bool(erased)


def test_the_sentence_shows_with_its_focus(store):
    panel = Panel(store)
    panel.type("tamingtianqubeijing")
    panel.press(0xFF09)
    assert panel.last("UpdateAuxiliaryText")[2] in ("【他】明天去北京", "【她】明天去北京")
    assert panel.last("UpdatePreeditText")[2] == "tamingtianqubeijing"


def test_idle_work_stops_when_it_is_done():
    class Busy:
        left = 3

        def idle(self):
            self.left -= 1
            return self.left > 0

    async def after_two_keys(field):
        work = IdleWork(field)
        work.start(0)
        work.start(0)
        for _ in range(20):
            await asyncio.sleep(0)

    asyncio.run(after_two_keys(field := Busy()))
    assert field.left == 0


def test_uninstall_removes_exactly_what_install_wrote(tmp_path, monkeypatch):
    folder, model = tmp_path / "a & b", tmp_path / "my <model> & 'co'.onnx"
    folder.mkdir()
    (folder / "other.xml").touch()
    model.touch()
    monkeypatch.setenv("IBUS_COMPONENT_PATH", f"{component.SYSTEM_FOLDER}:{folder}")
    monkeypatch.setattr("shutil.which", lambda name: name)
    assert "ibus restart" in component.install(model)
    command = shlex.split(ElementTree.parse(folder / "imelm.xml").findtext("exec"))
    assert command[-4:] == ["--model", str(model), "ibus", "serve"]
    component.uninstall()
    assert [path.name for path in folder.iterdir()] == ["other.xml"]


def test_install_says_what_is_missing(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setenv("IBUS_COMPONENT_PATH", str(tmp_path))
    monkeypatch.setattr("shutil.which", lambda name: None)
    with pytest.raises(ImelmError, match="IBus is not installed"):
        component.install(None)
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(component, "write_atomically", refuse)
    with pytest.raises(ImelmError, match=r"sudo.*IBUS_COMPONENT_PATH"):
        component.install(None)
