"""The main window: it lays out the parts, and joins them to the settings and the engine."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QCloseEvent, QFontDatabase, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QMenu, QSplitter, QTabWidget, QVBoxLayout, QWidget

from gui.window.compare import CompareTab
from gui.window.document import Document
from gui.window.editor import Editor
from gui.window.help import KeyReference, Welcome
from gui.window.input_method import InputMethod
from gui.window.mode_bar import ModeBar
from gui.window.plain import label
from gui.window.settings_watcher import on_settings_change
from gui.window.theme import apply_theme, text_font
from gui.window.why_panel import WhyPanel
from imelm.composer.session import Session
from imelm.composer.view import View
from imelm.translation import tr

_Standard = QKeySequence.StandardKey
_NOTICE_TIME = 10_000  # milliseconds


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.input_method = session, InputMethod(session, self)
        self._faults: list[str] = []
        self.editor, self.why, self.compare = Editor(), WhyPanel(session), CompareTab(session.model)
        self._editors = self.editor, self.compare.editor
        self.editor.setAccessibleName(tr("Text"))
        self.document = Document(self, self.editor, self.input_method.flush)
        self.modes, self.welcome, self.banner = ModeBar(self.input_method.field), Welcome(), label()
        self._lay_out()
        self._add_menus()
        self._connect()
        self._apply_settings()
        self.editor.setFocus()
        QTimer.singleShot(0, self, self._load)  # once the window is up

    def _connect(self) -> None:
        session, input_method = self._session, self.input_method
        for editor in self._editors:
            input_method.serve(editor)
        input_method.viewed.connect(self._on_view)
        input_method.ready.connect(self.modes.clearMessage)
        input_method.failed.connect(self.modes.clearMessage)
        input_method.failed.connect(self._add_fault)
        self.modes.language.clicked.connect(lambda: input_method.run("switch_language"))
        self.modes.punctuation.clicked.connect(lambda: self._toggle("chinese_punctuation"))
        self.modes.widths.clicked.connect(lambda: self._toggle("full_width"))
        self.modes.spelling.clicked.connect(self._open_settings)
        self.modes.private.clicked.connect(self.private.trigger)
        self.welcome.tried.connect(self._try)
        self.welcome.keys_wanted.connect(lambda: _run(KeyReference(session.settings, self)))
        self.welcome.dismissed.connect(lambda: session.change(welcome=False))
        self.tabs.currentChanged.connect(lambda: self._current.setFocus())
        on_settings_change(session, self, self._apply_settings)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_settings)

    def _lay_out(self) -> None:
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.editor)
        splitter.addWidget(self.why)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([680, 320])
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(splitter, tr("&Write"))
        self.tabs.addTab(self.compare, tr("&Compare"))
        self.banner.setStyleSheet("background: #ffe9a8; color: #3d2f00; padding: 10px 16px")
        self.setCentralWidget(content := QWidget())
        column = QVBoxLayout(content)
        column.setSpacing(0)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.banner)
        column.addWidget(self.welcome)
        column.addWidget(self.tabs, stretch=1)
        self.setStatusBar(self.modes)
        self.resize(1000, 640)

    def _add_menus(self) -> None:
        menu = self.menuBar().addMenu(tr("&File"))
        _action(menu, tr("&New"), _Standard.New, self.document.new)
        _action(menu, tr("&Open…"), _Standard.Open, self.document.choose_and_open)
        _action(menu, tr("&Save"), _Standard.Save, self.document.save)
        _action(menu, tr("Save &as…"), "Ctrl+Shift+S", self.document.choose_and_save)
        menu.addSeparator()
        _action(menu, tr("&Quit"), "Ctrl+Q", self.close)

        menu = self.menuBar().addMenu(tr("&Edit"))
        for text, keys, edit in (
            (tr("&Undo"), _Standard.Undo, Editor.undo),
            (tr("&Redo"), _Standard.Redo, Editor.redo),
            (tr("Cu&t"), _Standard.Cut, Editor.cut),
            (tr("&Copy"), _Standard.Copy, Editor.copy),
            (tr("&Paste"), _Standard.Paste, Editor.paste),
            (tr("Copy &all"), "Ctrl+Shift+C", self._copy_all),
        ):
            _action(menu, text, keys, partial(self._edit, edit))

        menu = self.menuBar().addMenu(tr("&Input"))
        self.private = _action(menu, tr("&Private mode"), "Ctrl+Shift+P", self._toggle_private)
        self.private.setCheckable(True)
        self.private.setChecked(self._session.private)
        _action(menu, tr("My &words…"), "Ctrl+D", self._open_words)
        _action(menu, tr("&Settings…"), "Ctrl+,", self._open_settings)

        menu = self.menuBar().addMenu(tr("&View"))
        self._show_why = _action(menu, tr("“&Why” panel"), "F9", lambda: self._toggle("why_panel"))
        self._show_why.setCheckable(True)
        _action(menu, tr("&Next part"), "F6", lambda: QWidget.focusNextPrevChild(self, True))

        menu = self.menuBar().addMenu(tr("&Help"))
        _action(menu, tr("&Keys"), "F1", self.welcome.keys_wanted.emit)
        _action(menu, tr("&Examples"), "", lambda: self._session.change(welcome=True))

    @property
    def _current(self) -> Editor:
        return self._editors[self.tabs.currentIndex()]

    def _load(self) -> None:
        if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
            self._add_fault(
                tr("No Chinese font was found. Install one (on Debian or Ubuntu: sudo apt install fonts-noto-cjk).")
            )
        self.modes.showMessage(tr("Loading the model…"))
        self.input_method.load()

    def _add_fault(self, message: str) -> None:
        self._faults.append(message)
        self._apply_settings()

    def _toggle(self, setting: str) -> None:
        self._session.change(**{setting: not getattr(self._session.settings, setting)})

    def _toggle_private(self) -> None:
        self._session.private = self.private.isChecked()
        self.modes.show_modes()

    def _apply_settings(self) -> None:
        settings, fault = self._session.settings, self._session.fault.translated()
        apply_theme(settings.theme)
        faults = [*self._faults, tr("Settings are not being saved: {}").format(fault)] if fault else self._faults
        self.banner.setText("\n".join(faults))
        self.banner.setVisible(bool(faults))
        self.welcome.spell_in(settings.spelling)
        self.welcome.setVisible(settings.welcome)
        self.why.setVisible(settings.why_panel)
        self._show_why.setChecked(settings.why_panel)
        for editor in self._editors:
            editor.setFont(text_font(settings.font_size))
        self.input_method.refresh()
        self.modes.show_keys()
        self.modes.show_modes()

    def _on_view(self, view: View) -> None:
        if view.notice and view.notice != self._session.fault:  # that one is in the banner
            self.modes.showMessage(view.notice.translated(), _NOTICE_TIME)
        self.why.follow(view, self.input_method.field.search)
        self.modes.show_modes()

    def _try(self, keys: str) -> None:
        self.tabs.setCurrentIndex(0)
        self.editor.setFocus()
        self.input_method.type_example(self.editor, keys)

    def _edit(self, edit: Callable[[Editor], object]) -> None:
        self.input_method.flush()
        edit(self._current)

    def _copy_all(self, editor: Editor) -> None:
        QApplication.clipboard().setText(editor.text())
        self.modes.showMessage(tr("Copied."), _NOTICE_TIME)

    def _open_settings(self) -> None:
        from gui.window.settings_dialog import SettingsDialog  # the window opens sooner without it

        _run(SettingsDialog(self._session, self))

    def _open_words(self) -> None:
        from gui.window.words_dialog import WordsDialog  # it needs the engine, which the window opens without

        _run(WordsDialog(self._session, self))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.document.may_discard())


def _run(dialog: QDialog) -> None:
    dialog.exec()
    dialog.deleteLater()


def _action(menu: QMenu, text: str, keys: str | _Standard, act: Callable[[], object]) -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action
