"""imelm inside Qt: it takes the keys of whichever text field has the focus, and shows the views there."""

import os
from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from gui.key_names import ModifierTap
from gui.window import text_widgets
from gui.window.background import Background
from gui.window.candidate_bar import CandidateBar
from gui.window.qt_keys import caps_lock_after, lone_modifier, name_of
from gui.window.settings_watcher import on_settings_change
from gui.window.text_widgets import TextWidget
from imelm.composer.keymap import bindings
from imelm.composer.session import Field, Session
from imelm.composer.view import View

_CONTEXT_DELAY = 30  # milliseconds; the model reads the context after a click, before the next key comes
_IDLE_DELAY = 2  # milliseconds, so that the last key is painted first
_Type, _Hint = QEvent.Type, Qt.InputMethodHint
_NOT_CHINESE = _Hint.ImhLatinOnly | _Hint.ImhDigitsOnly | _Hint.ImhFormattedNumbersOnly
# These may move the cursor or change the text, and Qt's preedit survives neither.
_DISTURBANCES = (_Type.MouseButtonPress, _Type.ContextMenu, _Type.Drop)


class InputMethod(QObject):
    viewed = Signal(object)  # each new View
    ready = Signal()
    failed = Signal(str)  # the model did not load, so keys are plain text

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.field, self.view, self.loaded = Field(session), View(), False
        self.field.can_erase = True
        self.bar = CandidateBar(parent, self.field)
        self.bar.commanded.connect(self.run)
        self.bar.selected.connect(lambda place, page: self._act(lambda: self.field.select(place, page)))
        self._home = parent
        self._widget: TextWidget | None = None
        self._early: list[Callable[[], object]] | None = []  # what was typed while the model loads
        self._tap = ModifierTap()
        self._acting = self._after_commit = self._context_is_stale = False
        self._context_timer = QTimer(self, singleShot=True, interval=_CONTEXT_DELAY)
        self._context_timer.timeout.connect(self.refresh)
        self._idle_timer = QTimer(self, singleShot=True)
        self._idle_timer.timeout.connect(self._work_ahead)
        self._loader = Background(self)
        self._loader.failed.connect(self._on_failure)
        on_settings_change(session, self, self.refresh)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._on_focus)

    def load(self) -> None:
        self._loader.run(self.field.load, lambda _: self._on_loaded())

    def serve(self, widget: TextWidget) -> None:
        """Any text field in the window or its dialogs gets this when it first has the focus."""
        if widget.property("served"):
            return
        widget.setProperty("served", True)
        if os.environ.get("QT_IM_MODULE") != "compose":  # or the desktop's input method would take the keys first
            widget.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        widget.installEventFilter(self)
        widget.textChanged.connect(self._on_edit)
        widget.cursorPositionChanged.connect(self._on_edit)
        widget.selectionChanged.connect(self._on_edit)
        if isinstance(widget, QPlainTextEdit):
            widget.viewport().installEventFilter(self)
            widget.verticalScrollBar().valueChanged.connect(self._place_bar)
        if popup := text_widgets.completions(widget):
            popup.installEventFilter(self)  # while it is open it gets the keys, and passes them on unseen

    def run(self, command: str) -> None:
        self._act(lambda: self.field.run(command))

    def type_example(self, widget: TextWidget, keys: str) -> None:
        if self._early is not None:
            self._early.append(partial(self.type_example, widget, keys))
            return
        self._turn_to(widget)
        self.field.english = self.field.caps_lock = False
        self.run("cancel")
        for key in keys:
            self._act(partial(self.field.press, key))

    def flush(self) -> None:
        """Put the preedit into the text as it was typed."""
        if self._early:  # the text is wanted now, so the waiting keys go in as they are
            self._replay()
            self._early = []
        self._act(self.field.flush)

    def refresh(self) -> None:
        self._act(lambda: self.field.view)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and isinstance(watched, TextWidget):
            return self._filter_key(watched, event)
        if isinstance(event, QKeyEvent) and self._widget and watched is text_widgets.completions(self._widget):
            return self._filter_key(self._widget, event)
        if isinstance(event, QInputMethodEvent) and isinstance(watched, TextWidget):  # from a dead key or Compose
            self.flush()
        elif kind in _DISTURBANCES:
            self._tap.interrupt()
            self._act(self.field.flush)
        elif watched is self._widget and isinstance(event, QFocusEvent) and event.lostFocus():
            self._tap.interrupt()
            # A document keeps its composition while another window is in front; a table's cell is closed by then.
            if isinstance(watched, QLineEdit) and event.reason() != Qt.FocusReason.PopupFocusReason:
                self._turn_to(None)
        elif watched is self._widget and kind == _Type.Hide and not event.spontaneous():
            self._turn_to(None)
        elif watched is self._widget and kind == _Type.Resize:
            QTimer.singleShot(0, self, self._place_bar)  # once the text has been wrapped anew
        return False

    def _filter_key(self, widget: TextWidget, event: QKeyEvent) -> bool:
        if event.type() == _Type.ShortcutOverride:  # a key that the user has bound goes before the menus' keys
            if bound := name_of(event) in chain.from_iterable(bindings(self.field.session.settings).values()):
                event.accept()
            return bound
        if self._early is not None:
            self._early.append(partial(_send_again, widget, event.clone()))
            return True
        if event.type() == _Type.KeyPress:
            self._turn_to(widget)
            return self._press(widget, event)
        if tapped := self._tap.release(lone_modifier(event)):
            self._act(lambda: self.field.press(tapped))
        return False

    def _press(self, widget: TextWidget, event: QKeyEvent) -> bool:
        self._tap.press(lone_modifier(event))
        if self.field.caps_lock != caps_lock_after(event):
            self.field.caps_lock = not self.field.caps_lock
            self.flush()
        if not (name := name_of(event)):
            return False
        if self._act(lambda: self.field.press(name)):
            return True
        if self.view.preedit:
            self.flush()
        self._on_edit()  # the Composer has guessed what the key will do
        after_commit, self._after_commit = self._after_commit, False
        if isinstance(widget, QPlainTextEdit):
            if name in ("Enter", "Shift+Enter"):  # for the second, Qt would insert U+2028
                text_widgets.write(widget, "\n")
                return True
            if after_commit and (len(name) == 1 or name in ("Space", "Decimal")):
                text_widgets.write(widget, event.text())  # or Qt would join it to the commit, for Undo
                return True
        return False

    def _on_focus(self, _: QWidget | None, widget: QWidget | None) -> None:
        if isinstance(widget, TextWidget) and self._is_for_chinese(widget):
            self.serve(widget)
            self._turn_to(widget)

    def _is_for_chinese(self, widget: TextWidget) -> bool:
        owner: QWidget | None = widget
        while owner and owner is not self._home:
            owner = owner.parentWidget()
        return owner is not None and not widget.isReadOnly() and not widget.inputMethodHints() & _NOT_CHINESE

    def _turn_to(self, widget: TextWidget | None) -> None:
        if widget is not self._widget:
            self._act(self.field.flush)
            self._widget = widget
            self.bar.setParent(widget.window() if widget else self._home)
            # Looking a word up in order to remove it, or writing a shortcut, is not using it.
            self.field.private = isinstance(widget, QLineEdit)
            self._on_edit()

    def _on_edit(self) -> None:
        if not self._acting:  # the Composer knows of its own changes
            self._context_timer.start()
            self._context_is_stale = True

    def _on_loaded(self) -> None:
        self.loaded = True
        self.ready.emit()
        self._replay()
        self.refresh()

    def _on_failure(self, message: str) -> None:
        self.failed.emit(message)
        self._replay()

    def _replay(self) -> None:
        early, self._early = self._early, None
        for replay in early or ():
            replay()

    def _act(self, action: Callable[[], View]) -> bool:
        """Says whether the Composer used the key."""
        widget = self._widget
        if not self.loaded or self._acting or widget is None:  # a key that changes a setting calls back
            return False
        self._acting = True
        try:
            if self._context_is_stale:
                self._context_is_stale = False
                self._context_timer.stop()
                self._show(widget, self.field.set_context(*text_widgets.surroundings(widget)))
            view = action()
            self._show(widget, view)
        finally:
            self._acting = False
        self._idle_timer.start(_IDLE_DELAY)
        return view.handled

    def _show(self, widget: TextWidget, view: View) -> None:
        if view.commit or view.erase:
            text_widgets.set_preedit(widget, "", 0)
            text_widgets.write(widget, view.commit, view.erase)
            self._after_commit = True
        if view.preedit or self.view.preedit:
            text_widgets.set_preedit(widget, view.preedit, view.caret)
        self.view = view
        self._place_bar()
        self.viewed.emit(view)

    def _place_bar(self) -> None:
        if widget := self._widget:
            start = text_widgets.preedit_start(widget, self.view.preedit[: self.view.caret])
            self.bar.show_view(self.view, start, widget)

    def _work_ahead(self) -> None:
        if self.field.idle():
            self._idle_timer.start(0)  # Qt hands over any waiting key before the next slice


def _send_again(widget: TextWidget, event: QEvent) -> None:
    if isValid(widget):  # a dialog may have closed meanwhile
        QApplication.sendEvent(widget, event)
