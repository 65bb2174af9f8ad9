import shlex
from xml.etree import ElementTree

import pytest

pytest.importorskip("dbus_fast")

from gui.ibus import component
from gui.ibus.engine import Engine
from gui.ibus.session import Session
from imelm.candidates.converter import Converter
from imelm.errors import ImelmError
from imelm.user.settings_file import load_settings, save_settings, settings_path


class Panel:
    """Calls the engine as the daemon would, and keeps its signals."""

    def __init__(self, store):
        self.signals = []
        self.engine = Engine(Session(None, store), lambda name, _, body: self.signals.append((name, body)))

    def type(self, keys):
        return [self.engine.ProcessKeyEvent.__wrapped__(self.engine, ord(key), 0, 0) for key in keys]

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
    panel.engine.PropertyActivate("traditional", 1)
    panel.engine.PropertyActivate("full_width", 1)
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
