"""`imelm rime serve`: it starts the server, and starts it again if it dies or stops answering.

Lua's reads have no timeout. Killing a stuck server closes its pipes, and so ends the read that holds up the keyboard.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Timer
from time import monotonic, sleep

from filelock import FileLock, Timeout

from gui.rime.client import Client, client_of, greet
from gui.rime.pipes import remove_stale
from gui.rime.protocol import VERSION
from imelm.errors import ImelmError

_PING_INTERVAL = 0.5  # seconds
_LONGEST_START = 120  # seconds
_LONGEST_STOP = 30  # seconds; waiting words are written first
_LONGEST_UNUSED = 60  # seconds; a deployment closes Rime's pipes for less


def serve(folder: Path, model: Path | None, *, timeout: float, on_demand: bool) -> None:
    """Until the server is told to quit; or, `on_demand`, until it has had no client for a while."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    command = [
        sys.executable,
        "-P",
        "-m",
        "gui.rime.server",
        str(folder.absolute()),
        str(os.getpid()),
        str(model or ""),
    ]
    try:
        with _lock(folder).acquire(timeout=0):
            remove_stale(folder)
            while _run(command, folder, timeout, on_demand):
                print("imelm: the server failed, and is starting again", file=sys.stderr)
    except Timeout:
        raise ImelmError("the server is running already") from None


def start(command: list[str], folder: Path) -> None:
    """Runs `serve` by this command, to outlast this process, and returns when the server answers."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, cwd=Path.home())
    deadline = monotonic() + _LONGEST_START
    while not greet(folder):
        if process.poll() is not None or monotonic() > deadline:
            process.kill()
            raise ImelmError("the server could not start; `imelm rime serve` shows why")
        sleep(_PING_INTERVAL)


def stop(folder: Path) -> None:
    """Returns when no server is running."""
    deadline = monotonic() + _LONGEST_STOP
    while folder.is_dir() and monotonic() < deadline:  # one that is still starting cannot be told yet
        with suppress(OSError), client_of(folder) as client:
            client.ask("hello", VERSION)
            client.ask("quit")
        with suppress(Timeout), _lock(folder).acquire(timeout=_PING_INTERVAL):
            return
    if folder.is_dir():
        raise ImelmError("the server does not stop; end the process `imelm rime serve`, and try again")


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock")


def _run(command: list[str], folder: Path, timeout: float, on_demand: bool) -> bool:
    """Says whether the server failed."""
    # In a session of its own, so that Ctrl+Z in a terminal does not stop it while a key waits.
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True) as server:
        assert server.stdout
        try:
            with _killed_after(_LONGEST_START, server):
                address = os.fsdecode(server.stdout.readline().strip())
            if not address:
                raise ImelmError("the server could not start; run `imelm doctor`")
            with suppress(OSError), Client(address) as client:
                _watch(server, client, timeout, on_demand)
        finally:
            server.stdout.close()  # which ends one that is still starting
            with _killed_after(_LONGEST_STOP, server):
                server.wait()
            with suppress(OSError):
                remove_stale(folder)
    return server.returncode != 0


def _watch(server: "subprocess.Popen[bytes]", client: Client, timeout: float, on_demand: bool) -> None:
    with _killed_after(timeout, server):
        client.ask("hello", VERSION)
    unused = 0
    while not (on_demand and unused > _LONGEST_UNUSED):
        sleep(_PING_INTERVAL)
        with _killed_after(timeout, server):
            unused = int(client.ask("ping")["unused"][0])


@contextmanager
def _killed_after(seconds: float, server: "subprocess.Popen[bytes]") -> Iterator[None]:
    timer = Timer(seconds, server.kill)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
