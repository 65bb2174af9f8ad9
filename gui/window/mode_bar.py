"""The status bar: the modes in force, each a button that switches it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStatusBar, QToolButton

from gui.window.labels import choice_label
from imelm.translation import tr
from imelm.user.settings import Settings


class ModeBar(QStatusBar):
    switched = Signal(str)  # the name of a setting

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.private = self._button(tr("Private mode"))
        self.language = self._button(tr("Switch between Chinese and English") + " (Shift)")
        self.punctuation = self._button(tr("Switch Chinese punctuation") + " (Ctrl+.)")
        self.punctuation.clicked.connect(lambda: self.switched.emit("chinese_punctuation"))
        self.widths = self._button(tr("Switch full-width letters") + " (Shift+Space)")
        self.widths.clicked.connect(lambda: self.switched.emit("full_width"))
        self.spelling = self._button(tr("Settings"))

    def show_modes(self, settings: Settings, *, english: bool, private: bool) -> None:
        self.private.setVisible(private)
        self.private.setText(tr("Private: nothing is learned"))
        self.language.setText(tr("English") if english else tr("Chinese"))
        self.punctuation.setText("，。" if settings.chinese_punctuation and not english else ", .")
        self.widths.setText(tr("Full width") if settings.full_width else tr("Half width"))
        self.spelling.setText(f"{choice_label(settings.scheme)} · {choice_label(settings.script)}")

    def _button(self, description: str) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setToolTip(description)
        button.setAccessibleDescription(description)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has its key
        self.addPermanentWidget(button)
        return button
