"""The status bar: the modes in force, each a button that switches it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStatusBar, QToolButton

from gui.labels import choice_label, tr
from imelm.settings import Settings


class ModeBar(QStatusBar):
    key_clicked = Signal(str)  # the key that switches the mode
    settings_clicked = Signal()
    private_clicked = Signal()

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.private = self._button(tr("Private mode"))
        self.private.clicked.connect(self.private_clicked)
        self.language = self._switch(tr("Switch between Chinese and English"), "Shift")
        self.punctuation = self._switch(tr("Switch Chinese punctuation"), "Ctrl+.")
        self.widths = self._switch(tr("Switch full-width letters"), "Shift+Space")
        self.spelling = self._button(tr("Settings"))
        self.spelling.clicked.connect(self.settings_clicked)

    def show_modes(self, settings: Settings, *, english: bool, private: bool) -> None:
        self.private.setVisible(private)
        self.private.setText(tr("Private: nothing is learned"))
        self.language.setText(tr("English") if english else tr("Chinese"))
        self.punctuation.setText("，。" if settings.chinese_punctuation and not english else ", .")
        self.widths.setText(tr("Full width") if settings.full_width else tr("Half width"))
        self.spelling.setText(f"{choice_label(settings.scheme)} · {choice_label(settings.script)}")

    def _switch(self, description: str, key: str) -> QToolButton:
        button = self._button(f"{description} ({key})")
        button.clicked.connect(lambda: self.key_clicked.emit(key))
        return button

    def _button(self, description: str) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setToolTip(description)
        button.setAccessibleDescription(description)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has its key
        self.addPermanentWidget(button)
        return button
