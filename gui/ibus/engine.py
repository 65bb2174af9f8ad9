"""The D-Bus face of one engine: IBus's calls go to the Field, and its views go back as signals."""

import subprocess
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from dbus_fast import PropertyAccess
from dbus_fast.annotations import DBusBool, DBusInt32, DBusSignature, DBusStr, DBusUInt32, DBusVariant
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property

from gui.ibus import wire
from gui.ibus.dead_keys import DeadKeys
from gui.ibus.display import Display, Emit
from gui.ibus.extension import PanelExtension
from gui.key_names import RELEASE, ModifierTap, may_leave_field, name_of_keysym
from gui.launching import IMELM
from gui.modifiers import follow_modifiers
from imelm.composer.session import Field
from imelm.composer.view import MAX_CONTEXT, View
from imelm.translation import NO_NOTICE

INTERFACE = "org.freedesktop.IBus.Engine"
_LATIN_PURPOSES = (2, 3, 4, 5, 6)  # digits, number, phone, URL, e-mail
_SECRET_PURPOSES = (8, 9)  # password, PIN
_PRIVATE_HINT, _HIDDEN_TEXT_HINT = 1 << 11, 1 << 12
_FIELDS_REMEMBERED = 32

_ContentType = Annotated[tuple[int, int], DBusSignature("(uu)")]


