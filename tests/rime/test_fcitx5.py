"""Through a real Fcitx5, on a private bus and a private display, into an application that knows nothing of imelm."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.private_desktop import PrivateDesktop, wait_for
from gui.launching import IMELM
from gui.rime import watchdog
from gui.rime.client import greet

PROFILE = """[Groups/0]
Name=Default
Default Layout=us
DefaultIM=rime
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=rime
"""


class PrivateFcitx5(PrivateDesktop):
    def set_up(self):
        super().set_up()
        (settings := self.home / ".config/fcitx5").mkdir(parents=True)
        (settings / "profile").write_text(PROFILE)
        (settings / "config").write_text("[Behavior]\nActiveByDefault=True\n")
        # Qt has a module for IBus's protocol, which Fcitx5 speaks too. Rime's logs go to TMPDIR.
        self.environment |= {"QT_IM_MODULE": "ibus", "IBUS_USE_PORTAL": "1", "TMPDIR": str(self.home)}
        self.pipes = self.home / ".local/share/imelm/rime"
        self._stack.callback(watchdog.stop, self.pipes)
        self.run(*IMELM, "rime", "install", "--timeout", "60")
        self.start("fcitx5", "--disable=wayland,waylandim,notifications,notificationitem,kimpanel")
        owned = "/", "org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.portal.IBus"
        wait_for(lambda: self.call("org.freedesktop.DBus", *owned).endswith("true"))

    def call(self, *words):
        return self.run("dbus-send", "--print-reply=literal", f"--dest={words[0]}", *words[1:])

    def open_application(self):
        with (self.home / "fields").open("wb") as output:
            self.start(sys.executable, str(Path(__file__).parents[1] / "ibus/other_application.py"), stdout=output)
        self.window = self.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "other application")
        self.run("xdotool", "windowfocus", "--sync", self.window)
        wait_for(self._has_imelm)
        wait_for(lambda: greet(self.pipes))

    def _has_imelm(self):
        try:
            return self.call("org.fcitx.Fcitx5", "/rime", "org.fcitx.Fcitx.Rime1.GetCurrentSchema") == "imelm"
        except subprocess.CalledProcessError:  # Rime is not loaded yet
            return False

    def expect(self, *texts):
        wait_for(lambda: (self.home / "fields").read_text().splitlines()[-1:] == [json.dumps(texts)])


@pytest.fixture
def desktop(needs_rime, tmp_path):
    (home := tmp_path / "李 四").mkdir()
    with PrivateFcitx5(home) as desktop:
        desktop.open_application()
        yield desktop


def test_typing_into_another_application(desktop):
    desktop.run("xdotool", "type", "xianzaiquna ")
    desktop.expect("现在去哪", "")
    desktop.run("xdotool", "key", "Tab", "type", "zaijian ")
    desktop.expect("现在去哪", "再见")
    logs = [desktop.home / "log", *desktop.home.glob("rime.*")]
    assert len(logs) > 1
    assert not any(text.encode() in log.read_bytes() for log in logs for text in ("xianzai", "现在"))
