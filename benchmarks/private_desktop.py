"""A display, a session bus and a home of their own, for running an input framework undisturbed."""

import os
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Self


def wait_for(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition was not met in time")
        time.sleep(0.05)


class PrivateDesktop:
    """A context manager. Whatever its programs print goes to `log` in the `home`."""

    def __init__(self, home: Path) -> None:
        self.home, self._stack = home, ExitStack()
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": str(home),
        }

    def __enter__(self) -> Self:
        with self._stack:  # ends what was started, if the rest fails
            self._log = self._stack.enter_context((self.home / "log").open("wb"))
            self.set_up()
            started = self._stack.pop_all()
        self._stack = started
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def set_up(self) -> None:
        """A subclass goes on to start its own programs."""
        display = self._first_line("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset")
        self.environment["DISPLAY"] = f":{display}"
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = self._first_line("dbus-daemon", "--session", "--print-address")

    def start(self, *command: str, stdout: int | IO[bytes] | None = None) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(command, env=self.environment, stdout=stdout or self._log, stderr=self._log)
        self._stack.enter_context(process)
        self._stack.callback(process.terminate)
        return process

    def run(self, *command: str) -> str:
        return subprocess.check_output(command, env=self.environment, text=True, timeout=60).strip()

    def _first_line(self, *command: str) -> str:
        output = self.start(*command, stdout=subprocess.PIPE).stdout
        return output.readline().decode().strip() if output else ""
