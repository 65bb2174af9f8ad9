"""Shows how sure imelm is, and which splits it weighed. It searches on its own thread, so no key waits for it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from gui.window.background import Background
from gui.window.plain import label
from gui.window.why_drawings import ConfidenceStrip, LatticeDrawing, SegmentationList
from imelm.candidate import Segmentation
from imelm.composer.session import Session
from imelm.composer.view import Search, View
from imelm.translation import tr
from imelm.user.settings import Settings
from imelm.user.store import UserStore

if TYPE_CHECKING:
    from imelm.candidates.converter import Converter
    from imelm.user.learner import Learner

_DELAY = 60  # milliseconds without a key before the panel catches up


class _Explanation(NamedTuple):
    segmentations: Sequence[Segmentation]
    habit: str | None


class _Explainer:
    """Lives on the background thread."""

    def __init__(self, session: Session) -> None:
        self._model, self._store_path = session.model, session.store.path
        self._engines: dict[object, tuple[Converter, Learner]] = {}

    def explain(self, search: Search, settings: Settings) -> _Explanation:
        from imelm.candidates.converter import Converter
        from imelm.user.learner import Learner

        spelling = settings.spelling, settings.fuzzy, settings.script
        if spelling not in self._engines:
            learner = Learner(UserStore(self._store_path))  # its own connection, so that no key waits for it
            learner.scheme, learner.script = settings.scheme, settings.script
            converter = Converter(
                self._model,
                scheme=settings.spelling,
                fuzzy=settings.fuzzy,
                script=settings.script,
                user_lexicon=learner,
            )
            self._engines = {spelling: (converter, learner)}
        converter, learner = self._engines[spelling]
        learner.refresh()
        converter.set_context(search.context, search.after)
        converter.set_keys(search.keys)
        habit = learner.habit(search.keys)
        return _Explanation(converter.segmentations(), habit and habit.text)


class WhyPanel(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._explainer, self._background = session, _Explainer(session), Background(self)
        self._background.failed.connect(self._say)
        self._wanted = Search(), session.settings
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self._explain)
        self.lattice, self.segmentations, self.characters = (
            LatticeDrawing(),
            SegmentationList(),
            ConfidenceStrip(),
        )
        self.hint = label(muted=True)
        self._drawings = QWidget(visible=False)
        sections = QVBoxLayout(self._drawings)
        sections.setContentsMargins(0, 0, 0, 0)
        for title, drawing in (
            (tr("Confidence in each character"), self.characters),
            (tr("Syllables"), self.lattice),
            (tr("Competing splits"), self.segmentations),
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

    def follow(self, view: View, search: Search) -> None:
        """After a commit the last explanation stays, to be read at leisure; any other composition replaces it."""
        if view.typed:
            shown = view.candidates[view.highlight] if view.candidates and not view.focus else None
            if shown and shown.confidence:
                self.characters.show_text(shown.text, shown.confidence)
            else:
                self.characters.show_text(view.sentence, view.confidence, view.focus)
            if (wanted := (search, self._session.settings)) != self._wanted:
                self._wanted = wanted
                self._background.cancel()
                self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._explain()

    def _explain(self) -> None:
        search, settings = self._wanted
        if search.keys and self.isVisible():
            self._background.run(lambda: self._explainer.explain(search, settings), self._show)
        else:
            self._say(
                tr("As you type, this panel shows how sure each character is, and how else the keys can be split.")
            )

    def _show(self, explanation: _Explanation) -> None:
        self.hint.setText(tr("You have made {} the first candidate for these keys.").format(explanation.habit))
        self.hint.setVisible(bool(explanation.habit))
        self._drawings.show()
        self.lattice.show_segmentations(explanation.segmentations)
        self.segmentations.show_segmentations(explanation.segmentations)

    def _say(self, message: str) -> None:
        self._drawings.hide()
        self.hint.setText(message)
        self.hint.show()
