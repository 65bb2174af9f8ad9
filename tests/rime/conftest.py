import os
import re
import shutil
import sys

import pytest

from gui.key_names import RELEASE, SHIFT
from gui.rime import pipes, watchdog
from gui.rime.client import greet
from gui.rime.folders import has_lua_plugin
from gui.rime.install import install

KEYSYMS = {
    "Space": 0x20,
    "Tab": 0xFF09,
    "Enter": 0xFF0D,
    "Escape": 0xFF1B,
    "Home": 0xFF50,
    "Left": 0xFF51,
    "Down": 0xFF54,
}


@pytest.fixture(autouse=True)
def scratch_registry(monkeypatch):
    if sys.platform == "win32":
        monkeypatch.setattr("gui.rime.windows._RUN_AT_LOGIN", r"Software\imelm tests")


@pytest.fixture(scope="session")
def needs_rime():
    if sys.platform != "linux":
        pytest.skip("Rime is driven on Linux only")
    programs = all(map(shutil.which, ("fcitx5", "dbus-daemon", "Xvfb", "xdotool")))
    if not os.environ.get("CI") and not (programs and has_lua_plugin()):
        pytest.skip("needs Fcitx5, Rime, its Lua plugin, D-Bus, Xvfb and xdotool, which `./run test` installs")


class Application:
    """The simplest of applications, behind one of Rime's sessions."""

    def __init__(self):
        from benchmarks.librime import RimeSession

        self.session, self._text = RimeSession(), ""

    def type(self, keys):
        """Named keys stand in angle brackets; `<Shift>` is a tap."""
        for name, character in re.findall(r"<(\w+)>|(.)", keys):
            keysym = 0xFFE1 if name == "Shift" else KEYSYMS.get(name) or ord(character)
            handled = self.session.press(keysym)
            self._text = self.text + ("" if handled else character)
            self.session.press(keysym, RELEASE | SHIFT * (name == "Shift"))
        return self

    @property
    def text(self):
        self._text += self.session.take_commit()
        return self._text

    @property
    def shown(self):
        return self.session.shown()


@pytest.fixture(scope="module")
def rime_home(needs_rime, tmp_path_factory):
    return tmp_path_factory.mktemp("home") / "张三 O'Neil & co"


@pytest.fixture(scope="module")
def rime(rime_home, request):
    """Real librime with imelm installed, and the server that its Lua has started."""
    from benchmarks.librime import deployed
    from benchmarks.private_desktop import wait_for

    (folder := rime_home / "rime").mkdir(parents=True)
    (folder / "default.custom.yaml").write_text("patch:\n  schema_list:\n    - schema: stroke\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("CONFIG", "DATA", "CACHE"):
            patch.setenv(f"XDG_{name}_HOME", str(rime_home / name.lower()))
        patch.setenv("LANGUAGE", "en")
        install(folder, None, getattr(request.module, "TIMEOUT", 60))
        try:
            with deployed(folder):
                Application().session.close()
                wait_for(lambda: greet(pipes.default_folder()))
                yield folder
        finally:
            watchdog.stop(pipes.default_folder())


@pytest.fixture
def application(rime, rime_home, scratch_home, monkeypatch):
    """Makes applications. The tests of a module share one server, and so one home."""
    for name in ("CONFIG", "DATA", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(rime_home / name.lower()))
    made = []
    yield lambda: made.append(Application()) or made[-1]
    for each in made:
        each.session.close()
    (rime_home / "config/imelm/settings.toml").unlink(missing_ok=True)
