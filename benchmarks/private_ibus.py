"""A real ibus-daemon on a bus and in a home of its own, and a client that plays an application."""

import asyncio
from typing import Any

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from benchmarks.private_desktop import PrivateDesktop, wait_for
from gui.launching import IMELM

_IBUS, _CONTEXT = "org.freedesktop.IBus", "org.freedesktop.IBus.InputContext"
_CAPABILITIES = 1 | 2 | 4 | 8 | 32  # preedit, auxiliary text, lookup table, focus, surrounding text


class PrivateIBus(PrivateDesktop):
    options = ("--panel=disable", "--config=disable", "--emoji-extension=disable")

    def set_up(self) -> None:
        super().set_up()
        (components := self.home / "components & more").mkdir()
        self.environment |= {
            "IBUS_COMPONENT_PATH": str(components),
            "IBUS_ADDRESS_FILE": str(self.home / "address"),
            "QT_IM_MODULE": "ibus",
        }
        self.run(*IMELM, "ibus", "install")
        self.daemon = self.start("ibus-daemon", "--cache=none", *self.options)
        wait_for(lambda: ":" in self.run("ibus", "address"))
        self.address = self.run("ibus", "address")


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
