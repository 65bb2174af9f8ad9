"""The window for the user's own words: list, add, edit, remove, import, export, forget everything."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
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
from imelm.composer.session import Session
from imelm.translation import Notice, tr
from imelm.user.dictionaries import add_word, export_file, import_file
from imelm.user.records import Record
from imelm.user.store import UserStore

_SHOWN = 500  # words, and lines of a report
_DICTIONARIES = "*.txt *.scel *.qcel *.yaml *.ini *.csv *.tsv"

Result = TypeVar("Result")


class WordsDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("My words"))
        self.resize(720, 560)
        self._path, self._settings_file = session.store.path, session.settings_file
        self._records: list[Record] = []
        self._editing: Record | None = None
        self._lister, self._changer = Background(self), Background(self)
        self._lister.failed.connect(self._say)
        self._changer.failed.connect(self._finish)
        self.search = named(QLineEdit(placeholderText=tr("Search by word or pinyin")), tr("Search by word or pinyin"))
        timer = QTimer(self, singleShot=True, interval=150)
        timer.timeout.connect(self._list)
        self.search.textChanged.connect(lambda: timer.start())
        self.table = table(tr("My words"), tr("Word"), tr("Pinyin"), tr("Times used"), tr("Imported count"))
        self.table.setShowGrid(False)
        self.table.setFont(text_font(11))
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.activated.connect(self.edit_selected)
        self._note = label(muted=True)
        self.report = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), tr("Report"))
        self.report.hide()
        self.report.setMaximumHeight(96)

        self._actions = QWidget()
        rows = QVBoxLayout(self._actions)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.addLayout(self._entry_row())
        rows.addLayout(row := QHBoxLayout())
        for text, action in (
            (tr("E&dit"), self.edit_selected),
            (tr("&Remove"), self.remove_selected),
            (tr("&Import…"), self._choose_import),
            (tr("&Export…"), self._choose_export),
            (tr("&Forget everything…"), self._forget_everything),
        ):
            button = QPushButton(text, autoDefault=False)
            button.clicked.connect(action)
            row.addWidget(button)
        close = close_button(self)
        row.addStretch()
        row.addWidget(close)
        column = QVBoxLayout(self)
        for widget in (self.search, self.table, self._note, self.report, self._actions):
            column.addWidget(widget)
        self._list()

    def _entry_row(self) -> QHBoxLayout:
        self.word = named(QLineEdit(placeholderText=tr("Word")), tr("Word"))
        self.pinyin = named(QLineEdit(placeholderText=tr("Pinyin, if it is not the usual one")), tr("Pinyin"))
        self.pinyin.setInputMethodHints(Qt.InputMethodHint.ImhLatinOnly)
        self.word.textChanged.connect(lambda text: None if text else self._edit(None))
        self.add = QPushButton(tr("&Add"), autoDefault=False)
        for signal in (self.add.clicked, self.word.returnPressed, self.pinyin.returnPressed):
            signal.connect(self._add)
        row = QHBoxLayout()
        for widget in (self.word, self.pinyin, self.add):
            row.addWidget(widget)
        return row

    def edit_selected(self) -> None:
        if rows := self.table.selectionModel().selectedRows():
            self._edit(self._records[rows[0].row()])
            self.word.setFocus()

    def _edit(self, record: Record | None) -> None:
        self._editing = record
        self.word.setText(record.text if record else "")
        self.pinyin.setText(record.syllables if record else "")
        self.add.setText(tr("&Save") if record else tr("&Add"))

    def _add(self) -> None:
        text, pinyin, editing = self.word.text(), self.pinyin.text(), self._editing
        if editing and text != editing.text and pinyin == editing.syllables:
            pinyin = pinyin if len(text) == len(editing.text) else ""  # it can no longer be right

        def saved(record: Record) -> None:
            self._edit(None)
            self.search.setText(record.text)  # or a word that was never used might not be among those shown
            self._finish(tr("Saved {} ({}).").format(record.text, record.syllables))

        if text.strip():
            self._change(lambda store: add_word(store, text, pinyin, editing), saved)

    def import_from(self, path: Path, encoding: str | None = None) -> None:
        def job(store: UserStore) -> str:
            report = import_file(store, path, encoding, self._settings_file)
            skipped = (Notice("line {}: {}", *line).translated() for line in report.skipped[:_SHOWN])
            return "\n".join([report.summary.translated(), *skipped])

        self._change(job, self._finish)

    def remove_selected(self) -> None:
        texts = [item.text() for item in self.table.selectedItems() if item.column() == 0]
        self._change(lambda store: tr("{} removed").format(len(store.remove(texts))), self._finish)

    def _choose_import(self) -> None:
        big5 = f"{tr('Big5 text')} (*)"  # the one encoding that cannot be told from the file
        kinds = f"{tr('Dictionaries')} ({_DICTIONARIES});;{big5};;{tr('All files')} (*)"
        name, kind = QFileDialog.getOpenFileName(self, tr("Import words"), filter=kinds)
        if name:
            self.import_from(Path(name), "big5" if kind == big5 else None)

    def _choose_export(self) -> None:
        if name := QFileDialog.getSaveFileName(self, tr("Export words"), "imelm-words.txt")[0]:
            self._change(lambda store: tr("{} words exported").format(export_file(store, Path(name))), self._finish)

    def _forget_everything(self) -> None:
        def job(store: UserStore) -> str:
            store.forget_everything()
            return tr("Everything has been forgotten.")

        question = tr("Forget every learned and imported word? This cannot be undone.")
        if ask(self, question, Button.Yes | Button.Cancel, Button.Cancel) == Button.Yes:
            self._change(job, self._finish)

    def _with_store(self, job: Callable[[UserStore], Result]) -> Result:
        """On a connection of its own, so that a long job does not hold the typist's."""
        with UserStore(self._path) as store:
            return job(store)

    def _change(self, job: Callable[[UserStore], Result], done: Callable[[Result], None]) -> None:
        self._actions.setEnabled(False)
        self._say(tr("Working…"))
        self._changer.run(lambda: self._with_store(job), done)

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
        self._records = records
        self.table.clearContents()
        self.table.setRowCount(len(records))
        for row, record in enumerate(records):
            uses, imported = tr("hidden") if record.hidden else f"{record.uses:,}", f"{record.imported:,}"
            for column, text in enumerate((record.text, record.syllables, uses, imported * (record.imported > 0))):
                self.table.setItem(row, column, QTableWidgetItem(text))
        more = tr("The {} most used are shown; search for the others.").format(_SHOWN)
        self._note.setText(more if len(records) >= _SHOWN else "" if records else tr("No words."))
        self._note.setVisible(bool(self._note.text()))
