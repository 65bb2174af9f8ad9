"""The "compare" tab: sentences ranked by the model, with each character's surprise."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QSplitter,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

import imelm
from gui.window import plain
from gui.window.background import Background
from gui.window.character_strip import CELL_WIDTH, Marked, draw_strip, percent, strip_height
from gui.window.editor import Editor
from imelm.translation import tr

if TYPE_CHECKING:
    from imelm import Ranked

MAX_SENTENCES, MAX_CHARACTERS = 500, 20_000
_FULL_BAR = 12  # nats of surprise
_DELAY = 150  # milliseconds

_Index = QModelIndex | QPersistentModelIndex


class _StripDelegate(QStyledItemDelegate):
    def __init__(self, table: QTableWidget) -> None:
        super().__init__(table)
        self._table = table
        self.strips: list[list[Marked]] = []

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        painter.save()
        draw_strip(
            painter, self._table.visualRect(index).adjusted(4, 4, 0, 0), self.strips[index.row()], self._table.palette()
        )
        painter.restore()

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(CELL_WIDTH, strip_height(len(self.strips[index.row()]), self._table.columnWidth(0) - 5) + 4)


class CompareTab(QSplitter):
    def __init__(self, model: Path | None) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._model, self._background = model, Background(self)
        self.editor = Editor()
        self.editor.setPlaceholderText(tr("Type or paste sentences, one on each line."))
        self.editor.setAccessibleName(tr("Sentences to compare"))
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self._rank)
        self.editor.textChanged.connect(self._timer.start)
        self._sentences: list[str] = []

        sentence = tr("Sentence, with each character's surprise in nats")
        self.table = table = plain.table(tr("Ranking"), sentence, tr("Share"), tr("Score"), tr("Perplexity"))
        table.setShowGrid(False)
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        table.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        table.horizontalHeader().setDefaultSectionSize(120)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().sectionResized.connect(table.resizeRowsToContents)
        self._delegate = _StripDelegate(table)
        table.setItemDelegateForColumn(0, self._delegate)
        self.message = plain.label()
        self.message.setMargin(8)
        self.message.hide()
        self._background.failed.connect(self._refuse)
        results = QWidget()
        column = QVBoxLayout(results)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.message)
        column.addWidget(table)
        self.addWidget(self.editor)
        self.addWidget(results)
        self.setSizes([200, 400])

    def _rank(self) -> None:
        sentences = list(dict.fromkeys(filter(None, map(str.strip, self.editor.text().splitlines()))))
        if sentences == self._sentences:
            return
        self._sentences = sentences
        if len(sentences) > MAX_SENTENCES or sum(map(len, sentences)) > MAX_CHARACTERS:
            self._background.cancel()
            limits = tr("This tab takes {} sentences and {} characters. For more, use `imelm rank`.")
            self._refuse(limits.format(MAX_SENTENCES, MAX_CHARACTERS))
        else:
            self._background.run(lambda: imelm.rank(sentences, model=self._model), self._show)

    def _refuse(self, message: str) -> None:
        self._show([])
        self.message.setText(message)
        self.message.show()

    def _show(self, rows: "list[Ranked]") -> None:
        self.message.hide()
        self.table.setRowCount(0)
        self._delegate.strips = [
            [Marked(c, f"{nats:.1f}", nats / _FULL_BAR) for c, nats in zip(row.text, row.surprises, strict=True)]
            for row in rows
        ]
        self.table.setRowCount(len(rows))
        odds = [math.exp(row.score - rows[0].score) for row in rows]
        total = sum(odds)
        for place, row in enumerate(rows):
            cells = row.text, percent(odds[place] / total), f"{row.score:.2f}", f"{row.perplexity:,.1f}"
            for column, text in enumerate(cells):
                item = QTableWidgetItem(text)
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.table.setItem(place, column, item)
        self.table.resizeRowsToContents()
