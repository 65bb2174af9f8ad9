"""The candidates, or the predicted word, floating by the cursor."""

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QMainWindow, QWidget

from gui.window.candidate_cells import GAP, MARGIN, PADDING, TOGGLE_GRID, Cell, Layout, Role, small_font
from gui.window.theme import WARNING, text_font, tint
from gui.wording import Caption, captions
from imelm.composer.keymap import bindings
from imelm.composer.marks import Span
from imelm.composer.session import Field
from imelm.composer.view import View
from imelm.translation import tr

_RADIUS = 6
_ROOMY = 560  # pixels
_GRID_ROWS = 5
_SMALLEST_FONT = 12  # points
_CHEVRONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class CandidateBar(QWidget):
    """A child of the window and never focused, so that no window manager comes between it and the keys."""

    commanded = Signal(str)
    selected = Signal(int, int)  # a place, and its page

    def __init__(self, parent: QWidget, field: Field) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("Candidates"))
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._field, self._view = field, View()
        self._anchor, self._text_width, self._points = QRect(), 0, 0.0
        self._grid: bool | None = None  # until a page has been turned, or its button clicked
        self._layout = Layout(self.font(), 0)
        self.hide()

    @property
    def cells(self) -> list[Cell]:
        return self._layout.cells

    def show_view(self, view: View, anchor: QRect, text: QWidget) -> None:
        """By the `anchor`, which is in the coordinates of the window, for the `text` being typed in."""
        if (view.typed, view.focus) != (self._view.typed, self._view.focus):
            self._grid = None
        elif view.page and self._grid is None:
            self._grid = True
        self._view, self._anchor, self._text_width = view, anchor, text.width()
        self._points = max(text.font().pointSizeF(), _SMALLEST_FONT)
        self._arrange()

    def _arrange(self) -> None:
        if not (self._view.candidates or self._view.prediction):
            self._layout.cells.clear()
            self.hide()
            return
        anchor, room, points, pages = self._anchor, self._room(), self._points, self._pages()
        # Where the editor is wide enough, the candidates keep clear of whatever is beside it.
        width = min(max(self._text_width, _ROOMY), room.width())
        under, over = room.bottom() - anchor.bottom() - GAP, anchor.top() - room.top() - GAP
        while (size := self._lay_out(pages, points, width)).height() > max(under, over) and points > _SMALLEST_FONT:
            points = max(0.8 * points, _SMALLEST_FONT)
        top = anchor.bottom() + GAP if size.height() <= under else anchor.top() - GAP - size.height()
        right = room.left() + width if anchor.left() < room.left() + width else room.right()
        left = min(anchor.left() - PADDING, right - size.width() - MARGIN)
        top = min(top, room.bottom() - size.height())  # the cursor may have been scrolled out of sight
        self.setGeometry(QRect(QPoint(max(left, room.left()), max(top, room.top())), size))
        self.show()
        self.raise_()
        self.update()
        self._announce()

    def _lay_out(self, pages: dict[int, list[Caption]], points: float, width: int) -> QSize:
        view = self._view
        self.setFont(text_font(points))
        self._layout = layout = Layout(self.font(), width - 2 * MARGIN)
        if view.prediction:
            keys = bindings(self._field.session.settings)["take_prediction"]
            layout.add_prediction("".join(keys[:1]), view.prediction)
        else:
            if view.focus:
                layout.add_sentence(view, view.focus)
            layout.add_pages(view, pages, grid=bool(self._grid))
        return layout.size

    def _room(self) -> QRect:
        """What is on the screen of the window, less its menus and status bar."""
        window = self.window()
        central = window.centralWidget() if isinstance(window, QMainWindow) else None
        inside = central.geometry() if central else window.rect()
        screen = window.screen().availableGeometry()
        return inside & QRect(window.mapFromGlobal(screen.topLeft()), screen.size())

    def _pages(self) -> dict[int, list[Caption]]:
        view, pages = self._view, {}
        if self._grid:
            first = view.page - view.page % _GRID_ROWS
            for page, candidates in enumerate(self._field.pages(first, _GRID_ROWS), first):
                pages[page] = captions(View(candidates=candidates, page=page, focus=view.focus, highlight=-1))
        return pages | {view.page: captions(view)}

    def _announce(self) -> None:
        worded = [cell for cell in self.cells if cell.role is not Role.BUTTON]
        self.setAccessibleDescription(" ".join(f"{cell.label} {cell.text}" for cell in worded))
        if QAccessible.isActive():
            lit = next((cell for cell in worded if cell.lit), worded[0])
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, lit.text))

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, colours = QPainter(self), self.palette()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colours.mid().color())
        painter.setBrush(colours.button())
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), _RADIUS + 2, _RADIUS + 2)
        for cell in self.cells:
            if cell.role is Role.BUTTON:
                self._draw_button(painter, cell)
            elif cell.role is Role.SENTENCE:
                self._draw_sentence(painter, cell)
            else:
                self._draw_candidate(painter, cell)

    def _draw_button(self, painter: QPainter, cell: Cell) -> None:
        colours, middle = self.palette(), QRectF(cell.box).center()
        if cell.text not in _CHEVRONS:
            painter.setFont(small_font(self.font()))
            painter.setPen(colours.placeholderText().color())
            painter.drawText(cell.box, Qt.AlignmentFlag.AlignCenter, cell.text)
            return
        (x, y), reach = _CHEVRONS[cell.text], cell.box.width() / 11
        tip, side = QPointF(x, y) * reach, QPointF(y, x) * 2 * reach
        painter.setPen(QPen(colours.placeholderText() if cell.action else colours.mid(), 1.4))
        painter.drawPolyline([middle - tip + side, middle + tip, middle - tip - side])

    def _draw_sentence(self, painter: QPainter, cell: Cell) -> None:
        colours, x = self.palette(), cell.box.left() + PADDING
        if cell.focus:
            start, end = (x + self._offset(cell.text, index) for index in cell.focus)
            self._fill(painter, QRect(start - 1, cell.box.top(), end - start + 2, cell.box.height()), tint(colours))
        self._draw_text(painter, cell, x, colours.text().color())
        self._draw_dots(painter, cell, x, WARNING)
        painter.setPen(QPen(colours.mid(), 0.5))
        painter.drawLine(MARGIN, cell.box.bottom() + GAP, self.width() - MARGIN, cell.box.bottom() + GAP)

    def _draw_candidate(self, painter: QPainter, cell: Cell) -> None:
        colours = self.palette()
        strong, muted = colours.text().color(), colours.placeholderText().color()
        if cell.lit:
            strong = muted = colours.highlightedText().color()
            self._fill(painter, cell.box, colours.highlight().color())
        x = cell.box.left() + PADDING + self._layout.label_width(cell.label)
        painter.setFont(small_font(self.font()))
        painter.setPen(muted)
        painter.drawText(cell.box.left() + PADDING, self._baseline(cell), cell.label)
        painter.drawText(x + self._offset(cell.text, len(cell.text)) + GAP, self._baseline(cell), cell.note)
        if cell.role is Role.FIRST or cell.lit or not cell.marks:
            self._draw_text(painter, cell, x, strong)
            self._draw_dots(painter, cell, x, strong if cell.lit else WARNING)
        else:  # a rival: what it shares with the first candidate stays in the background
            edges = [0, *(edge for span in cell.marks for edge in span), len(cell.text)]
            for index in range(len(edges) - 1):
                colour = colours.link().color() if index % 2 else muted
                self._draw_text(painter, cell, x, colour, (edges[index], edges[index + 1]))

    def _draw_text(self, painter: QPainter, cell: Cell, x: int, colour: QColor, part: Span | None = None) -> None:
        start, end = part or (0, len(cell.text))
        painter.setFont(self.font())
        painter.setPen(colour)
        painter.drawText(x + self._offset(cell.text, start), self._baseline(cell), cell.text[start:end])

    def _draw_dots(self, painter: QPainter, cell: Cell, x: int, colour: QColor) -> None:
        painter.setPen(QPen(colour, 1.5, Qt.PenStyle.DotLine, Qt.PenCapStyle.RoundCap))
        y = self._baseline(cell) + self.fontMetrics().descent() - 1
        for start, end in cell.marks:
            if start < end:
                painter.drawLine(x + self._offset(cell.text, start) + 2, y, x + self._offset(cell.text, end) - 1, y)

    @staticmethod
    def _fill(painter: QPainter, box: QRect, colour: QColor) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(box, _RADIUS, _RADIUS)

    def _offset(self, text: str, index: int) -> int:
        return self.fontMetrics().horizontalAdvance(text[:index])

    def _baseline(self, cell: Cell) -> int:
        return cell.box.top() + 1 + self.fontMetrics().ascent()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        action = next((cell.action for cell in self.cells if cell.box.contains(event.position().toPoint())), "")
        if event.button() != Qt.MouseButton.LeftButton or not action:
            return
        if action == TOGGLE_GRID:
            self._grid = not self._grid
            self._arrange()
        elif isinstance(action, str):
            self.commanded.emit(action)
        else:
            self.selected.emit(*action)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().y() and self._view.candidates:
            self.commanded.emit("previous_page" if event.angleDelta().y() > 0 else "next_page")
