"""The examples offered on first launch, and the key reference."""

from itertools import zip_longest

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from gui.window.labels import key_label
from gui.window.plain import close_button, label
from imelm.composer.keymap import bindings
from imelm.pinyin.schemes import FullPinyin, Scheme, Shuangpin
from imelm.translation import tr
from imelm.user.commands import COMMANDS
from imelm.user.settings import Settings


def _spelt(scheme: Scheme, syllables: str) -> str:
    return "".join(scheme.codes(syllable)[0] for syllable in syllables.split())


def examples(scheme: Scheme) -> list[str]:
    """Keys for a sentence, for initials, for English among Chinese, and for a slip if the scheme mends them."""
    between = "'" if isinstance(scheme, Shuangpin) else ""  # there, two initials in a row spell a syllable
    initials = between.join(min(scheme.initials(s)) for s in ("zhong", "hua", "ren", "min", "gong", "he", "guo"))
    mixed = f"{_spelt(scheme, 'wo yong')}python{_spelt(scheme, 'xie dai ma')}"
    return [_spelt(scheme, "xian zai qu na"), initials, mixed] + ["zhognguo"] * scheme.mends_slips


class Welcome(QWidget):
    tried = Signal(str)
    keys_wanted = Signal()
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        row = QHBoxLayout()
        self._examples = [QPushButton() for _ in examples(FullPinyin())]
        self._keys: list[str] = []
        for index, button in enumerate(self._examples):
            button.clicked.connect(lambda _=False, index=index: self.tried.emit(self._keys[index]))
            row.addWidget(button)
        row.addStretch()
        for text, signal in ((tr("All &keys"), self.keys_wanted), (tr("&Got it"), self.dismissed)):
            button = QPushButton(text)
            button.clicked.connect(signal)
            row.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 12, 16, 12)
        text = tr("Type pinyin, then Space or a digit to choose. Tab mends a wrong word; Enter keeps the letters. Try:")
        column.addWidget(label(text))
        column.addLayout(row)

    def spell_in(self, scheme: Scheme) -> None:
        self._keys = examples(scheme)
        for button, keys in zip_longest(self._examples, self._keys):
            button.setText(keys or "")
            button.setVisible(bool(keys))


def key_table(settings: Settings) -> list[tuple[str, str]]:
    """Keys and what they do. Commands that are described alike share a row."""
    rows: dict[str, list[tuple[str, ...]]] = {}
    for command, keys in bindings(settings).items():
        rows.setdefault(COMMANDS[command].description.translated(), []).append(keys)
    rows[tr("Split syllables, as in xi'an")] = [] if settings.choose_with_semicolon else [("'",)]
    rows[tr("Go to the next part of the window")] = [("F6",)]
    return [(listed, action) for action, commands in rows.items() if (listed := _listed(commands))]


def _listed(commands: list[tuple[str, ...]]) -> str:
    """The first key of each command, then the second of each."""
    ranks = ("  ".join(map(key_label, filter(None, keys))) for keys in zip_longest(*commands))
    return "     ".join(ranks).replace("  ".join("123456789"), "1–9")


def typing_table(scheme: Scheme) -> list[tuple[str, str]]:
    """What else can be typed without switching to English."""
    v, u = "VU" if isinstance(scheme, Shuangpin) else "vu"
    return [
        (_spelt(scheme, "zhe ge") + "API", tr("Capitals stay as they are")),
        ("main.py", tr("So do addresses and file names")),
        (_spelt(scheme, "she shi du"), tr("A symbol or emoji by its name")),
        (v, tr("Symbols by group")),
        (f"{v}1280.5", tr("Numerals, and capitals for an invoice")),
        (f"{v}12*3.5", tr("A sum")),
        (u + _spelt(scheme, "niu niu niu"), tr("A character by its parts")),
        (f"{u}hspnz", tr("Or by its strokes")),
        ("rq  sj  xq", tr("The date, time and weekday")),
    ]


class KeyReference(QDialog):
    def __init__(self, settings: Settings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keys"))
        columns = QHBoxLayout()
        columns.setSpacing(40)
        for table in (key_table(settings), typing_table(settings.spelling)):
            columns.addLayout(form := QFormLayout(horizontalSpacing=20, labelAlignment=Qt.AlignmentFlag.AlignRight))
            form.setVerticalSpacing(6)
            for keys, action in table:
                meaning = label(action)
                meaning.setWordWrap(False)
                form.addRow(label(keys, bold=True), meaning)
        page = QVBoxLayout(self)
        page.setContentsMargins(20, 16, 20, 16)
        page.addLayout(columns)
        page.addWidget(close_button(self))
