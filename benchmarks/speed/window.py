"""From a key to painted candidates in the real window, with the "why" panel open."""

import os
import random
from collections.abc import Iterator
from time import perf_counter

from benchmarks.speed.table import Inputs, Line, milliseconds


def in_the_window(inputs: Inputs) -> Iterator[Line]:
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from gui.window.main_window import MainWindow
    from imelm.composer.session import Session
    from imelm.user.store import UserStore

    application = QApplication([])

    def pause(seconds: float) -> None:
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    def painted(key: str) -> float:
        start = perf_counter()
        QTest.keyClicks(editor, key)
        application.processEvents()
        return perf_counter() - start

    store = UserStore(inputs.scratch / "window.sqlite")
    with Session(settings_file=inputs.scratch / "settings.toml", store=store) as session:
        window = MainWindow(session)
        window.show()
        editor, chance, seconds = window.editor, random.Random(0), []
        while not window.input_method.loaded:
            pause(0.05)
        for row in inputs.sentences[:12]:
            for key in row.keys + " ":
                seconds.append(painted(key))
                pause(chance.uniform(0.03, 0.13))  # a fast typist, so that keys meet the panel at work
        yield Line("Key to painted candidates: median", milliseconds(seconds), "ms")
        yield Line("Key to painted candidates: 99th percentile", milliseconds(seconds, 99), "ms")

        page = "\n".join(row.context + row.text for row in inputs.sentences)
        editor.setPlainText(page * (1_000_000 // len(page.encode()) + 1))
        for what, delay in (("a tenth of a second", 0.1), ("at once", 0)):
            seconds = []
            for _ in range(20):
                editor.verticalScrollBar().setValue(chance.randrange(editor.verticalScrollBar().maximum()))
                pause(0.1)
                QTest.mouseClick(editor.viewport(), Qt.MouseButton.LeftButton)
                pause(delay)
                seconds.append(painted("w"))
                window.input_method.run("cancel")
            yield Line(f"Key {what} after a click into 1 MB of text: median", milliseconds(seconds), "ms")
        window.hide()
