"""Two one-way pipes for each client, which only this user can open. Lua can open them, as it cannot a socket."""

import os
import secrets
import select
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from imelm.files import data_folder

REQUESTS, REPLIES = ".requests", ".replies"  # a pipe's name is the address and one of these


def default_folder() -> Path:
    return data_folder() / "rime"


def address_file(folder: Path) -> Path:
    """It holds the address of the pipes that wait for the next client."""
    return folder / "address"


def remove_stale(folder: Path) -> None:
    for path in (address_file(folder), *folder.glob(f"*{REQUESTS}"), *folder.glob(f"*{REPLIES}")):
        path.unlink(missing_ok=True)


if sys.platform == "win32":
    from gui.rime import windows

    class Pipes:
        """The server's ends."""

        def __init__(self, folder: Path) -> None:
            self.address = rf"\\.\pipe\imelm-{secrets.token_hex(16)}"  # so that no other user can take it first
            self.requests = windows.create_pipe(self.address + REQUESTS, "rb")
            self.replies = windows.create_pipe(self.address + REPLIES, "wb")

        def wait_for_client(self) -> None:
            windows.wait_for_client(self.requests)

        def has_request(self) -> bool:
            return windows.has_input(self.requests)

    def connect(address: str) -> tuple[IO[bytes], IO[bytes]]:
        """A client's ends: for requests and for replies. They are opened as Lua's `io.open` does it."""
        with ExitStack() as opened:
            requests, replies = (opened.enter_context(_open(address + end, "r+b")) for end in (REQUESTS, REPLIES))
            opened.pop_all()
        return requests, replies

else:

    class Pipes:
        """The server's ends."""

        def __init__(self, folder: Path) -> None:
            self.address = str(folder / secrets.token_hex(8))
            names = self.address + REQUESTS, self.address + REPLIES
            for name in names:
                os.mkfifo(name, 0o600)
            # These stand in for the client until it comes: without them, opening one way would wait for it.
            self._other_ends = [_open(name, "r+b") for name in names]
            self.requests, self.replies = _open(names[0], "rb"), _open(names[1], "wb")

        def wait_for_client(self) -> None:
            select.select([self.requests], [], [])
            for end in self._other_ends:
                Path(end.name).unlink(missing_ok=True)
                end.close()

        def has_request(self) -> bool:
            return bool(select.select([self.requests], [], [], 0)[0])

    def connect(address: str) -> tuple[IO[bytes], IO[bytes]]:
        """A client's ends: for requests and for replies. They are opened as Lua's `io.open` does it."""
        with _open(address + REPLIES, "r+b"):
            return _open(address + REQUESTS, "r+b"), _open(address + REPLIES, "rb")


def _open(name: str, mode: str) -> IO[bytes]:
    return open(name, mode, buffering=0)  # noqa: PTH123
