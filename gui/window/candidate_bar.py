"""The page of candidates, or the predicted word, floating by the cursor."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QFont,
    QFontMetrics,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from imelm.composer.view import View
from imelm.translation import tr

_MARGIN, _PADDING, _GAP, _RADIUS = 4, 8, 4, 6
_ROOMY = 500  # pixels


class _Cell(NamedTuple):
    box: QRect
    label: str
    text: str
    hint: str
    key: str  # that a click stands for
    lit: bool = False


class CandidateBar(QWidget):
    """A child of the window and never focused, so that no window manager comes between it and the keys."""

    clicked = Signal(str)  # the key that would do the same

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("Candidates"))
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.cells: list[_Cell] = []
        self.hide()

    def show_view(self, view: View, cursor: QRect, width: int) -> None:
        """`cursor` is in the coordinates of the window, and `width` is that of the editor."""
        window = self.window()
        screen = window.screen().availableGeometry()
        room = window.rect() & QRect(window.mapFromGlobal(screen.topLeft()), screen.size())
        arrows = 2 * (2 * _PADDING + self.fontMetrics().horizontalAdvance("›"))  # they never wrap
        # Where the editor is wide enough, the candidates keep clear of whatever is beside it.
        width = min(max(width, _ROOMY), room.width() - arrows - 2 * _MARGIN)
        size = self._lay_out(self._contents(view), max(width, 200))
        self.setVisible(bool(self.cells))
        if not self.cells:
            return
        below, above = cursor.bottom() + _GAP, cursor.top() - _GAP - size.height()
        top = below if below + size.height() <= room.bottom() else max(above, room.top())
        left = max(min(cursor.left() - _PADDING, min(room.right(), room.left() + width) - size.width()), room.left())
        self.setGeometry(QRect(QPoint(left, top), size))
        self.raise_()
        self.update()
        self.setAccessibleDescription(" ".join(f"{cell.label} {cell.text}" for cell in self.cells if cell.text))
        if QAccessible.isActive():
            lit = next((cell for cell in self.cells if cell.lit), self.cells[0])
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, lit.text))

    @staticmethod
    def _contents(view: View) -> list[_Cell]:
        if view.prediction:
            return [_Cell(QRect(), "Tab", view.prediction, "", "Tab")]
        cells = []
        for place, candidate in enumerate(view.candidates):
            number, lit = str(place + 1), place == view.highlight
            hint = "'".join(candidate.syllables) if candidate.corrected and lit else ""
            cells.append(_Cell(QRect(), number, " ".join(candidate.text.splitlines()), hint, number, lit))
        if view.page or view.more_pages:
            cells.append(_Cell(QRect(), "‹", "", "", "PageUp" if view.page else ""))
            cells.append(_Cell(QRect(), "›", "", "", "PageDown" if view.more_pages else ""))
        return cells

    def _small_font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(max(font.pointSizeF() * 0.7, 8))
        return font

    def _lay_out(self, cells: list[_Cell], width: int) -> QSize:
        """In a row that wraps. Of a text too long for one row the end shows, since that is what changes."""
        large, small, left = self.fontMetrics(), QFontMetrics(self._small_font()), Qt.TextElideMode.ElideLeft
        height, x, y, right = large.height() + 4, _MARGIN, _MARGIN, 0
        self.cells = []
        for cell in cells:
            hint = small.elidedText(cell.hint, left, width // 3)
            trim = 2 * _PADDING + small.horizontalAdvance(cell.label) + _GAP * bool(cell.text)
            trim += (small.horizontalAdvance(hint) + _GAP) * bool(hint)
            text = large.elidedText(cell.text, left, width - trim - _MARGIN)
            advance = trim + large.horizontalAdvance(text)
            if cell.text and x > _MARGIN and x + advance > width:
                x, y = _MARGIN, y + height
            self.cells.append(cell._replace(box=QRect(x, y, advance, height), text=text, hint=hint))
            x += advance
            right = max(right, x)
        return QSize(right + _MARGIN, y + height + _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, colours = QPainter(self), self.palette()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colours.mid().color())
        painter.setBrush(colours.button())
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), _RADIUS + 2, _RADIUS + 2)
        small, large = self._small_font(), self.fontMetrics()
        for cell in self.cells:
            strong, muted = colours.text(), colours.placeholderText() if cell.key else colours.mid()
            if cell.lit:
                strong = muted = colours.highlightedText()
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colours.highlight())
                painter.drawRoundedRect(cell.box, _RADIUS, _RADIUS)
            x, baseline = cell.box.left() + _PADDING, cell.box.top() + 2 + large.ascent()
            label_font = small if cell.text else self.font()
            for text, font, brush in (
                (cell.label, label_font, muted),
                (cell.text, self.font(), strong),
                (cell.hint, small, muted),
            ):
                painter.setFont(font)
                painter.setPen(brush.color())
                painter.drawText(x, baseline, text)
                x += painter.fontMetrics().horizontalAdvance(text) + _GAP

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for cell in self.cells:
            if (
                cell.key
                and cell.box.contains(event.position().toPoint())
                and event.button() == Qt.MouseButton.LeftButton
            ):
                self.clicked.emit(cell.key)
                return

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().y() and self.cells and self.cells[0].label != "Tab":
            self.clicked.emit("PageUp" if event.angleDelta().y() > 0 else "PageDown")
