"""What the bridge needs of Windows: private named pipes, short paths and the registry."""

# ruff: noqa: E402
import sys

assert sys.platform == "win32"  # so that a type check elsewhere skips the rest

import _winapi
import ctypes
import msvcrt
import os
import subprocess
import winreg
from collections.abc import Sequence
from contextlib import suppress
from ctypes import byref, wintypes
from functools import cache
from pathlib import Path
from typing import IO

from imelm.errors import ImelmError

_REJECT_REMOTE_CLIENTS, _TOKEN_QUERY, _TOKEN_USER = 8, 8, 1
_BUFFER = 1 << 16  # bytes
_RUN_AT_LOGIN = r"Software\Microsoft\Windows\CurrentVersion\Run"


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("size", wintypes.DWORD), ("descriptor", wintypes.LPVOID), ("inherit", wintypes.BOOL))


def create_pipe(name: str, mode: str) -> IO[bytes]:
    access = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
    security = ctypes.addressof(_only_this_user())
    handle = _winapi.CreateNamedPipe(name, access, _REJECT_REMOTE_CLIENTS, 1, _BUFFER, _BUFFER, 0, security)
    return os.fdopen(msvcrt.open_osfhandle(handle, os.O_NOINHERIT), mode, buffering=0)


def wait_for_client(pipe: IO[bytes]) -> None:
    with suppress(OSError):  # it has come already, or even gone
        _winapi.ConnectNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))


def has_input(pipe: IO[bytes]) -> bool:
    return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[0])


@cache
def _only_this_user() -> _SecurityAttributes:
    """By default, everyone may read a named pipe."""
    api = ctypes.WinDLL("advapi32", use_last_error=True)
    token, sid, descriptor = wintypes.HANDLE(), wintypes.LPWSTR(), wintypes.LPVOID()
    user = (wintypes.LPVOID * 32)()  # a pointer to the user's SID, and room for the SID
    if not (
        api.OpenProcessToken(wintypes.HANDLE(_winapi.GetCurrentProcess()), _TOKEN_QUERY, byref(token))
        and api.GetTokenInformation(token, _TOKEN_USER, user, ctypes.sizeof(user), byref(wintypes.DWORD()))
        and api.ConvertSidToStringSidW(wintypes.LPVOID(user[0]), byref(sid))
        and api.ConvertStringSecurityDescriptorToSecurityDescriptorW(
            f"D:P(A;;GA;;;{sid.value})", 1, byref(descriptor), None
        )
    ):
        raise ctypes.WinError(ctypes.get_last_error())
    return _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)


def ansi(text: str) -> bytes:
    """Lua names files in the system's code page. A path with other characters goes by its short name."""
    short = ctypes.create_unicode_buffer(_BUFFER)
    ctypes.windll.kernel32.GetShortPathNameW(text, short, len(short))
    for name in (text, short.value or text):
        with suppress(UnicodeEncodeError):
            return name.encode("mbcs")
    raise ImelmError(f"Rime cannot open {text}, since this system's code page lacks some of its characters")


def weasel_folder() -> Path:
    with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Rime\Weasel") as key:
        if chosen := winreg.QueryValueEx(key, "RimeUserDir")[0]:
            return Path(chosen)
    return Path(os.environ["APPDATA"], "Rime")


def run_at_login(command: Sequence[str] | None) -> None:
    """With no command, nothing is run any more."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_AT_LOGIN) as key:
        if command:
            winreg.SetValueEx(key, "imelm", 0, winreg.REG_SZ, subprocess.list2cmdline(command))
        else:
            with suppress(FileNotFoundError):
                winreg.DeleteValue(key, "imelm")
