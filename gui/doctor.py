"""The checks behind `imelm doctor`. They mend nothing themselves, and print no learned word or shortcut text."""

import os
import platform
import shlex
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import imelm
from gui.rime import install, pipes
from gui.rime.client import greet
from gui.rime.folders import FrontEnd, found_front_ends, has_lua_plugin, how_to_get_rime
from imelm.errors import ImelmError, SettingsError
from imelm.files import data_folder
from imelm.user.schema import APPLICATION_ID, FORMAT_VERSION
from imelm.user.settings_file import load_settings, settings_path


class State(StrEnum):
    OK = "ok"
    UNUSED = "unused"  # nothing is wrong unless the user wants it
    FAULT = "PROBLEM"


class Finding(NamedTuple):
    state: State
    what: str
    remedy: str = ""


def findings(model: Path | None) -> Iterator[tuple[str, Finding]]:
    """Each with its topic. A check that cannot finish is itself a finding."""
    yield "Release", Finding(State.OK, f"imelm {imelm.__version__}, Python {platform.python_version()}, {sys.platform}")
    checks = {"Assets": _assets(model), "Words": _store(), "Settings": _settings(), "Window": _window()}
    if sys.platform == "linux":  # the others come with Chinese fonts
        checks |= {"Fonts": _fonts(), "IBus": _ibus()}
    for topic, check in (checks | {"Rime": _rime()}).items():
        try:
            for finding in check:
                yield topic, finding
        except (ImelmError, OSError) as error:
            yield topic, Finding(State.FAULT, str(error), "Mend that file, or its permissions.")


def _assets(model: Path | None) -> Iterator[Finding]:
    try:
        composer = imelm.Composer(model=model, settings=imelm.Settings(script="traditional"))
        for key in "zhonghuarenmin":  # enough to open every asset
            composer.press(key)
    except (ImelmError, ImportError, RuntimeError) as error:
        yield Finding(State.FAULT, str(error), "Export the model again." if model else "Install imelm again.")
    else:
        yield Finding(State.OK, "the model, the lexicon and the tables load, and convert pinyin")


def _store() -> Iterator[Finding]:
    """Not by way of UserStore, which would migrate or repair the file."""
    path = data_folder() / "words.sqlite"
    for part in filter(Path.exists, (path.parent, path)):
        if not os.access(part, os.R_OK | os.W_OK):
            yield Finding(State.FAULT, f"{part} cannot be written, so nothing is learned", "Make it yours to write.")
            return
    if not path.exists():
        yield Finding(State.OK, f"none yet; they will be in {path}")
        return
    pragmas = "application_id", "user_version", "quick_check"
    try:
        with closing(sqlite3.connect(path)) as connection:
            application, version, health = (connection.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas)
    except sqlite3.OperationalError as error:
        yield Finding(State.FAULT, f"{path}: {error}", "Close any program that has it open, and try again.")
        return
    except sqlite3.DatabaseError:
        application, version, health = APPLICATION_ID, 0, "damaged"
    if health != "ok" or not path.stat().st_size:
        remedy = "Run `imelm dict export FILE`: imelm recovers what it can, and keeps the damaged file."
        yield Finding(State.FAULT, f"{path} is damaged", remedy)
    elif application != APPLICATION_ID:
        yield Finding(State.FAULT, f"{path} is another program's database", "Move it elsewhere.")
    elif version > FORMAT_VERSION:
        yield Finding(State.FAULT, f"{path} belongs to a newer imelm", "Upgrade imelm.")
    else:
        yield Finding(State.OK, f"{path} is sound")


def _settings() -> Iterator[Finding]:
    path = settings_path()
    try:
        load_settings(path)
    except SettingsError as error:
        yield Finding(State.FAULT, str(error), "Mend that line, or delete the file. Until then nothing is learned.")
    else:
        yield Finding(State.OK, f"{path} is valid" if path.exists() else f"the defaults; changes go to {path}")


def _window() -> Iterator[Finding]:
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        yield Finding(State.FAULT, f"Qt does not load: {error}", "Run `imelm` alone: it says what to install.")
    else:
        yield Finding(State.OK, "Qt loads")


def _fonts() -> Iterator[Finding]:
    for kind, pattern, package in (
        ("Chinese", ":lang=zh-cn", "fonts-noto-cjk"),
        ("emoji", ":charset=1f602:color=true", "fonts-noto-color-emoji"),
    ):
        if shutil.which("fc-list") and subprocess.run(["fc-list", "--quiet", pattern]).returncode == 0:
            yield Finding(State.OK, f"there is one for {kind}")
        else:
            remedy = f"On Debian or Ubuntu: sudo apt install fontconfig {package}"
            yield Finding(State.FAULT, f"none was found for {kind}", remedy)


def _ibus() -> Iterator[Finding]:
    from gui.ibus.component import installed_files

    remedy = "Run `imelm ibus install`."
    if not shutil.which("ibus-daemon"):
        yield Finding(State.UNUSED, "it is not installed")
    elif not (paths := installed_files()):
        yield Finding(State.UNUSED, "imelm is not added to it", remedy)
    elif not _starts_a_program(paths[0]):
        yield Finding(State.FAULT, f"{paths[0]} names no program that is still there", remedy)
    else:
        yield Finding(State.OK, f"imelm is added to it in {paths[0]}")


def _starts_a_program(component: Path) -> bool:
    try:
        return Path(shlex.split(ElementTree.parse(component).findtext("exec", ""))[0]).exists()
    except (ElementTree.ParseError, IndexError, ValueError):
        return False


def _rime() -> Iterator[Finding]:
    front_ends = found_front_ends()
    if not front_ends:
        yield Finding(State.UNUSED, "it was not found", f"To type in other applications, {how_to_get_rime()}.")
    yield from map(_front_end, front_ends)
    if not any((each.folder / install.SCHEMA).exists() for each in front_ends):
        return
    if sys.platform == "linux" and not has_lua_plugin():
        yield Finding(
            State.FAULT, "its Lua plugin was not found", "On Debian or Ubuntu: sudo apt install librime-plugin-lua"
        )
    if not (server := greet(pipes.default_folder())):
        yield Finding(
            State.UNUSED, "the server is not running", "Typing starts it; `imelm rime serve` shows any error."
        )
    elif server["release"] != [imelm.__version__]:
        yield Finding(State.FAULT, f"the server is still imelm {server['release'][0]}", "Run `imelm rime install`.")
    else:
        yield Finding(State.OK, "the server answers")


def _front_end(front_end: FrontEnd) -> Finding:
    name, folder, remedy = front_end.name, front_end.folder, "Run `imelm rime install`."
    if not (folder / install.SCHEMA).exists():
        return Finding(State.UNUSED, f"imelm is not added to {name}", remedy)
    if not install.is_current(folder):
        return Finding(State.FAULT, f"imelm's files in {folder} are missing, or of another installation", remedy)
    if not install.is_listed(folder):
        return Finding(State.FAULT, f"imelm is not in the list of schemas in {folder}", remedy)
    if not (folder / "build" / install.SCHEMA).exists():
        return Finding(State.FAULT, f"{name} has not deployed the schema", f"To do so, {front_end.deploy}.")
    return Finding(State.OK, f"imelm is deployed in {name}, in {folder}")
