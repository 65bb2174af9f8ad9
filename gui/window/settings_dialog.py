"""The settings window. Every change applies and is saved at once."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QSpinBox,
    QTableWidgetItem,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from gui.window.labels import choice_label
from gui.window.live_settings import LiveSettings
from gui.window.plain import close_button, label, named, table
from imelm.errors import SettingsError
from imelm.pinyin.spelling import FUZZY_PAIRS
from imelm.translation import tr
from imelm.user.settings import CHOICES, RANGES, Settings


class SettingsDialog(QDialog):
    def __init__(self, settings: LiveSettings, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Settings"))
        self._settings = settings
        self._showers: list[Callable[[Settings], object]] = []
        self._showing = False
        self.controls: dict[str, QWidget] = {}
        self._shortcuts_shown: object = None
        self.fault = label()
        tabs = QTabWidget()
        tabs.addTab(self._typing_page(), tr("&Typing"))
        tabs.addTab(self._appearance_page(), tr("&Appearance"))
        tabs.addTab(self._shortcuts_page(), tr("&Shortcuts"))
        buttons = close_button(self)
        column = QVBoxLayout(self)
        for widget in (tabs, self.fault, buttons):
            column.addWidget(widget)
        settings.changed.connect(self._show)
        self._show()

    def _typing_page(self) -> QWidget:
        page = QWidget()
        form = QFormLayout(page)
        form.addRow(tr("Spelling"), self._choice("scheme"))
        form.addRow(tr("Script"), self._choice("script"))
        form.addRow(tr("Candidates on a page"), self._number("page_size"))
        grid = QGridLayout()
        for index, pair in enumerate(FUZZY_PAIRS):
            box = self.controls[pair] = named(QCheckBox(pair), f"{tr('Fuzzy sounds')} {pair}")
            box.toggled.connect(partial(self._set_fuzzy, pair))
            self._showers.append(partial(lambda b, p, settings: b.setChecked(p in settings.fuzzy), box, pair))
            grid.addWidget(box, index // 3, index % 3)
        form.addRow(tr("Fuzzy sounds"), grid)
        form.addRow(self._switch("chinese_punctuation", tr("Chinese punctuation")))
        form.addRow(self._switch("full_width", tr("Full-width letters and digits")))
        form.addRow(self._switch("emoji", tr("Offer emoji")))
        form.addRow(self._switch("prediction", tr("Predict the next word in the imelm window")))
        form.addRow(self._switch("ibus_prediction", tr("Predict the next word in other applications")))
        form.addRow(self._switch("learning", tr("Learn the words that I type")))
        return page

    def _appearance_page(self) -> QWidget:
        page = QWidget()
        form = QFormLayout(page)
        form.addRow(tr("Theme"), self._choice("theme"))
        form.addRow(tr("Font size"), self._number("font_size"))
        form.addRow(self._switch("why_panel", tr("Show the “why” panel")))
        return page

    def _shortcuts_page(self) -> QWidget:
        page = QWidget()
        self.shortcuts = table(tr("Shortcuts"), tr("Keys"), tr("Text"))
        self.shortcuts.horizontalHeader().setStretchLastSection(True)
        self.shortcuts.setStyleSheet("gridline-color: gray")  # or the empty row cannot be seen
        self.shortcuts.itemChanged.connect(self._read_shortcuts)
        self._showers.append(self._show_shortcuts)
        column = QVBoxLayout(page)
        column.addWidget(
            label(
                tr("Typing the keys offers the text first. Fill in the last row to add one; empty a row to remove it."),
                muted=True,
            )
        )
        column.addWidget(self.shortcuts)
        return page

    def _choice(self, name: str) -> QComboBox:
        box = self.controls[name] = QComboBox()
        box.addItems([choice_label(choice) for choice in CHOICES[name]])
        box.currentIndexChanged.connect(lambda index: self._set(name, CHOICES[name][index]))
        self._showers.append(lambda settings: box.setCurrentIndex(CHOICES[name].index(getattr(settings, name))))
        return box

    def _number(self, name: str) -> QSpinBox:
        box = self.controls[name] = QSpinBox(minimum=RANGES[name][0], maximum=RANGES[name][-1])
        box.setKeyboardTracking(False)
        box.valueChanged.connect(partial(self._set, name))
        self._showers.append(lambda settings: box.setValue(getattr(settings, name)))
        return box

    def _switch(self, name: str, text: str) -> QCheckBox:
        box = self.controls[name] = QCheckBox(text)
        box.toggled.connect(partial(self._set, name))
        self._showers.append(lambda settings: box.setChecked(getattr(settings, name)))
        return box

    def _set_fuzzy(self, pair: str, on: bool) -> None:
        chosen = self._settings.current.fuzzy
        self._set("fuzzy", [other for other in FUZZY_PAIRS if (on if other == pair else other in chosen)])

    def _read_shortcuts(self) -> None:
        grid, shortcuts = self.shortcuts, {}
        rows = [[item.text() if (item := grid.item(r, c)) else "" for c in (0, 1)] for r in range(grid.rowCount())]
        if any(rows[-1]):
            grid.insertRow(len(rows))
        for keys, text in rows:
            if keys.strip() and text:
                if keys.strip().lower() in shortcuts:
                    self._show_fault(tr("Two shortcuts have the keys {}.").format(keys))
                    return
                shortcuts[keys.strip().lower()] = text
        self._shortcuts_shown = shortcuts  # so that a row that is half filled in stays
        self._set("shortcuts", shortcuts)

    def _show_shortcuts(self, settings: Settings) -> None:
        if settings.shortcuts != self._shortcuts_shown:
            self._shortcuts_shown = settings.shortcuts
            with QSignalBlocker(self.shortcuts):
                self.shortcuts.clearContents()
                self.shortcuts.setRowCount(len(settings.shortcuts) + 1)
                for row, entry in enumerate(settings.shortcuts.items()):
                    for column, text in enumerate(entry):
                        self.shortcuts.setItem(row, column, QTableWidgetItem(str(text)))

    def _set(self, name: str, value: object) -> None:
        if not self._showing:
            try:
                self._settings.update(**{name: value})
                self._show_fault(self._settings.fault)
            except SettingsError as error:
                self._show_fault(str(error))

    def _show(self) -> None:
        self._showing = True
        for show in self._showers:
            show(self._settings.current)
        self._showing = False
        self._show_fault(self._settings.fault)

    def _show_fault(self, fault: str) -> None:
        self.fault.setText(fault and tr("Not saved: {}").format(fault))
        self.fault.setVisible(bool(fault))
