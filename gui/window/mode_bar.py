"""The status bar: the modes in force, each a button that switches it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStatusBar, QToolButton

from gui.window.labels import choice_label, key_label
from imelm.composer.keymap import bindings
from imelm.composer.session import Field
from imelm.translation import tr
from imelm.user.commands import COMMANDS


class ModeBar(QStatusBar):
    def __init__(self, field: Field) -> None:
        super().__init__(sizeGripEnabled=False)
        self._field = field
        self.private, self.language, self.punctuation, self.widths, self.spelling = (self._button() for _ in range(5))
        self.private.setText(tr("Private: nothing is learned"))
        self.private.setToolTip(tr("Private mode"))
        self.spelling.setToolTip(tr("Settings"))

    def show_modes(self) -> None:
        field, settings = self._field, self._field.session.settings
        english = field.english or field.caps_lock
        self.private.setVisible(field.session.private)
        self.language.setText(tr("Caps Lock") if field.caps_lock else tr("English") if english else tr("Chinese"))
        self.punctuation.setText("，。" if settings.chinese_punctuation and not english else ", .")
        self.widths.setText(tr("Full width") if settings.full_width else tr("Half width"))
        self.spelling.setText(f"{choice_label(settings.scheme)} · {choice_label(settings.script)}")

    def show_keys(self) -> None:
        bound = bindings(self._field.session.settings)
        for button, command in (
            (self.language, "switch_language"),
            (self.punctuation, "switch_punctuation"),
            (self.widths, "switch_width"),
        ):
            keys = (f"({key_label(key)})" for key in bound[command])
            button.setToolTip(" ".join([COMMANDS[command].description.translated(), *keys]))

    def _button(self) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has its key
        self.addPermanentWidget(button)
        return button
