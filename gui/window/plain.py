"""Stock widgets as this window wants them: named for screen readers, and never reading text as HTML."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPalette
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QMessageBox, QTableWidget, QWidget

Button = QMessageBox.StandardButton
Widget = TypeVar("Widget", bound=QWidget)


def named(widget: Widget, name: str) -> Widget:
    widget.setAccessibleName(name)
    return widget


def table(name: str, *headings: str) -> QTableWidget:
    widget = named(QTableWidget(0, len(headings)), name)
    widget.setHorizontalHeaderLabels(headings)
    widget.setTabKeyNavigation(False)  # so that Tab can leave it
    widget.verticalHeader().hide()
    return widget


def label(text: str = "", *, muted: bool = False, bold: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=not bold)
    if muted:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    font = widget.font()
    font.setBold(bold)
    widget.setFont(font)
    return widget


def close_button(dialog: QDialog) -> QDialogButtonBox:
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    button = box.button(QDialogButtonBox.StandardButton.Close)
    button.setAutoDefault(False)  # Enter in a field is not meant to close the window
    button.setIcon(QIcon())  # Qt's own is black, whatever the theme
    box.rejected.connect(dialog.reject)
    return box


def ask(parent: QWidget, text: str, buttons: Button = Button.Ok, default: Button = Button.Ok) -> Button:
    box = QMessageBox(QMessageBox.Icon.Warning, "imelm", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    return Button(box.exec())
