import os
import re

import pytest
from hypothesis import settings

import imelm  # before anything else can import ONNX Runtime: it turns the telemetry off

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test sees or touches the real settings and words."""
    for name in ("CONFIG", "DATA", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / name.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "local"))


class Typist:
    """A Composer inside the simplest of applications."""

    def __init__(self, context="", after="", **options):
        self.composer = imelm.Composer(**options)
        self.composer.can_erase = True
        self.composer.set_context(context, after)
        self.text, self.view, self.notices = "", self.composer.view, []

    def type(self, keys):
        """Named keys stand in angle brackets: `nihao<Space>`."""
        for name, character in re.findall(r"<([A-Z][^<>]+)>|(.)", keys):
            key = name or character
            self._apply(self.composer.press(key))
            if not self.view.handled:
                typed = {"Space": " ", "Decimal": ".", "Enter": "\n"}.get(key, character)
                self.text = self.text[:-1] if key == "Backspace" else self.text + typed
        return self

    def _apply(self, view):
        self.view = view
        assert view.erase <= len(self.text)
        self.text = self.text[: len(self.text) - view.erase] + view.commit
        self.notices += filter(None, [view.notice])

    @property
    def page(self):
        return [candidate.text for candidate in self.view.candidates]

    def pick(self, *texts):
        """Turn pages until each shows, and choose it."""
        for text in texts:
            while text not in self.page:
                assert self.view.more_pages, f"{text} is not offered"
                self.type("=")
            self.type(str(self.page.index(text) + 1))
        return self

    def page_for(self, keys, context=""):
        self.composer.set_context(context)
        page = self.type(keys).page
        self.type("<Escape>")
        return page


@pytest.fixture
def typist():
    return Typist


@pytest.fixture
def store(tmp_path):
    with imelm.UserStore(tmp_path / "own" / "words.sqlite") as store:
        yield store
