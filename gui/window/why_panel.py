"""Shows how sure imelm is, and which splits it weighed. It searches on its own thread, so no key waits for it."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from gui.window.background import Background
from gui.window.plain import label
from gui.window.why_drawings import ConfidenceStrip, LatticeDrawing, SplitList
from imelm.composer.session import Session
from imelm.composer.view import SearchInput, View
from imelm.translation import tr
from imelm.user.settings import Settings

if TYPE_CHECKING:
    from gui.window.explainer import Explainer, Explanation

_DELAY = 60  # milliseconds without a key before the panel catches up


class WhyPanel(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._background = session, Background(self)
        self._background.failed.connect(self._say)
        self._view, self._search = View(), SearchInput()
        self._explained: tuple[SearchInput, Settings] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self._catch_up)
        self.lattice, self.splits, self.characters = (
            LatticeDrawing(),
            SplitList(),
            ConfidenceStrip(),
        )
        self.hint = label(muted=True)
        self._drawings = QWidget(visible=False)
        sections = QVBoxLayout(self._drawings)
        sections.setContentsMargins(0, 0, 0, 0)
        for title, drawing in (
            (tr("Confidence in each character"), self.characters),
            (tr("Syllables"), self.lattice),
            (tr("Competing splits"), self.splits),
        ):
            drawing.setAccessibleName(title)
            sections.addWidget(label(title, bold=True))
            sections.addWidget(drawing)
            sections.addSpacing(8)
        self.setWidget(content := QWidget())
        column = QVBoxLayout(content)
        column.setContentsMargins(16, 16, 16, 16)
        column.addWidget(self.hint)
        column.addWidget(self._drawings)
        column.addStretch()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(240)
        self.setAccessibleName(tr("Why"))

    def follow(self, view: View, search: SearchInput) -> None:
        """After a commit the last explanation stays, to be read at leisure; any other composition replaces it."""
        if view.typed:
            self._view, self._search = view, search
            self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        view, search, settings = self._view, self._search, self._session.settings
        if not self.isVisible():
            return
        shown = view.candidates[view.highlight] if view.candidates and not view.focus else None
        if shown and shown.confidence:
            self.characters.show_text(shown.text, shown.confidence)
        else:
            self.characters.show_text(view.sentence, view.confidence, view.focus)
        if not search.keys:
            self._background.cancel()
            self._say(
                tr("As you type, this panel shows how sure each character is, and how else the keys can be split.")
            )
        elif (search, settings) != self._explained:
            whole = (each for each in view.candidates if each.confidence and each.ends[-1] == len(search.keys))
            leader = None if view.focus else next(whole, None)
            self._background.run(lambda: self._explainer.explain(search, leader, settings), self._show)
        self._explained = search, settings

    @cached_property
    def _explainer(self) -> "Explainer":
        from gui.window.explainer import Explainer  # it needs the engine, which the window opens without

        return Explainer(self._session.model, self._session.store.path)

    def _show(self, explanation: "Explanation") -> None:
        self.hint.setText(tr("You have made {} the first candidate for these keys.").format(explanation.habit))
        self.hint.setVisible(bool(explanation.habit))
        self._drawings.show()
        self.lattice.show_splits(explanation.splits)
        self.splits.show_splits(explanation.splits)

    def _say(self, message: str) -> None:
        self._drawings.hide()
        self.hint.setText(message)
        self.hint.show()
