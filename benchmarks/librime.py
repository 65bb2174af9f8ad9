"""The real librime in this process, driven as its front ends drive it."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, Structure, byref, c_char_p, c_int, c_size_t, c_void_p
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
_SELECT_ON_PAGE = 75  # its place in the table of functions; it has no symbol of its own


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
def _library() -> ctypes.CDLL:
    os.environ.setdefault("GLOG_minloglevel", "2")  # only errors
    library = ctypes.CDLL("librime.so.1")
    library.RimeCreateSession.restype = c_size_t
    library.rime_get_api.restype = POINTER(c_void_p)
    library.RimeSetup(byref(_sized(_Traits)))
    return library


@contextmanager
def deployed(user_folder: Path) -> Iterator[None]:
    """Rime runs on this folder meanwhile."""
    rime = _library()
    traits = _sized(_Traits, shared_folder=bytes(SHARED_FOLDER), user_folder=bytes(user_folder))
    rime.RimeInitialize(byref(traits))
    try:
        rime.RimeStartMaintenance(True)
        rime.RimeJoinMaintenanceThread()
        yield
    finally:
        rime.RimeFinalize()


class RimeSession:
    """What a front end holds for one application."""

    def __init__(self) -> None:
        self._rime = _library()
        self._id = c_size_t(self._rime.RimeCreateSession())

    def close(self) -> None:
        self._rime.RimeDestroySession(self._id)

    def press(self, keysym: int, state: int = 0) -> bool:
        return bool(self._rime.RimeProcessKey(self._id, keysym, state))

    def click(self, place: int) -> None:
        ctypes.CFUNCTYPE(c_int, c_size_t, c_size_t)(self._rime.rime_get_api()[_SELECT_ON_PAGE])(self._id, place)

    def lose_focus(self) -> None:
        self._rime.RimeClearComposition(self._id)

    def set_option(self, name: str, on: bool) -> None:
        self._rime.RimeSetOption(self._id, name.encode(), on)

    def option(self, name: str) -> bool:
        return bool(self._rime.RimeGetOption(self._id, name.encode()))

    def take_commit(self) -> str:
        commit = _sized(_Commit)
        self._rime.RimeGetCommit(self._id, byref(commit))
        text: bytes = commit.text or b""
        self._rime.RimeFreeCommit(byref(commit))
        return text.decode()

    def shown(self) -> Shown:
        context = _sized(_Context)
        self._rime.RimeGetContext(self._id, byref(context))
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
        self._rime.RimeFreeContext(byref(context))
        return shown
