"""The three drawings of the "why" panel."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from gui.window.character_strip import Marked, draw_strip, percent, strip_height
from gui.window.theme import text_font
from imelm.composer.marks import Span
from imelm.tuning import Mending

if TYPE_CHECKING:
    from gui.window.explainer import Split

_Align = Qt.AlignmentFlag
_ROW = 48


class LatticeDrawing(QWidget):
    """The keys in a row, with an arc over each syllable. The winning path is above, and its rivals below."""

    _LEAST_STEP = 11  # pixels for a key; of a longer composition, the last keys show

    def __init__(self) -> None:
        super().__init__()
        self._found: Sequence[Split] = ()
        self.setFixedHeight(120)

    def show_splits(self, found: "Sequence[Split]") -> None:
        self._found = found
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._found:
            return
        painter, colours, keys = QPainter(self), self.palette(), "".join(self._found[0].pieces)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        step = min(max((self.width() - 8) / len(keys), self._LEAST_STEP), 34)
        left, middle = min(4, self.width() - 4 - step * len(keys)), self.height() / 2
        painter.setFont(text_font(11))
        for index, key in enumerate(keys):
            painter.drawText(QRectF(left + index * step, middle - 13, step, 24), _Align.AlignCenter, key)
        labelled: set[int] = set()
        drawn: set[tuple[int, int]] = set()
        for place, split in enumerate(self._found):
            spans = pairwise(accumulate(map(len, split.pieces), initial=0))
            side, colour = (1, colours.placeholderText()) if place else (-1, colours.highlight())
            for span, text in zip(spans, split.texts, strict=False):
                if span not in drawn:
                    drawn.add(span)
                    start, end = left + span[0] * step + 1, left + span[1] * step - 1
                    foot, rise = middle + side * 13, side * min(8 + 4 * (span[1] - span[0]), 28)
                    arc = QPainterPath(QPointF(start, foot))
                    arc.cubicTo(start, foot + rise * 1.33, end, foot + rise * 1.33, end, foot)
                    painter.strokePath(arc, QPen(colour, 1 if place else 2))
                    painter.setPen(colour.color())
                    beneath = set(range(*span)) if place else set()
                    if not beneath & labelled:  # or they would write over each other
                        labelled |= beneath
                        box = QRectF((start + end) / 2 - 60, foot + rise + side * 11 - 11, 120, 22)
                        painter.drawText(box, _Align.AlignCenter, text)


class SplitList(QWidget):
    """The best sentence for each split, with how many nats it is behind the first."""

    def __init__(self) -> None:
        super().__init__()
        self.found: Sequence[Split] = ()

    def show_splits(self, found: "Sequence[Split]") -> None:
        self.found = found
        self.setFixedHeight(_ROW * len(found))
        lines = (f"{' '.join(each.pieces)}: {''.join(each.texts)}" for each in found)
        self.setAccessibleDescription("; ".join(lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, colours, width = QPainter(self), self.palette(), self.width()
        for row, each in enumerate(self.found):
            top = row * _ROW
            lines = (
                ("".join(each.texts), 13, colours.text(), QRect(0, top, width - 56, 26)),
                ("'".join(each.pieces), 9, colours.placeholderText(), QRect(0, top + 24, width, 18)),
            )
            for text, points, colour, box in lines:
                painter.setFont(text_font(points))
                painter.setPen(colour.color())
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideLeft, box.width())
                painter.drawText(box, _Align.AlignVCenter, shown)
            if row:
                right = _Align.AlignRight | _Align.AlignVCenter
                painter.drawText(QRect(0, top, width, 26), right, f"−{each.behind:.1f}")


class ConfidenceStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.cells: list[Marked] = []

    def show_text(self, text: str, confidence: Sequence[float], focus: Span | None = None) -> None:
        focused = range(*focus or (0, 0))
        self.cells = [
            Marked(character, percent(sure), sure, warning=sure < Mending.doubtful, focused=index in focused)
            for index, (character, sure) in enumerate(zip(text, confidence, strict=False))
        ]
        self.setAccessibleDescription(" ".join(f"{cell.character} {cell.figure}" for cell in self.cells))
        self._fit()
        self.update()

    def _fit(self) -> None:
        self.setFixedHeight(strip_height(len(self.cells), self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        draw_strip(QPainter(self), self.rect(), self.cells, self.palette())
