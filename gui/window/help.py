"""The examples offered on first launch, and the key reference."""

from itertools import zip_longest

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from gui.window.plain import close_button, label
from imelm.pinyin.schemes import FullPinyin, Scheme, Shuangpin
from imelm.translation import tr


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
        text = tr(
            "Type pinyin, then Space or a digit to choose. Enter keeps the letters; Shift switches to English. Try:"
        )
        column.addWidget(label(text))
        column.addLayout(row)

    def spell_in(self, scheme: Scheme) -> None:
        self._keys = examples(scheme)
        for button, keys in zip_longest(self._examples, self._keys):
            button.setText(keys or "")
            button.setVisible(bool(keys))


class KeyReference(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keys"))
        form = QFormLayout(self, horizontalSpacing=24, labelAlignment=Qt.AlignmentFlag.AlignRight)
        form.setContentsMargins(20, 16, 20, 16)
        for keys, action in (
            ("Space,  1–9", tr("Choose the highlighted or numbered candidate")),
            ("Enter", tr("Keep the letters as typed")),
            ("Esc", tr("Drop the letters")),
            ("-  =,  PgUp  PgDn", tr("Turn the page")),
            ("↑  ↓", tr("Move the highlight")),
            ("←  →,  Home  End", tr("Move among the letters")),
            ("Tab", tr("Move by syllable, or take the predicted word")),
            ("'", tr("Split syllables, as in xi'an")),
            ("[  ]", tr("Take the candidate's first or last character")),
            ("Backspace", tr("Delete a letter, or undo a choice")),
            ("Ctrl+Backspace", tr("Delete a syllable")),
            ("Ctrl+Delete", tr("Forget or hide the candidate")),
            ("Shift", tr("Switch between Chinese and English")),
            ("Shift+Space", tr("Switch full-width letters")),
            ("Ctrl+.", tr("Switch Chinese punctuation")),
            ("F6", tr("Go to the next part of the window")),
        ):
            meaning = label(action)
            meaning.setWordWrap(False)
            form.addRow(label(keys, bold=True), meaning)
        buttons = close_button(self)
        form.addRow(buttons)
