"""Light and dark palettes, and the font for Chinese text."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

_Role = QPalette.ColorRole
_COLOURS = {  # light, dark
    (_Role.Window,): ("#f3f4f6", "#202226"),
    (_Role.Base, _Role.ToolTipBase): ("#ffffff", "#17181b"),
    (_Role.Button,): ("#fbfbfc", "#2f3238"),
    (_Role.AlternateBase,): ("#e4e7ec", "#30333a"),
    (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText): ("#1b1e24", "#e7e9ed"),
    (_Role.PlaceholderText,): ("#656c79", "#9aa1ad"),
    (_Role.Mid,): ("#c3c8d1", "#4a4f59"),
    (_Role.Highlight, _Role.Accent, _Role.Link): ("#2160d6", "#7aa7ff"),
    (_Role.HighlightedText,): ("#ffffff", "#10141c"),
}
WARNING = QColor("#e08a00")  # on either background
# Without these, Qt may pick a font with Japanese forms of the characters.
_CHINESE_FONTS = ("Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei UI", "WenQuanYi Micro Hei")


def apply_theme(theme: str) -> None:
    dark = theme == "dark" or (theme == "system" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    palette = QPalette(QColor(_COLOURS[(_Role.Button,)][dark]), QColor(_COLOURS[(_Role.Window,)][dark]))
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, palette.color(_Role.PlaceholderText))
    QApplication.setPalette(palette)


def tint(colours: QPalette) -> QColor:
    """The background of the words being mended."""
    colour = colours.highlight().color()
    colour.setAlphaF(0.2)
    return colour


def text_font(points: float) -> QFont:
    font = QFont(list(_CHINESE_FONTS))
    font.setPointSizeF(points)
    return font
