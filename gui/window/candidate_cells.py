"""What the candidate bar holds, and where: the sentence being mended, the candidates, and the buttons."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics

from gui.wording import Caption
from imelm.composer.marks import Span, doubtful_spans
from imelm.composer.view import View

MARGIN, PADDING, GAP = 4, 8, 4  # pixels
TOGGLE_GRID = "toggle_grid"


class Role(Enum):
    SENTENCE = auto()
    FIRST = auto()  # the first candidate, whose marks are its doubtful characters
    CANDIDATE = auto()
    BUTTON = auto()


class Cell(NamedTuple):
    role: Role
    box: QRect
    text: str
    marks: Sequence[Span] = ()
    label: str = ""
    note: str = ""
    action: str | tuple[int, int] = ""  # of a click: a command, or a place and its page
    lit: bool = False
    focus: Span | None = None


def small_font(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(max(font.pointSizeF() * 0.7, 8))
    return small


class Layout:
    """Rows that wrap at `width`, with the buttons in a column of their own on the right."""

    def __init__(self, font: QFont, width: int) -> None:
        self._large, self._small = QFontMetrics(font), QFontMetrics(small_font(font))
        self._height, self._button = self._large.height() + 4, self._small.height() + GAP
        self._width = max(width - 4 * self._button - 2 * MARGIN, 120)
        self._x = self._y = self._right = MARGIN
        self.cells: list[Cell] = []

    @property
    def size(self) -> QSize:
        return QSize(self._right + MARGIN, self._y + MARGIN)

    def add_prediction(self, key: str, text: str) -> None:
        self._add(Cell(Role.CANDIDATE, QRect(), text, label=key, action="take_prediction"))
        self._end_row()

    def add_sentence(self, view: View, focus: Span) -> None:
        """Of a sentence too long for the row, the part around the focus."""
        room = self._width // self._large.horizontalAdvance("字") - 2
        start = max(min((focus[0] + focus[1] - room) // 2, len(view.sentence) - room), 0)
        opening, shift = "…" * (start > 0), start - (start > 0)
        text = opening + view.sentence[start : start + room] + "…" * (start + room < len(view.sentence))
        marks = _shifted(doubtful_spans(view.confidence), shift, len(text))
        box = QRect(self._x, self._y, self._large.horizontalAdvance(text) + 2 * PADDING, self._height)
        self.cells.append(Cell(Role.SENTENCE, box, text, marks, focus=_shifted([focus], shift, len(text))[0]))
        self._right, self._y = box.right(), self._y + self._height + 2 * GAP

    def add_pages(self, view: View, pages: Mapping[int, Sequence[Caption]], *, grid: bool) -> None:
        """Each page is a row. In the grid, cells take whole columns, and only the present page shows its keys."""
        top = self._y
        column = self._advance("8", "字字", "") if grid else 1
        for page, row in pages.items():
            widths = [self._advance("", text, note) for text, _, note in row]
            first_alone = sum(widths) > self._width and widths[0] > self._width / 3
            for place, (text, marks, note) in enumerate(row):
                if place == 1 and first_alone:
                    self._end_row()
                role = Role.FIRST if (page, place) == (0, 0) else Role.CANDIDATE
                here = page == view.page
                label = view.labels[place] if here and place < len(view.labels) else ""
                lit = here and place == view.highlight
                self._add(Cell(role, QRect(), text, marks, label, note, (place, page), lit), column)
            self._end_row()
        if view.page or view.more_pages:
            self._add_buttons(view, top, grid=grid)

    def _add_buttons(self, view: View, top: int, *, grid: bool) -> None:
        for text, action in (
            ("left", "previous_page" * (view.page > 0)),
            (str(view.page + 1), ""),
            ("right", "next_page" * view.more_pages),
            ("up" if grid else "down", TOGGLE_GRID),
        ):
            box = QRect(self._right, top, self._button, self._height)
            self.cells.append(Cell(Role.BUTTON, box, text, action=action))
            self._right += self._button

    def label_width(self, label: str) -> int:
        return max(self._small.horizontalAdvance(label), self._small.horizontalAdvance("8")) + GAP

    def _advance(self, label: str, text: str, note: str) -> int:
        beside = self._small.horizontalAdvance(note) + GAP if note else 0
        return 2 * PADDING + self.label_width(label) + self._large.horizontalAdvance(text) + beside

    def _add(self, cell: Cell, column: int = 1) -> None:
        """Of a text too long for one row the end shows, since that is what changes."""
        left = Qt.TextElideMode.ElideLeft
        note = self._small.elidedText(cell.note, left, self._width // 3)
        text = self._large.elidedText(cell.text, left, self._width - self._advance(cell.label, "", note))
        advance = min(-(-self._advance(cell.label, text, note) // column) * column, self._width)
        if self._x > MARGIN and self._x + advance > self._width + MARGIN:
            self._end_row()
        box, marks = QRect(self._x, self._y, advance, self._height), cell.marks
        marks = _shifted(marks, len(cell.text) - len(text), len(text))
        self.cells.append(cell._replace(box=box, text=text, note=note, marks=marks))
        self._x += advance
        self._right = max(self._right, self._x)

    def _end_row(self) -> None:
        self._x, self._y = MARGIN, self._y + self._height


def _shifted(spans: Sequence[Span], dropped: int, length: int) -> list[Span]:
    """For a text that has lost its first characters."""
    return [(min(max(start - dropped, 0), length), min(max(end - dropped, 0), length)) for start, end in spans]
