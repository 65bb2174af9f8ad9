"""The main window: it lays out the parts, and joins them to the settings and the engine."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QCloseEvent, QFontDatabase, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSplitter, QTabWidget, QVBoxLayout, QWidget

import imelm
from gui.window.background import Background
from gui.window.compare import CompareTab
from gui.window.document import Document
from gui.window.editor import Editor
from gui.window.help import KeyReference, Welcome
from gui.window.live_settings import LiveSettings
from gui.window.mode_bar import ModeBar
from gui.window.plain import label
from gui.window.theme import apply_theme, text_font
from gui.window.why_panel import WhyPanel
from imelm.composer.view import View
from imelm.translation import tr
from imelm.user.store import UserStore

if TYPE_CHECKING:
    from imelm import Composer

_Standard = QKeySequence.StandardKey
_NOTICE_TIME = 10_000  # milliseconds


class MainWindow(QMainWindow):
    def __init__(
        self, settings: LiveSettings, store: UserStore, model: Path | None = None, *, private: bool = False
    ) -> None:
        super().__init__()
        self._settings, self._store, self._model = settings, store, model
        self._faults: list[str] = []
        self.editor, self.why, self.compare = Editor(self), WhyPanel(model, store), CompareTab(self, model)
        self._editors = self.editor, self.compare.editor
        self.editor.setAccessibleName(tr("Text"))
        self.document = Document(self, self.editor)
        self.modes, self.welcome, self.banner = ModeBar(), Welcome(), label()
        self._lay_out()
        self._add_menus(private)

        for editor in self._editors:
            editor.viewed.connect(self._on_view)
        self.modes.language.clicked.connect(lambda: self._current.send_key("Shift"))
        self.modes.switched.connect(lambda name: settings.update(**{name: not getattr(settings.current, name)}))
        self.modes.spelling.clicked.connect(self._open_settings)
        self.modes.private.clicked.connect(self.private.toggle)
        self.welcome.tried.connect(self._try)
        self.welcome.keys_wanted.connect(lambda: KeyReference(self).exec())
        self.welcome.dismissed.connect(lambda: settings.update(welcome=False))
        self.tabs.currentChanged.connect(self._on_tab)
        settings.changed.connect(self._apply_settings)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_settings)
        self._apply_settings()
        self.editor.setFocus()

        self._loader = Background(self)
        self._loader.failed.connect(self._on_load_failure)
        QTimer.singleShot(0, self, self._load)  # once the window is up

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

    def _add_menus(self, private: bool) -> None:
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
        self.private = _action(menu, tr("&Private mode"), "Ctrl+Shift+P", lambda: None)
        self.private.setCheckable(True)
        self.private.setChecked(private)
        self.private.toggled.connect(self._apply_settings)
        _action(menu, tr("My &words…"), "Ctrl+D", self._open_words)
        _action(menu, tr("&Settings…"), "Ctrl+,", self._open_settings)

        menu = self.menuBar().addMenu(tr("&View"))
        self._show_why = _action(
            menu, tr("“&Why” panel"), "F9", lambda: self._settings.update(why_panel=self.why.isHidden())
        )
        self._show_why.setCheckable(True)
        _action(menu, tr("&Next part"), "F6", lambda: QWidget.focusNextPrevChild(self, True))

        menu = self.menuBar().addMenu(tr("&Help"))
        _action(menu, tr("&Keys"), "F1", self.welcome.keys_wanted.emit)
        _action(menu, tr("&Examples"), "", lambda: self._settings.update(welcome=True))

    @property
    def _current(self) -> Editor:
        return self._editors[self.tabs.currentIndex()]

    def _load(self) -> None:
        if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
            self._add_fault(
                tr("No Chinese font was found. Install one (on Debian or Ubuntu: sudo apt install fonts-noto-cjk).")
            )
        self.modes.showMessage(tr("Loading the model…"))
        settings = self._settings.current
        self._loader.run(
            lambda: [imelm.Composer(model=self._model, user=self._store, settings=settings) for _ in self._editors],
            self._on_loaded,
        )

    def _on_loaded(self, composers: "list[Composer]") -> None:
        self.modes.clearMessage()
        for editor, composer in zip(self._editors, composers, strict=True):
            self._configure(composer)
            editor.attach(composer)

    def _on_load_failure(self, message: str) -> None:
        self.modes.clearMessage()
        self._add_fault(message)
        for editor in self._editors:
            editor.attach(None)

    def _add_fault(self, message: str) -> None:
        self._faults.append(message)
        self._apply_settings()

    def _configure(self, composer: "Composer") -> None:
        composer.private = self.private.isChecked()
        if composer.settings != self._settings.current:
            composer.settings = self._settings.current

    def _apply_settings(self) -> None:
        settings, fault = self._settings.current, self._settings.fault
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
            if editor.composer:
                self._configure(editor.composer)
        for editor in self._editors:
            editor.refresh()
        self._show_modes()

    def _show_modes(self) -> None:
        composer = self._current.composer
        english = bool(composer and composer.english)
        self.modes.show_modes(self._settings.current, english=english, private=self.private.isChecked())

    def _on_view(self, view: View) -> None:
        if view.notice:
            self.modes.showMessage(view.notice.translated(), _NOTICE_TIME)
        if composer := self._current.composer:
            if view.changed_settings:
                self._settings.update(**view.changed_settings)
            self.why.follow(composer.search, composer.settings)
        self._show_modes()

    def _on_tab(self) -> None:
        self._current.setFocus()
        self._show_modes()

    def _try(self, keys: str) -> None:
        self.tabs.setCurrentIndex(0)
        self.editor.setFocus()
        if self.editor.composer:
            self.editor.composer.english = False
        for key in ("Escape", *keys):
            self.editor.send_key(key)

    def _edit(self, edit: Callable[[Editor], object]) -> None:
        self._current.flush()
        edit(self._current)

    def _copy_all(self, editor: Editor) -> None:
        QApplication.clipboard().setText(editor.text())
        self.modes.showMessage(tr("Copied."), _NOTICE_TIME)

    def _open_settings(self) -> None:
        from gui.window.settings_dialog import SettingsDialog  # the window opens sooner without it

        SettingsDialog(self._settings, self).exec()

    def _open_words(self) -> None:
        from gui.window.words_dialog import WordsDialog  # it needs the engine, which the window opens without

        WordsDialog(self._store.path, self).exec()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.document.may_discard())


def _action(menu: QMenu, text: str, keys: str | _Standard, act: Callable[[], object]) -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: act())
    return action
