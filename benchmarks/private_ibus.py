"""A real ibus-daemon on a bus and in a home of its own, and a client that plays an application."""

import asyncio
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from gui.ibus.component import IMELM

_IBUS, _CONTEXT = "org.freedesktop.IBus", "org.freedesktop.IBus.InputContext"
_CAPABILITIES = 1 | 2 | 4 | 8 | 32  # preedit, auxiliary text, lookup table, focus, surrounding text


def wait_for(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition was not met in time")
        time.sleep(0.05)


class PrivateIBus:
    def __init__(self, home: Path, stack: ExitStack, log: IO[bytes]) -> None:
        self._stack, self._log = stack, log
        (components := home / "components & more").mkdir()
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": str(home),
            "IBUS_COMPONENT_PATH": str(components),
            "IBUS_ADDRESS_FILE": str(home / "address"),
            "QT_IM_MODULE": "ibus",
        }
        self.environment["DISPLAY"] = ":" + self._first_line("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
        session_bus = self._first_line("dbus-daemon", "--session", "--print-address")
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = session_bus
        self.run(*IMELM, "ibus", "install")
        disabled = [f"--{part}=disable" for part in ("panel", "config", "emoji-extension")]
        self.daemon = self.start("ibus-daemon", "--cache=none", *disabled)
        wait_for(lambda: ":" in self.run("ibus", "address"))
        self.address = self.run("ibus", "address")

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


@contextmanager
def private_ibus(home: Path) -> Iterator[PrivateIBus]:
    """Whatever its programs print goes to `log` in the `home`."""
    with (home / "log").open("wb") as log, ExitStack() as stack:
        yield PrivateIBus(home, stack, log)


class Client:
    def __init__(self, address: str) -> None:
        self._runner = asyncio.Runner()
        self.signals: list[Message] = []
        self._bus = self._runner.run(self._connect(address))
        self.call_daemon("SetGlobalEngine", "s", "imelm")
        self.field = ""

    async def _connect(self, address: str) -> MessageBus:
        bus = await MessageBus(address).connect()
        bus.add_message_handler(lambda m: self.signals.append(m) if m.message_type == MessageType.SIGNAL else None)
        return bus

    def close(self) -> None:
        self._bus.disconnect()
        self._runner.close()

    def focus_new_field(self) -> None:
        if self.field:
            self.call("FocusOut")
        (self.field,) = self.call_daemon("CreateInputContext", "s", "client")
        self.call("SetCapabilities", "u", _CAPABILITIES)
        self.call("FocusIn")

    def set_content_type(self, purpose: int, hints: int) -> None:
        value = Variant("(uu)", [purpose, hints])
        self._send(self.field, "org.freedesktop.DBus.Properties", "Set", "ssv", _CONTEXT, "ContentType", value)

    def press(self, keysym: int, state: int = 0) -> bool:
        return bool(self.call("ProcessKeyEvent", "uuu", keysym, 0, state)[0])

    def call(self, method: str, signature: str = "", *body: object) -> list[Any]:
        return self._send(self.field, _CONTEXT, method, signature, *body)

    def call_daemon(self, method: str, signature: str, *body: object) -> list[Any]:
        return self._send("/org/freedesktop/IBus", _IBUS, method, signature, *body)

    def _send(self, path: str, interface: str, method: str, signature: str, *body: object) -> list[Any]:
        message = Message(_IBUS, path, interface, method, signature=signature, body=list(body))
        reply = self._runner.get_loop().run_until_complete(self._bus.call(message))
        if reply.message_type == MessageType.ERROR:
            raise RuntimeError(f"{method}: {reply.body}")
        return list(reply.body)
