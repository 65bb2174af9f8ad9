"""Draws a text with a figure and a bar under each character."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPalette

from gui.window.theme import text_font

CELL_WIDTH, CELL_HEIGHT = 36, 54
_CENTRED = Qt.AlignmentFlag.AlignCenter


class Marked(NamedTuple):
    character: str
    figure: str
    fill: float  # of the bar, from 0 to 1


def strip_height(count: int, width: int) -> int:
    return CELL_HEIGHT * -(-count // max(width // CELL_WIDTH, 1))


def draw_strip(painter: QPainter, box: QRect, cells: Sequence[Marked], colours: QPalette) -> None:
    across = max(box.width() // CELL_WIDTH, 1)
    large, small = text_font(13), text_font(8)
    for index, (character, figure, fill) in enumerate(cells):
        x, y = box.left() + index % across * CELL_WIDTH, box.top() + index // across * CELL_HEIGHT
        painter.setFont(large)
        painter.setPen(colours.text().color())
        painter.drawText(QRect(x, y, CELL_WIDTH, 28), _CENTRED, character)
        draw_bar(painter, QRect(x + 3, y + 29, CELL_WIDTH - 6, 4), fill, colours)
        painter.setFont(small)
        painter.setPen(colours.placeholderText().color())
        painter.drawText(QRect(x, y + 34, CELL_WIDTH, 16), _CENTRED, figure)


def draw_bar(painter: QPainter, box: QRect, fill: float, colours: QPalette) -> None:
    painter.fillRect(box, colours.alternateBase())
    painter.fillRect(box.adjusted(0, 0, -round(box.width() * (1 - min(fill, 1))), 0), colours.highlight())


def percent(probability: float) -> str:
    if probability < 0.001:
        return "<0.1%"
    return f"{probability:.1%}" if probability < 0.0995 else f"{probability:.0%}"
