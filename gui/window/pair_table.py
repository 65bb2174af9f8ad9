"""A table of keys and their texts, for a setting. Its last row is always empty, to be filled in."""

from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableWidget, QTableWidgetItem, QWidget

from imelm.translation import tr
from imelm.user.settings import OneOrMore, as_tuple


class _KeysDelegate(QStyledItemDelegate):
    """Keys are typed as they are, not converted."""

    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QWidget:
        editor = super().createEditor(parent, option, index)
        editor.setInputMethodHints(Qt.InputMethodHint.ImhLatinOnly)
        return editor


class PairTable(QTableWidget):
    edited = Signal(object)  # the setting's new value
    refused = Signal(str)

    def __init__(self, name: str, keys_heading: str, text_heading: str, *, several: bool) -> None:
        """With `several`, rows may share their keys."""
        super().__init__(0, 2)
        self._several = several
        self._shown: object = None
        self.setAccessibleName(name)
        self.setToolTip(tr("Fill in the last row to add one; empty a row to remove it."))
        self.setHorizontalHeaderLabels([keys_heading, text_heading])
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.setStyleSheet("QTableWidget { gridline-color: gray }")  # or the empty row cannot be seen
        self.setItemDelegateForColumn(0, _KeysDelegate(self))
        self.itemChanged.connect(self._read)

    def show_pairs(self, pairs: Mapping[str, OneOrMore]) -> None:
        if pairs != self._shown:
            self._shown = pairs
            rows = [(keys, text) for keys, texts in pairs.items() for text in as_tuple(texts)]
            with QSignalBlocker(self):
                self.clearContents()
                self.setRowCount(len(rows) + 1)
                for row, cells in enumerate(rows):
                    for column, text in enumerate(cells):
                        self.setItem(row, column, QTableWidgetItem(text))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        on_last_cell = (self.currentRow(), self.currentColumn()) == (self.rowCount() - 1, 1)
        self.setTabKeyNavigation(not on_last_cell)  # so that Tab can leave the table
        if event.key() == Qt.Key.Key_Delete:
            for item in self.selectedItems():
                item.setText("")
        else:
            super().keyPressEvent(event)

    def _read(self) -> None:
        rows = [[item.text() if (item := self.item(r, c)) else "" for c in (0, 1)] for r in range(self.rowCount())]
        if any(rows[-1]):
            self.insertRow(len(rows))
        texts: dict[str, list[str]] = {}
        for keys, text in rows:
            if keys.strip() and text:
                texts.setdefault(keys.strip().lower(), []).append(text)
        if not self._several and (repeated := [keys for keys in texts if len(texts[keys]) > 1]):
            self.refused.emit(tr("Two rows have the key {}.").format(repeated[0]))
            return
        # Noted as shown, so that a row that is half filled in stays.
        self._shown = {keys: each if len(each) > 1 else each[0] for keys, each in texts.items()}
        self.edited.emit(self._shown)
