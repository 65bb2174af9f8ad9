"""The settings window. Every change applies and is saved at once."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QSpinBox,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from gui.window.labels import choice_label
from gui.window.pair_table import PairTable
from gui.window.plain import close_button, label, named
from gui.window.settings_watcher import on_settings_change
from imelm.composer.session import Session
from imelm.errors import SettingsError
from imelm.pinyin.spelling import FUZZY_PAIRS
from imelm.translation import Notice, tr
from imelm.user.settings import CHOICES, RANGES, Settings


class SettingsDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Settings"))
        self._session = session
        self._showers: list[Callable[[Settings], object]] = []
        self._showing = False
        self.controls: dict[str, QWidget] = {}
        self.fault = label()
        tabs = QTabWidget()
        tabs.addTab(self._typing_page(), tr("&Typing"))
        tabs.addTab(self._keys_page(), tr("&Keys"))
        tabs.addTab(self._shortcuts_page(), tr("&Shortcuts"))
        tabs.addTab(self._appearance_page(), tr("&Appearance"))
        buttons = close_button(self)
        column = QVBoxLayout(self)
        for widget in (tabs, self.fault, buttons):
            column.addWidget(widget)
        on_settings_change(session, self, self._show)
        self.resize(580, 0)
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
        form.addRow(tr("Candidates in IBus"), self._choice("candidate_layout"))
        form.addRow(self._switch("why_panel", tr("Show the “why” panel")))
        return page

    def _keys_page(self) -> QWidget:
        page = QWidget()
        form = QFormLayout(page)
        form.addRow(tr("Switch language with"), self._choice("language_key"))
        form.addRow(self._switch("page_with_comma", tr("Turn the page with , and .")))
        form.addRow(self._switch("choose_with_semicolon", tr("Choose the second and third candidates with ; and '")))
        form.addRow(label(tr("Your own punctuation, such as / for 、"), muted=True))
        form.addRow(self._table("punctuation", PairTable(tr("Punctuation"), tr("Key"), tr("Mark"), several=False)))
        rebinding = tr("Any command can be given other keys in {}").format(self._session.settings_file)
        form.addRow(label(rebinding, muted=True))
        return page

    def _shortcuts_page(self) -> QWidget:
        page = QWidget()
        column = QVBoxLayout(page)
        help_text = tr("Typing the keys offers the text first. For several texts, repeat the keys in another row.")
        column.addWidget(label(help_text, muted=True))
        column.addWidget(self._table("shortcuts", PairTable(tr("Shortcuts"), tr("Keys"), tr("Text"), several=True)))
        return page

    def _table(self, name: str, table: PairTable) -> PairTable:
        self.controls[name] = table
        table.edited.connect(partial(self._set, name))
        table.refused.connect(self._show_fault)
        self._showers.append(lambda settings: table.show_pairs(getattr(settings, name)))
        return table

    def _choice(self, name: str) -> QComboBox:
        box = self.controls[name] = QComboBox()
        box.currentIndexChanged.connect(lambda: self._set(name, box.currentData()))

        def show(settings: Settings) -> None:
            # One's own shuangpin can be chosen once the settings file describes it.
            choices = [choice for choice in CHOICES[name] if choice != "own" or settings.layout]
            if box.count() != len(choices):
                box.clear()
                for choice in choices:
                    box.addItem(choice_label(choice), choice)
            box.setCurrentIndex(choices.index(getattr(settings, name)))

        self._showers.append(show)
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
        chosen = self._session.settings.fuzzy
        self._set("fuzzy", [other for other in FUZZY_PAIRS if (on if other == pair else other in chosen)])

    def _set(self, name: str, value: object) -> None:
        if not self._showing:
            try:
                self._session.change(**{name: value})
                self._show_fault(self._session.fault.translated())
            except SettingsError as error:
                self._show_fault(Notice.of_error(error).translated())

    def _show(self) -> None:
        self._showing = True
        for show in self._showers:
            show(self._session.settings)
        self._showing = False
        self._show_fault(self._session.fault.translated())

    def _show_fault(self, fault: str) -> None:
        self.fault.setText(fault and tr("Not saved: {}").format(fault))
        self.fault.setVisible(bool(fault))
