"""The process that IBus starts: it makes engines on request, and ends with the daemon."""

import asyncio
import logging
import subprocess
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from dbus_fast import Message
from dbus_fast.aio import MessageBus
from dbus_fast.annotations import DBusObjectPath, DBusStr
from dbus_fast.service import ServiceInterface, dbus_method

from gui.ibus.component import BUS_NAME
from gui.ibus.engine import INTERFACE, Engine
from gui.launching import system_language
from imelm.composer.session import Field, Session
from imelm.errors import ImelmError
from imelm.translation import use_language

_IDLE_DELAY = 0.002  # seconds; the daemon and the application get the processor first, to show the last key


class IdleWork:
    """Lets the field work ahead, one slice at a time. The loop reads the bus between any two."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._next: asyncio.Handle | None = None

    def start(self, delay: float = _IDLE_DELAY) -> None:
        if self._next:
            self._next.cancel()
        # Unlike `call_soon`, a timer runs after whatever has come in, so a waiting key cancels it.
        self._next = asyncio.get_running_loop().call_later(delay, self._work)

    def _work(self) -> None:
        if self._field.idle():
            self.start(0)


class _Lifetime(ServiceInterface):
    def __init__(self, bus: MessageBus, path: str) -> None:
        super().__init__("org.freedesktop.IBus.Service")
        self._bus, self._path = bus, path

    @dbus_method()
    def Destroy(self) -> None:
        self._bus.unexport(self._path)


class _Factory(ServiceInterface):
    def __init__(self, bus: MessageBus, field: Field) -> None:
        super().__init__("org.freedesktop.IBus.Factory")
        self._bus, self._field, self._idle_work, self._numbers = bus, field, IdleWork(field), count(1)

    @dbus_method()
    def CreateEngine(self, name: DBusStr) -> DBusObjectPath:
        path = f"/org/freedesktop/IBus/Engine/{next(self._numbers)}"

        def emit(signal: str, signature: str, body: list[Any]) -> None:
            self._bus.send(Message.new_signal(path, INTERFACE, signal, signature, body))

        self._bus.export(path, Engine(self._field, emit, self._idle_work.start))
        self._bus.export(path, _Lifetime(self._bus, path))
        return path


def serve(model: Path | None) -> None:
    logging.disable()  # the D-Bus library logs the messages that it fails on, and they hold typed text
    use_language(system_language())
    address = subprocess.run(["ibus", "address"], capture_output=True, text=True).stdout.strip()
    if ":" not in address:
        raise ImelmError("IBus is not running; it starts this command itself, once imelm is installed in it")
    with Session(model, in_other_applications=True) as session:
        asyncio.run(_serve(address, Field(session)))


async def _serve(address: str, field: Field) -> None:
    bus = await MessageBus(address).connect()
    bus.export("/org/freedesktop/IBus/Factory", _Factory(bus, field))
    await bus.request_name(BUS_NAME)
    with suppress(EOFError, OSError):  # how the daemon's end looks from here
        await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]
