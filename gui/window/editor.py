"""A plain text editor with the input method inside it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHideEvent,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from gui.key_names import ShiftTap
from gui.window.candidate_bar import CandidateBar
from gui.window.qt_keys import is_lone_shift, name_of
from imelm.composer.view import MAX_CONTEXT, View

if TYPE_CHECKING:
    from imelm import Composer

_CONTEXT_DELAY = 30  # milliseconds; the model reads the context after a click, before the next key comes
_Attribute = QInputMethodEvent.AttributeType


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class Editor(QPlainTextEdit):
    viewed = Signal(object)  # each new View

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.composer: Composer | None = None
        self.view = View()
        self.bar = CandidateBar(window)
        self.bar.clicked.connect(self.send_key)
        self._early: list[Callable[[], object]] | None = []  # what was typed while the model loads
        self._shift = ShiftTap()
        self._after_commit = False
        self._context_timer = QTimer(self, singleShot=True, interval=_CONTEXT_DELAY)
        self._context_timer.timeout.connect(self._follow_cursor)
        self.cursorPositionChanged.connect(self._context_timer.start)
        self.textChanged.connect(self._context_timer.start)
        self.verticalScrollBar().valueChanged.connect(self._place_bar)
        # Or the desktop's own input method would take the keys first.
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(16)

    def inputMethodQuery(self, query: Qt.InputMethodQuery, *argument: Any) -> Any:
        return query != Qt.InputMethodQuery.ImEnabled and super().inputMethodQuery(query, *argument)

    def attach(self, composer: "Composer | None") -> None:
        """Start typing, with the keys that have been waiting. Without a Composer they are plain text."""
        self.composer, early, self._early = composer, self._early, None
        self._send_context()
        for replay in early or ():
            replay()

    def text(self) -> str:
        """`toPlainText` would turn no-break spaces into ordinary ones."""
        return self.document().toRawText().replace("\u2029", "\n")

    def send_key(self, key: str) -> bool:
        """Give the Composer a key by its name, and say whether it was used."""
        if self._early is not None:
            self._early.append(partial(self.send_key, key))
        elif self.composer:
            if self._context_timer.isActive():
                self._send_context()
            view = self.composer.press(key)
            self._show(view)
            return view.handled
        return False

    def flush(self) -> None:
        """Put the preedit into the text as it was typed."""
        if self.composer:
            self._show(self.composer.flush())
        elif self._early:  # the text is wanted now, so the waiting keys go in as they are
            self.attach(None)
            self._early = []

    def refresh(self) -> None:
        if self.composer:
            self._show(self.composer.view)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._early is not None:
            self._early.append(partial(self.keyPressEvent, event.clone()))
            return
        self._shift.press(is_lone_shift=is_lone_shift(event))
        name = name_of(event)
        if name and self.send_key(name):
            return
        if name and self.view.preedit:  # it may select, move or edit, and Qt's preedit survives none of those
            self.flush()
        if name in ("Enter", "Shift+Enter"):  # for the second, Qt would insert U+2028
            self._insert("\n")
        elif self._after_commit and event.text().isprintable() and (len(name) == 1 or name == "Space"):
            self._insert(event.text())  # or Qt would join it to the commit, for Undo
        else:
            super().keyPressEvent(event)
        self._after_commit &= not name
        self._context_timer.start()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if self._early is not None:
            self._early.append(partial(self.keyReleaseEvent, event.clone()))
        elif self._shift.release(is_shift=event.key() == Qt.Key.Key_Shift):
            self.send_key("Shift")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._shift.interrupt()
        if self.composer:
            self.flush()
        super().mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.flush()
        super().contextMenuEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if self.view.preedit:
            self.flush()
        super().insertFromMimeData(source)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._shift.interrupt()
        super().focusOutEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.composer and not event.spontaneous():  # another tab is in front
            self.flush()
        super().hideEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_bar()

    def _send_context(self) -> None:
        self._context_timer.stop()
        if self.composer:
            cursor = self.textCursor()
            end = cursor.selectionStart()
            cursor.setPosition(max(end - 2 * MAX_CONTEXT, 0))  # Qt counts some characters as two
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            self.composer.set_context(cursor.selectedText().replace("\u2029", "\n"))

    def _follow_cursor(self) -> None:
        self._send_context()
        self.refresh()

    def _show(self, view: View) -> None:
        if view.commit:
            self._set_preedit("", 0)
            self._insert(view.commit)
            self._after_commit = True
        if view.preedit or self.view.preedit:
            self._set_preedit(view.preedit, view.caret)
            self.ensureCursorVisible()
        if view.commit or view.preedit:
            self._context_timer.stop()  # the Composer knows of its own changes
        self.view = view
        self._place_bar()
        self.viewed.emit(view)

    def _insert(self, text: str) -> None:
        cursor = self.textCursor()
        cursor.beginEditBlock()  # so that Undo takes back one commit at a time
        cursor.insertText(text)
        cursor.endEditBlock()
        self.setTextCursor(cursor)

    def _set_preedit(self, text: str, caret: int) -> None:
        underlined = QTextCharFormat()
        underlined.setFontUnderline(True)
        underlined.setForeground(self.palette().link())
        attributes = [
            QInputMethodEvent.Attribute(_Attribute.TextFormat, 0, _utf16_length(text), underlined),
            QInputMethodEvent.Attribute(_Attribute.Cursor, _utf16_length(text[:caret]), 1, None),
        ]
        super().inputMethodEvent(QInputMethodEvent(text, attributes))

    def _place_bar(self) -> None:
        """Under the caret's line, and level with the start of the preedit so that it does not jitter."""
        start, caret = self.cursorRect(self.textCursor()), self.cursorRect()
        before_caret = self.fontMetrics().horizontalAdvance(self.view.preedit[: self.view.caret])
        caret.moveLeft(max(min(start.left(), caret.left() - before_caret), 0))
        self.bar.setFont(self.font())
        self.bar.show_view(self.view, caret.translated(self.viewport().mapTo(self.window(), QPoint())), self.width())
