"""Draws a text with a figure and a bar under each character."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPalette

from gui.window.theme import WARNING, text_font, tint

CELL_WIDTH, CELL_HEIGHT = 36, 54
_CENTRED = Qt.AlignmentFlag.AlignCenter


class Marked(NamedTuple):
    character: str
    figure: str
    fill: float  # of the bar, from 0 to 1
    warning: bool = False
    focused: bool = False


def strip_height(count: int, width: int) -> int:
    return CELL_HEIGHT * -(-count // max(width // CELL_WIDTH, 1))


def draw_strip(painter: QPainter, box: QRect, cells: Sequence[Marked], colours: QPalette) -> None:
    across = max(box.width() // CELL_WIDTH, 1)
    large, small = text_font(13), text_font(8)
    for index, (character, figure, fill, warning, focused) in enumerate(cells):
        x, y = box.left() + index % across * CELL_WIDTH, box.top() + index // across * CELL_HEIGHT
        if focused:
            painter.fillRect(QRect(x, y, CELL_WIDTH, CELL_HEIGHT - 2), tint(colours))
        painter.setFont(large)
        painter.setPen(colours.text().color())
        painter.drawText(QRect(x, y, CELL_WIDTH, 28), _CENTRED, character)
        bar = QRect(x + 3, y + 29, CELL_WIDTH - 6, 4)
        painter.fillRect(bar, colours.alternateBase())
        bar.setWidth(round(bar.width() * min(fill, 1)))
        painter.fillRect(bar, WARNING if warning else colours.highlight().color())
        painter.setFont(small)
        painter.setPen(colours.placeholderText().color())
        painter.drawText(QRect(x, y + 34, CELL_WIDTH, 16), _CENTRED, figure)


def percent(probability: float) -> str:
    """Never rounded to certainty, either way."""
    if probability >= 0.995:
        return ">99%"
    if probability < 0.001:
        return "<0.1%"
    return f"{probability:.1%}" if probability < 0.0995 else f"{probability:.0%}"
