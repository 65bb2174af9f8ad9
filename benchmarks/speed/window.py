"""From a key to painted candidates in the real window, with the "why" panel open."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.speed.table import Inputs, Line, milliseconds
from benchmarks.speed.typist import GAP
from gui.window.main_window import MainWindow
from imelm.composer.session import Session

_DEFAULTS = {"scheme": "pinyin", "script": "simplified"}


class WindowTypist:
    def __init__(self, window: MainWindow, session: Session) -> None:
        self._window, self._editor, self._session = window, window.editor, session

    def configure(self, settings: dict[str, Any]) -> None:
        self._session.change(**_DEFAULTS | settings)

    def start(self, before: str, after: str = "", keys: Iterable[str] = ()) -> None:
        self._window.input_method.flush()
        self._editor.setPlainText(before + after)
        cursor = self._editor.textCursor()
        cursor.setPosition(len(before.encode("utf-16-le")) // 2)
        self._editor.setTextCursor(cursor)
        for key in keys:
            self._painted(key)

    def press(self, key: str) -> float:
        return _pause(GAP) + self._painted(key)

    def _painted(self, key: str) -> float:
        start = perf_counter()
        if len(key) == 1:
            QTest.keyClicks(self._editor, key)
        else:
            QTest.keyClick(self._editor, Qt.Key[f"Key_{key}"])
        QApplication.sendPostedEvents()  # these paint; timers, which would start the idle work, are not among them
        return perf_counter() - start

    def after_a_click(self, inputs: Inputs) -> Iterator[Line]:
        editor, chance = self._editor, random.Random(0)
        page = "\n".join(row.context + row.text for row in inputs.sentences)
        self.start("", page * (1_000_000 // len(page.encode()) + 1))
        for what, press in (("a tenth of a second", self.press), ("at once", self._painted)):
            seconds = []
            for _ in range(inputs.count(12)):
                editor.verticalScrollBar().setValue(chance.randrange(editor.verticalScrollBar().maximum()))
                _pause(GAP)
                QTest.mouseClick(editor.viewport(), Qt.MouseButton.LeftButton)
                seconds.append(press("w"))
                self._painted("Escape")
            title = f"Key {what} after a click into 1 MB of text, window"
            yield Line(title, milliseconds(seconds), "ms", worst=1000 * max(seconds))


def _pause(seconds: float) -> float:
    """Returns for how much longer the window was busy, as a key would have had to wait."""
    loop, due = QEventLoop(), perf_counter() + seconds
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    loop.exec()
    return max(0, perf_counter() - due)


@contextmanager
def open_window() -> Iterator[WindowTypist]:
    application = QApplication([])
    with Session() as session:
        window = MainWindow(session)
        window.show()
        while not window.input_method.loaded:
            _pause(GAP)
        yield WindowTypist(window, session)
        window.hide()
    application.processEvents()
