import pytest

from gui.window.main_window import MainWindow
from gui.window.plain import Button
from gui.window.settings_watcher import SettingsWatcher
from imelm.composer.session import Session


@pytest.fixture
def session(tmp_path, store, qapp):
    session = Session(settings_file=tmp_path / "settings.toml", store=store)
    watcher = SettingsWatcher(session)
    yield session
    watcher.deleteLater()


@pytest.fixture
def prompts(monkeypatch):
    """What the window has asked; the answer is always Cancel."""
    asked = []
    monkeypatch.setattr("gui.window.document.ask", lambda parent, text, *buttons: asked.append(text) or Button.Cancel)
    return asked


@pytest.fixture
def launch(qtbot, session, prompts):
    windows = []

    def launch(model=None):
        session.model = model
        windows.append(MainWindow(session))
        windows[-1].show()
        return windows[-1]

    yield launch
    for window in windows:
        window.hide()
        window.deleteLater()


@pytest.fixture
def window(launch, qtbot):
    window = launch()
    qtbot.waitUntil(lambda: window.input_method.loaded, timeout=60_000)
    return window
