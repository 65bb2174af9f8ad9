"""Shows why the first candidate won. It searches on its own thread, so a keystroke never waits for it."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from gui.window.background import Background
from gui.window.plain import label
from gui.window.why_drawings import CharacterProbabilities, LatticeDrawing, SegmentationList
from imelm.candidate import Segmentation
from imelm.composer.view import Search
from imelm.translation import tr
from imelm.user.settings import Settings
from imelm.user.store import UserStore

if TYPE_CHECKING:
    from imelm.candidates.converter import Converter
    from imelm.user.learner import Learner

_DELAY = 60  # milliseconds without a key before the panel catches up


class _Explanation(NamedTuple):
    segmentations: Sequence[Segmentation]
    text: str
    probabilities: Sequence[float]
    habit: str | None


class _Explainer:
    """Lives on the background thread."""

    def __init__(self, model: Path | None, store: UserStore) -> None:
        self._model, self._store = model, store
        self._engines: dict[object, tuple[Converter, Learner]] = {}

    def explain(self, search: Search, settings: Settings) -> _Explanation:
        from imelm.candidates.converter import Converter
        from imelm.user.learner import Learner

        spelling = settings.scheme, settings.fuzzy
        if spelling not in self._engines:
            learner = Learner(UserStore(self._store.path))  # its own connection, so that no key waits for it
            converter = Converter(self._model, scheme=settings.scheme, fuzzy=settings.fuzzy, user_lexicon=learner)
            self._engines = {spelling: (converter, learner)}
        converter, learner = self._engines[spelling]
        learner.refresh()
        converter.set_context(search.context)
        converter.set_keys(search.keys)
        log_probs = converter.character_log_probs(search.text) if search.text else []
        habit = learner.habit(search.keys)
        return _Explanation(
            converter.segmentations(), search.text, list(map(math.exp, log_probs)), habit and habit.text
        )


class WhyPanel(QScrollArea):
    def __init__(self, model: Path | None, store: UserStore) -> None:
        super().__init__(widgetResizable=True)
        self._explainer, self._background = _Explainer(model, store), Background(self)
        self._wanted = Search(), Settings()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self._explain)
        self.lattice, self.segmentations, self.characters = (
            LatticeDrawing(),
            SegmentationList(),
            CharacterProbabilities(),
        )
        self._hint = label(
            tr("As you type, this panel shows how the keys can be split, and why one reading wins."), muted=True
        )
        self._drawings = QWidget(visible=False)
        sections = QVBoxLayout(self._drawings)
        sections.setContentsMargins(0, 0, 0, 0)
        for title, drawing in (
            (tr("Syllables"), self.lattice),
            (tr("Competing splits"), self.segmentations),
            (tr("Each character's probability"), self.characters),
        ):
            drawing.setAccessibleName(title)
            sections.addWidget(label(title, bold=True))
            sections.addWidget(drawing)
            sections.addSpacing(8)
        self.setWidget(content := QWidget())
        column = QVBoxLayout(content)
        column.setContentsMargins(16, 16, 16, 16)
        column.addWidget(self._hint)
        column.addWidget(self._drawings)
        column.addStretch()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(240)
        self.setAccessibleName(tr("Why"))

    def follow(self, search: Search, settings: Settings) -> None:
        """After a commit the last explanation stays, to be read at leisure."""
        if search.keys and self.isVisible() and (search, settings) != self._wanted:
            self._wanted = search, settings
            self._timer.start()

    def _explain(self) -> None:
        search, settings = self._wanted
        self._background.run(lambda: self._explainer.explain(search, settings), self._show)

    def _show(self, explanation: _Explanation) -> None:
        self._hint.setText(tr("You have made {} the first candidate for these keys.").format(explanation.habit))
        self._hint.setVisible(bool(explanation.habit))
        self._drawings.show()
        self.lattice.show_segmentations(explanation.segmentations)
        self.segmentations.show_segmentations(explanation.segmentations)
        self.characters.show_text(explanation.text, explanation.probabilities)
