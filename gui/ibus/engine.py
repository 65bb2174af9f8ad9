"""The D-Bus face of one engine: IBus's calls go to the Composer, and its views go back as signals."""

import subprocess
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from dbus_fast import PropertyAccess, Variant
from dbus_fast.annotations import DBusBool, DBusInt32, DBusSignature, DBusStr, DBusUInt32, DBusVariant
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property

from gui.ibus import wire
from gui.ibus.component import IMELM
from gui.ibus.session import Session
from gui.key_names import ShiftTap
from imelm.composer.composer import Composer
from imelm.composer.view import View
from imelm.translation import NO_NOTICE, tr

INTERFACE = "org.freedesktop.IBus.Engine"
_SECRET_PURPOSES = (8, 9)  # password, PIN
_PRIVATE_HINT = 1 << 11
# When the focus leaves, IBus itself puts the preedit into the field that had it. Text sent from here
# would come too late, and could land in the next one.
_COMMIT_ON_FOCUS_OUT = 1
_STAYING_KEYS = ("Space", "Enter", "Backspace")  # named keys that leave the cursor after the same text

_ContentType = Annotated[tuple[int, int], DBusSignature("(uu)")]
Emit = Callable[[str, str, list[Any]], None]  # a signal's name, signature and arguments


class Engine(ServiceInterface):
    def __init__(self, session: Session, emit: Emit) -> None:
        super().__init__(INTERFACE)
        self._session, self._emit = session, emit
        self._shift = ShiftTap()
        self._content_type = 0, 0
        self._notice = NO_NOTICE  # stays up until the next key
        self._has_surroundings = False  # whether this field tells what is in it
        self._shown, self._modes_shown = View(), self._modes()

    @property
    def _secret(self) -> bool:
        return self._content_type[0] in _SECRET_PURPOSES

    @dbus_method()
    def ProcessKeyEvent(self, keysym: DBusUInt32, keycode: DBusUInt32, state: DBusUInt32) -> DBusBool:
        if self._secret:
            return False
        if state & wire.RELEASE:
            if self._shift.release(is_shift=keysym in wire.SHIFT_KEYS):
                self._press("Shift")
            return False
        self._shift.press(is_lone_shift=wire.is_lone_shift(keysym, state))
        name = wire.name_of(keysym, state)
        if not name:
            return False
        self._notice = NO_NOTICE
        handled = self._press(name)
        if not handled and len(name) > 1 and name not in _STAYING_KEYS and not self._has_surroundings:
            self._run(lambda composer: composer.set_context(""))  # it may have moved to another field
        return handled

    @dbus_method()
    def CandidateClicked(self, index: DBusUInt32, button: DBusUInt32, state: DBusUInt32) -> None:
        self._run(lambda composer: composer.select(index))

    @dbus_method()
    def PageUp(self) -> None:
        self._press("PageUp")

    @dbus_method()
    def PageDown(self) -> None:
        self._press("PageDown")

    @dbus_method()
    def CursorUp(self) -> None:
        self._press("Up")

    @dbus_method()
    def CursorDown(self) -> None:
        self._press("Down")

    @dbus_method()
    def SetSurroundingText(self, text: DBusVariant, cursor: DBusUInt32, anchor: DBusUInt32) -> None:
        if not self._secret:
            self._has_surroundings |= bool(text.value[2])
            self._run(lambda composer: composer.set_context(text.value[2][: min(cursor, anchor)]))

    @dbus_method()
    def Enable(self) -> None:
        self._emit("RequireSurroundingText", "", [])

    @dbus_method()
    def FocusIn(self) -> None:
        self._leave_field()
        self._emit("RequireSurroundingText", "", [])
        self._emit("RegisterProperties", "v", [wire.property_list(self._properties())])

    @dbus_method()
    def FocusOut(self) -> None:
        self._leave_field()

    @dbus_method()
    def Disable(self) -> None:
        self._leave_field()

    @dbus_method()
    def Reset(self) -> None:
        """The cursor has moved, so what was just committed may no longer be before it."""
        self._drop_preedit(keep_context=self._has_surroundings)

    @dbus_property(PropertyAccess.READWRITE)
    def ContentType(self) -> _ContentType:
        return self._content_type

    @ContentType.setter  # type: ignore[no-redef]
    def ContentType(self, content_type: _ContentType) -> None:
        self._content_type = content_type[0], content_type[1]
        if self._secret:
            self._run(Composer.flush)
            self._leave_field()

    @dbus_property(PropertyAccess.READ)
    def FocusId(self) -> DBusBool:
        return False

    @dbus_method()
    def PropertyActivate(self, name: DBusStr, state: DBusUInt32) -> None:
        session = self._session
        if name == "InputMode":
            self._press("Shift")
        elif name in ("chinese_punctuation", "full_width"):
            session.change(**{name: not getattr(session.settings, name)})
        elif name == "traditional":
            session.switch_script()
        elif name == "private":
            session.private_mode = not session.private_mode
        elif name == "settings":
            subprocess.Popen([*IMELM, "settings"], start_new_session=True)
        self._run(lambda composer: None)

    @dbus_method()
    def SetCapabilities(self, capabilities: DBusUInt32) -> None:
        """IBus shows the preedit in its panel for an application that cannot."""

    @dbus_method()
    def SetCursorLocation(self, x: DBusInt32, y: DBusInt32, width: DBusInt32, height: DBusInt32) -> None:
        """The panel places the candidates."""

    def _press(self, key: str) -> bool:
        return self._run(lambda composer: composer.press(key))

    def _leave_field(self) -> None:
        self._has_surroundings = False
        self._drop_preedit(keep_context=False)

    def _drop_preedit(self, *, keep_context: bool) -> None:
        def drop(composer: Composer) -> None:
            composer.flush()  # IBus has put it into the field already
            if not keep_context:
                composer.set_context("")

        self._shift.interrupt()
        self._session.view = View()
        self._run(drop)

    def _run(self, action: Callable[[Composer], View | None]) -> bool:
        self._session.private_field = bool(self._content_type[1] & _PRIVATE_HINT)
        view, shown = self._session.run(action), self._shown
        self._notice = view.notice or self._notice
        view = replace(view, notice=self._notice)
        if (view.typed, view.typed_caret) != (shown.typed, shown.typed_caret):
            preedit = wire.text(view.typed, underlined=True)
            self._emit("UpdatePreeditText", "vubu", [preedit, view.typed_caret, bool(view.typed), _COMMIT_ON_FOCUS_OUT])
        if view.commit:
            self._emit("CommitText", "v", [wire.text(view.commit)])
        if (note := _note(view)) != _note(shown):
            self._emit("UpdateAuxiliaryText", "vb", [wire.text(note), bool(note)])
        if view.candidates or shown.candidates:
            page, size = [candidate.text for candidate in view.candidates], self._session.settings.page_size
            table = wire.lookup_table(page, view.highlight, size, earlier=view.page > 0, later=view.more_pages)
            self._emit("UpdateLookupTable", "vb", [table, bool(page)])
        if self._modes() != self._modes_shown:
            for each in self._properties():
                self._emit("UpdateProperty", "v", [each])
        self._shown, self._modes_shown = view, self._modes()
        return view.handled

    def _modes(self) -> tuple[object, ...]:
        return self._session.english, self._session.private_mode, self._session.settings

    def _properties(self) -> list[Variant]:
        session, settings = self._session, self._session.settings
        language = (tr("English"), "英") if session.english else (tr("Chinese"), "中")
        return [
            wire.panel_property("InputMode", *language),
            wire.panel_property("chinese_punctuation", tr("Chinese punctuation"), "。", settings.chinese_punctuation),
            wire.panel_property("full_width", tr("Full width"), "全", settings.full_width),
            wire.panel_property("traditional", tr("Traditional characters"), "繁", settings.script != "simplified"),
            wire.panel_property("private", tr("Private mode"), "隐", session.private_mode),
            wire.panel_property("settings", tr("Settings"), "⚙"),
        ]


def _note(view: View) -> str:
    """The line above the candidates. The preedit is kept as typed, so its syllables show here."""
    if view.notice or view.prediction:
        return view.notice.translated() or f"Tab  {view.prediction}"
    if not view.candidates:
        return ""
    highlighted = view.candidates[view.highlight]
    return view.preedit + (" → " + "'".join(highlighted.syllables) if highlighted.corrected else "")
