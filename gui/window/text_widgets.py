"""Reads and writes around the cursor of Qt's two kinds of text field. Qt counts in UTF-16, and imelm in characters."""

from typing import cast

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QInputMethodEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from imelm.composer.view import MAX_CONTEXT

TextWidget = QLineEdit | QPlainTextEdit

_Attribute = QInputMethodEvent.AttributeType
_KEEP = QTextCursor.MoveMode.KeepAnchor


def surroundings(widget: TextWidget) -> tuple[str, str]:
    """The text before and after the selection."""
    if isinstance(widget, QLineEdit):
        start, end = _selection(widget)
        units = widget.text().encode("utf-16-le")
        return units[: 2 * start].decode("utf-16-le"), units[2 * end :].decode("utf-16-le")
    cursor, last = widget.textCursor(), widget.document().characterCount() - 1
    start, end, reach = cursor.selectionStart(), cursor.selectionEnd(), 2 * MAX_CONTEXT

    def between(first: int, second: int) -> str:
        cursor.setPosition(first)
        cursor.setPosition(second, _KEEP)
        return cursor.selectedText().replace("\u2029", "\n")

    return between(max(start - reach, 0), start), between(end, min(end + reach, last))


def write(widget: TextWidget, text: str, erase: int = 0) -> None:
    """Replace the selection and `erase` characters before it, as one step for Undo."""
    back = _units(surroundings(widget)[0][-erase:]) if erase else 0
    if isinstance(widget, QLineEdit):
        start, end = _selection(widget)
        widget.setSelection(start - back, end - start + back)
        widget.insert(text)
        return
    cursor = widget.textCursor()
    start, end = cursor.selectionStart(), cursor.selectionEnd()
    cursor.setPosition(start - back)
    cursor.setPosition(end, _KEEP)
    cursor.beginEditBlock()
    cursor.insertText(text)
    cursor.endEditBlock()
    widget.setTextCursor(cursor)


def set_preedit(widget: TextWidget, text: str, caret: int) -> None:
    underlined = QTextCharFormat()
    underlined.setFontUnderline(True)
    underlined.setForeground(widget.palette().link())
    attributes = [
        QInputMethodEvent.Attribute(_Attribute.TextFormat, 0, _units(text), underlined),
        QInputMethodEvent.Attribute(_Attribute.Cursor, _units(text[:caret]), 1, None),
    ]
    widget.event(QInputMethodEvent(text, attributes))
    if isinstance(widget, QPlainTextEdit):
        widget.ensureCursorVisible()
    if text and (popup := completions(widget)):
        popup.hide()  # it would cover the candidates


def completions(widget: TextWidget) -> QWidget | None:
    """The list that drops from a field such as the file dialog's."""
    completer = widget.completer() if isinstance(widget, QLineEdit) else None
    return completer.popup() if completer else None


def preedit_start(widget: TextWidget, before_caret: str) -> QRect:
    """On the caret's line, but level with the start of the preedit, which stays put. In the window's coordinates."""
    if isinstance(widget, QLineEdit):
        x = widget.inputMethodQuery(Qt.InputMethodQuery.ImCursorRectangle).center().x()
        caret, margin, surface = QRect(x, 0, 1, widget.height()), 0, cast(QWidget, widget)
    else:
        caret, margin, surface = widget.cursorRect(), int(widget.document().documentMargin()), widget.viewport()
    caret.moveLeft(max(caret.left() - widget.fontMetrics().horizontalAdvance(before_caret), margin))
    return caret.translated(surface.mapTo(widget.window(), QPoint()))


def _selection(line: QLineEdit) -> tuple[int, int]:
    return (line.selectionStart(), line.selectionEnd()) if line.hasSelectedText() else (line.cursorPosition(),) * 2


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
