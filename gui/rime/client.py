"""The protocol's other side in Python, for the watchdog, `imelm doctor` and stopping the server."""

import io
import os
from contextlib import suppress
from pathlib import Path
from typing import Self

from gui.rime import pipes
from gui.rime.protocol import VERSION, parse_reply, request_line


class Client:
    """Raises `OSError` when there is no server, or no longer."""

    def __init__(self, address: str) -> None:
        self._requests, replies = pipes.connect(address)
        self._replies = io.BufferedReader(replies)  # type: ignore[type-var]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._requests.close()
        self._replies.close()

    def ask(self, *words: str | int) -> dict[str, list[str]]:
        self._requests.write(request_line(*words))
        if not (line := self._replies.readline()).endswith(b"\n"):
            raise ConnectionError("the server has closed the pipe")
        return parse_reply(line)


def client_of(folder: Path) -> Client:
    return Client(os.fsdecode(pipes.address_file(folder).read_bytes()))


def greet(folder: Path) -> dict[str, list[str]]:
    """What the server says of itself; nothing if none is running."""
    with suppress(OSError), client_of(folder) as client:
        return client.ask("hello", VERSION)
    return {}
