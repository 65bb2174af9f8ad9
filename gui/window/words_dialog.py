"""The window for the user's own words: list, remove, import, export, forget everything."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gui.window.background import Background
from gui.window.plain import Button, ask, close_button, label, named, table
from gui.window.theme import text_font
from imelm.translation import tr
from imelm.user.dictionaries import export_file, import_file
from imelm.user.records import Record
from imelm.user.store import UserStore

_SHOWN = 500
_ENCODINGS = ("UTF-8", "GB18030", "UTF-16", "Big5")

Result = TypeVar("Result")


class WordsDialog(QDialog):
    def __init__(self, store_path: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("My words"))
        self.resize(660, 520)
        self._path = store_path
        self._lister, self._changer = Background(self), Background(self)
        self._lister.failed.connect(self._say)
        self._changer.failed.connect(self._finish)
        self.search = named(QLineEdit(placeholderText=tr("Search by word or pinyin")), tr("Search by word or pinyin"))
        timer = QTimer(self, singleShot=True, interval=150)
        timer.timeout.connect(self._list)
        self.search.textChanged.connect(lambda: timer.start())
        self.table = table(tr("My words"), tr("Word"), tr("Pinyin"), tr("Count"))
        self.table.setShowGrid(False)
        self.table.setFont(text_font(11))
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._note = label(muted=True)
        self.report = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), tr("Report"))
        self.report.hide()
        self.report.setMaximumHeight(96)
        self._encoding = named(QComboBox(), tr("Encoding to import"))
        self._encoding.setToolTip(tr("Encoding to import"))
        self._encoding.addItems(_ENCODINGS)

        self._actions = QWidget()
        row = QHBoxLayout(self._actions)
        row.setContentsMargins(0, 0, 0, 0)
        for text, action in (
            (tr("&Import…"), self._choose_import),
            (tr("&Export…"), self._choose_export),
            (tr("&Remove"), self.remove_selected),
            (tr("&Forget everything…"), self._forget_everything),
        ):
            button = QPushButton(text, autoDefault=False)
            button.clicked.connect(action)
            row.addWidget(button)
        row.insertWidget(1, self._encoding)
        close = close_button(self)
        row.addStretch()
        row.addWidget(close)
        column = QVBoxLayout(self)
        for widget in (self.search, self.table, self._note, self.report, self._actions):
            column.addWidget(widget)
        self._list()

    def import_from(self, path: Path) -> None:
        encoding = self._encoding.currentText()

        def job(store: UserStore) -> str:
            report = import_file(store, path, encoding)
            skipped = (tr("line {}: {}").format(*line) for line in report.skipped)
            return "\n".join([report.summary.translated(), *skipped])

        self._change(job)

    def remove_selected(self) -> None:
        texts = [item.text() for item in self.table.selectedItems() if item.column() == 0]
        self._change(lambda store: tr("{} removed").format(len(store.remove(texts))))

    def _choose_import(self) -> None:
        if name := QFileDialog.getOpenFileName(self, tr("Import words"))[0]:
            self.import_from(Path(name))

    def _choose_export(self) -> None:
        if name := QFileDialog.getSaveFileName(self, tr("Export words"), "imelm-words.txt")[0]:
            self._change(lambda store: tr("{} words exported").format(export_file(store, Path(name))))

    def _forget_everything(self) -> None:
        def job(store: UserStore) -> str:
            store.forget_everything()
            return tr("Everything has been forgotten.")

        question = tr("Forget every learned and imported word? This cannot be undone.")
        if ask(self, question, Button.Yes | Button.Cancel, Button.Cancel) == Button.Yes:
            self._change(job)

    def _with_store(self, job: Callable[[UserStore], Result]) -> Result:
        """On a connection of its own, so that a long job does not hold the typist's."""
        with UserStore(self._path) as store:
            return job(store)

    def _change(self, job: Callable[[UserStore], str]) -> None:
        self._actions.setEnabled(False)
        self._say(tr("Working…"))
        self._changer.run(lambda: self._with_store(job), self._finish)

    def _finish(self, message: str) -> None:
        self._actions.setEnabled(True)
        self._say(message)
        self._list()

    def _say(self, message: str) -> None:
        self.report.setPlainText(message)
        self.report.show()

    def _list(self) -> None:
        wanted = self.search.text()
        self._lister.run(lambda: self._with_store(lambda store: store.records(wanted, _SHOWN)), self._show)

    def _show(self, records: list[Record]) -> None:
        self.table.clearContents()
        self.table.setRowCount(len(records))
        for row, record in enumerate(records):
            count = tr("hidden") if record.hidden else f"{record.uses + record.imported:,}"
            for column, text in enumerate((record.text, record.syllables, count)):
                self.table.setItem(row, column, QTableWidgetItem(text))
        more = tr("The {} most used are shown; search for the others.").format(_SHOWN)
        self._note.setText(more if len(records) >= _SHOWN else "" if records else tr("No words."))
        self._note.setVisible(bool(self._note.text()))