class Engine(ServiceInterface):
    """IBus makes a new one at each switch of input source; the `field` outlives them. `acted` follows each call."""

    def __init__(self, field: Field, emit: Emit, acted: Callable[[], object] = lambda: None) -> None:
        super().__init__(INTERFACE)
        self._field, self._emit, self._acted = field, emit, acted
        self._display, self._extension = Display(field, emit), PanelExtension()
        self._tap, self._dead_keys = ModifierTap(), DeadKeys()
        self._purpose = self._hints = 0
        self._notice = NO_NOTICE  # stays up until the next key
        self._english_elsewhere: bool | None = None  # while in a field that starts in English
        self._reported: tuple[str, str] | None = None  # the text around the cursor, if this field tells it
        # IBus reports a field's text only when it changes, and so not when the focus comes back.
        self._reported_earlier: dict[str, tuple[str, str] | None] = {}

    @property
    def _secret(self) -> bool:
        return self._purpose in _SECRET_PURPOSES or bool(self._hints & _HIDDEN_TEXT_HINT)

    @dbus_method()
    def ProcessKeyEvent(self, keysym: DBusUInt32, keycode: DBusUInt32, state: DBusUInt32) -> DBusBool:
        field = self._field
        if self._secret:
            return False
        for view in follow_modifiers(field, self._tap, keysym, state):
            self._show(view)
        if state & RELEASE or not (name := name_of_keysym(keysym, state)):
            return False
        self._notice = NO_NOTICE
        if self._extension.running:
            return self._pass_on(name)
        if (text := self._dead_keys.feed(keysym)) is None:
            return self._show(field.press(name)) or self._pass_on(name)
        for character in text:
            view = field.press(character)
            self._show(view if view.handled else replace(view, commit=view.commit + character))
        return True

    def _pass_on(self, key: str) -> bool:
        """For a key that the Composer has no use for. Says whether IBus's extension took it."""
        if event := self._extension.toggle(key):
            self._show(self._field.flush())
            self._emit("PanelExtension", "v", [event])
        if may_leave_field(key) and self._reported is None:
            self._show(self._field.set_context(""))
        return event is not None

    @dbus_method()
    def PanelExtensionRegisterKeys(self, keys: DBusVariant) -> None:
        self._extension.register_keys(keys)

    @dbus_method()
    def PanelExtensionReceived(self, event: DBusVariant) -> None:
        if not wire.is_extension_enabled(event):  # it has stopped, and leaves its preedit for the engine to clear
            self._extension.running = ""
            self._emit("UpdatePreeditText", "vubu", [wire.text(""), 0, False, 0])

    @dbus_method()
    def CandidateClicked(self, index: DBusUInt32, button: DBusUInt32, state: DBusUInt32) -> None:
        self._show(self._field.select(index))

    @dbus_method()
    def PageUp(self) -> None:
        self._show(self._field.run("previous_page"))

    @dbus_method()
    def PageDown(self) -> None:
        self._show(self._field.run("next_page"))

    @dbus_method()
    def CursorUp(self) -> None:
        self._show(self._field.run("previous_candidate"))

    @dbus_method()
    def CursorDown(self) -> None:
        self._show(self._field.run("next_candidate"))

    @dbus_method()
    def SetSurroundingText(self, text: DBusVariant, cursor: DBusUInt32, anchor: DBusUInt32) -> None:
        content = wire.content_of(text)
        if not self._secret and (content or self._reported):  # some report an empty text, whatever they hold
            self._reported = content[: min(cursor, anchor)][-MAX_CONTEXT:], content[max(cursor, anchor) :][:MAX_CONTEXT]
            self._field.can_erase = cursor == anchor
            self._show(self._field.set_context(*self._reported))

    @dbus_method()
    def Enable(self) -> None:
        self._emit("RequireSurroundingText", "", [])

    @dbus_property(PropertyAccess.READ)
    def FocusId(self) -> DBusBool:
        return True

    @dbus_method()
    def FocusInId(self, path: DBusStr, client: DBusStr) -> None:
        self._enter_field(self._reported_earlier.pop(path, None))

    @dbus_method()
    def FocusIn(self) -> None:
        self._enter_field(None)

    @dbus_method()
    def FocusOutId(self, path: DBusStr) -> None:
        self._reported_earlier[path] = self._reported
        if len(self._reported_earlier) > _FIELDS_REMEMBERED:
            del self._reported_earlier[next(iter(self._reported_earlier))]
        self._leave_field()

    @dbus_method()
    def FocusOut(self) -> None:
        self._leave_field()

    @dbus_method()
    def Disable(self) -> None:
        self._leave_field()

    @dbus_method()
    def Reset(self) -> None:
        """The cursor has moved, so what was just committed may no longer be before it."""
        self._start_over()

    @dbus_property(PropertyAccess.READWRITE)
    def ContentType(self) -> _ContentType:
        return self._purpose, self._hints

    @ContentType.setter  # type: ignore[no-redef]
    def ContentType(self, content_type: _ContentType) -> None:
        purpose, (self._purpose, self._hints) = self._purpose, content_type
        self._field.private = bool(self._hints & _PRIVATE_HINT)
        if purpose != self._purpose:
            self._choose_language()
        if self._secret:
            self._show(self._field.flush())
            self._leave_field()
        else:
            self._show(self._field.view)

    @dbus_method()
    def PropertyActivate(self, name: DBusStr, state: DBusUInt32) -> None:
        field, session, settings = self._field, self._field.session, self._field.session.settings
        if name == "InputMode":
            self._show(field.run("switch_language"))
        elif name in ("chinese_punctuation", "full_width"):  # not by their commands, which do nothing in English
            session.change(**{name: not getattr(settings, name)})
        elif name == "traditional" and settings.script == "simplified":
            session.change(script=settings.other_script)
        elif name == "traditional":
            session.change(script="simplified", other_script=settings.script)
        elif name == "private":
            session.private = not session.private
        elif name == "settings":
            subprocess.Popen([*IMELM, "settings"], start_new_session=True)
        self._show(field.view)

    @dbus_method()
    def SetCapabilities(self, capabilities: DBusUInt32) -> None:
        """IBus shows the preedit in its panel for an application that cannot."""

    @dbus_method()
    def SetCursorLocation(self, x: DBusInt32, y: DBusInt32, width: DBusInt32, height: DBusInt32) -> None:
        """The panel places the candidates."""

    def _enter_field(self, reported: tuple[str, str] | None) -> None:
        self._reported = reported
        self._field.private = bool(self._hints & _PRIVATE_HINT)  # an earlier engine may have set it
        self._choose_language()
        self._start_over()
        self._emit("RequireSurroundingText", "", [])
        self._display.register_menu()

    def _leave_field(self) -> None:
        self._reported, self._extension.running = None, ""
        self._restore_language()
        self._start_over()

    def _choose_language(self) -> None:
        self._restore_language()
        if self._purpose in _LATIN_PURPOSES:
            self._english_elsewhere, self._field.english = self._field.english, True

    def _restore_language(self) -> None:
        if self._english_elsewhere is not None:
            self._field.english = self._english_elsewhere
        self._english_elsewhere = None

    def _start_over(self) -> None:
        self._tap.interrupt()
        self._dead_keys.interrupt()
        self._field.can_erase = False
        notice = self._field.flush().notice  # IBus has put the preedit into the field already
        view = self._field.set_context(*self._reported or ("", ""))
        self._show(replace(view, notice=view.notice or notice))

    def _show(self, view: View) -> bool:
        """Says whether the key was handled."""
        if view.commit or not view.handled:
            self._field.can_erase = False  # until the application has reported what came of it
        self._notice = view.notice or self._notice
        self._display.show(replace(view, notice=self._notice))
        self._acted()
        return view.handled
