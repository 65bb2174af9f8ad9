"""The process that IBus starts: it makes engines on request, and ends with the daemon."""

import asyncio
import logging
import os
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
from gui.ibus.session import Session
from imelm.errors import ImelmError
from imelm.translation import use_language
from imelm.user.store import UserStore


class _Lifetime(ServiceInterface):
    def __init__(self, bus: MessageBus, path: str) -> None:
        super().__init__("org.freedesktop.IBus.Service")
        self._bus, self._path = bus, path

    @dbus_method()
    def Destroy(self) -> None:
        self._bus.unexport(self._path)


class _Factory(ServiceInterface):
    def __init__(self, bus: MessageBus, model: Path | None, store: UserStore) -> None:
        super().__init__("org.freedesktop.IBus.Factory")
        self._bus, self._session, self._numbers = bus, Session(model, store), count(1)

    @dbus_method()
    def CreateEngine(self, name: DBusStr) -> DBusObjectPath:
        path = f"/org/freedesktop/IBus/Engine/{next(self._numbers)}"

        def emit(signal: str, signature: str, body: list[Any]) -> None:
            self._bus.send(Message.new_signal(path, INTERFACE, signal, signature, body))

        self._bus.export(path, Engine(self._session, emit))
        self._bus.export(path, _Lifetime(self._bus, path))
        return path


def serve(model: Path | None) -> None:
    logging.disable()  # the D-Bus library logs the messages that it fails on, and they hold typed text
    language = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    use_language(language)
    address = subprocess.run(["ibus", "address"], capture_output=True, text=True).stdout.strip()
    if ":" not in address:
        raise ImelmError("IBus is not running; it starts this command itself, once imelm is installed in it")
    with UserStore() as store:
        asyncio.run(_serve(address, model, store))


async def _serve(address: str, model: Path | None, store: UserStore) -> None:
    bus = await MessageBus(address).connect()
    bus.export("/org/freedesktop/IBus/Factory", _Factory(bus, model, store))
    await bus.request_name(BUS_NAME)
    with suppress(EOFError, OSError):  # how the daemon's end looks from here
        await bus.wait_for_disconnect()  # type: ignore[no-untyped-call]
