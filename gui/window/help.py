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


def examples(scheme: Scheme) -> list[str]:
    """Keys for a sentence, for initials, for English among Chinese, and for a slip if the scheme mends them."""

    def spelt(syllables: str) -> str:
        return "".join(scheme.codes(syllable)[0] for syllable in syllables.split())

    between = "'" if isinstance(scheme, Shuangpin) else ""  # there, two initials in a row spell a syllable
    initials = between.join(min(scheme.initials(s)) for s in ("zhong", "hua", "ren", "min", "gong", "he", "guo"))
    mixed = f"{spelt('wo yong')}python{spelt('xie dai ma')}"
    return [spelt("xian zai qu na"), initials, mixed] + ["zhognguo"] * scheme.mends_slips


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
    rows: dict[str, list[str]] = {}
    for command, keys in bindings(settings).items():
        rows.setdefault(COMMANDS[command].description.translated(), []).extend(map(key_label, keys))
    rows[tr("Split syllables, as in xi'an")] = [] if settings.choose_with_semicolon else ["'"]
    rows[tr("Go to the next part of the window")] = ["F6"]
    return [("  ".join(keys), action) for action, keys in rows.items() if keys]


class KeyReference(QDialog):
    def __init__(self, settings: Settings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keys"))
        form = QFormLayout(self, horizontalSpacing=24, labelAlignment=Qt.AlignmentFlag.AlignRight)
        form.setContentsMargins(20, 16, 20, 16)
        for keys, action in key_table(settings):
            meaning = label(action)
            meaning.setWordWrap(False)
            form.addRow(label(keys, bold=True), meaning)
        form.addRow(close_button(self))
