"""The real librime in this process, driven as its front ends drive it."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, Structure, byref, c_char_p, c_int, c_size_t, c_void_p
from functools import cache
from pathlib import Path
from typing import NamedTuple

SHARED_FOLDER = Path("/usr/share/rime-data")


def _structure(**fields: type) -> type[Structure]:
    return type("RimeStructure", (Structure,), {"_fields_": list(fields.items())})


def _sized(kind: type[Structure], **values: object) -> Structure:
    return kind(ctypes.sizeof(kind) - ctypes.sizeof(c_int), **values)


# As in rime_api.h.
_Traits = _structure(
    size=c_int,
    **dict.fromkeys(("shared_folder", "user_folder", "name", "code_name", "version", "application"), c_char_p),
    modules=c_void_p,
    log_level=c_int,
    log_folder=c_char_p,
)
_Composition = _structure(length=c_int, caret=c_int, start=c_int, end=c_int, preedit=c_char_p)
_Candidate = _structure(text=c_char_p, comment=c_char_p, reserved=c_void_p)
_Menu = _structure(
    **dict.fromkeys(("page_size", "page", "is_last_page", "highlight", "count"), c_int),
    candidates=POINTER(_Candidate),
    labels=c_char_p,
)
_Context = _structure(size=c_int, composition=_Composition, menu=_Menu, preview=c_char_p, labels=c_void_p)
_Commit = _structure(size=c_int, text=c_char_p)
_PLACES = {  # in the table of functions
    "setup": 1,
    "initialize": 3,
    "finalize": 4,
    "start_maintenance": 5,
    "join_maintenance_thread": 7,
    "create_session": 14,
    "destroy_session": 16,
    "process_key": 19,
    "clear_composition": 21,
    "get_commit": 22,
    "free_commit": 23,
    "get_context": 24,
    "free_context": 25,
    "set_option": 28,
    "get_option": 29,
    "select_candidate_on_current_page": 75,
}


class Shown(NamedTuple):
    preedit: str
    before_caret: str
    selected: str  # part of the preedit
    candidates: list[str]
    comments: list[str]
    highlight: int
    has_earlier_page: bool
    has_later_page: bool


@cache
def _functions() -> "ctypes._Pointer[c_void_p]":
    os.environ.setdefault("GLOG_minloglevel", "2")  # only errors
    get_api = ctypes.CDLL("librime.so.1").rime_get_api
    get_api.restype = POINTER(c_void_p)
    table: ctypes._Pointer[c_void_p] = get_api()
    CFUNCTYPE(None)(table[_PLACES["setup"]])(byref(_sized(_Traits)))
    return table


def _call(name: str, *arguments: object, result: type[c_int | c_size_t] = c_int) -> int:
    return int(CFUNCTYPE(result)(_functions()[_PLACES[name]])(*arguments))


@contextmanager
def deployed(user_folder: Path) -> Iterator[None]:
    """Rime runs on this folder meanwhile."""
    traits = _sized(_Traits, shared_folder=bytes(SHARED_FOLDER), user_folder=bytes(user_folder))
    _call("initialize", byref(traits))
    try:
        _call("start_maintenance", True)
        _call("join_maintenance_thread")
        yield
    finally:
        _call("finalize")


class RimeSession:
    """What a front end holds for one application."""

    def __init__(self) -> None:
        self._id = c_size_t(_call("create_session", result=c_size_t))

    def close(self) -> None:
        _call("destroy_session", self._id)

    def press(self, keysym: int, state: int = 0) -> bool:
        return bool(_call("process_key", self._id, keysym, state))

    def click(self, place: int) -> None:
        _call("select_candidate_on_current_page", self._id, c_size_t(place))

    def lose_focus(self) -> None:
        _call("clear_composition", self._id)

    def set_option(self, name: str, on: bool) -> None:
        _call("set_option", self._id, name.encode(), on)

    def option(self, name: str) -> bool:
        return bool(_call("get_option", self._id, name.encode()))

    def take_commit(self) -> str:
        commit = _sized(_Commit)
        _call("get_commit", self._id, byref(commit))
        text: bytes = commit.text or b""
        _call("free_commit", byref(commit))
        return text.decode()

    def shown(self) -> Shown:
        context = _sized(_Context)
        _call("get_context", self._id, byref(context))
        composition, menu = context.composition, context.menu
        preedit, page = composition.preedit or b"", menu.candidates[: menu.count]
        shown = Shown(
            preedit.decode(),
            preedit[: composition.caret].decode(),
            preedit[composition.start : composition.end].decode(),
            [candidate.text.decode() for candidate in page],
            [(candidate.comment or b"").decode() for candidate in page],
            menu.highlight,
            menu.page > 0,
            bool(page) and not menu.is_last_page,
        )
        _call("free_context", byref(context))
        return shown
