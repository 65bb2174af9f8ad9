"""Work that must not hold up a keystroke."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from imelm.errors import ImelmError
from imelm.translation import Notice, tr

Result = TypeVar("Result")


class Background(QObject):
    """One thread on which a new job replaces any that is waiting. Results arrive on the window's thread."""

    failed = Signal(str)
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1)
        self._latest: Future[Any] | None = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(self, job: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self.cancel()
        self._latest = self._thread.submit(job)
        self._latest.add_done_callback(lambda future: self._announce(future, done))

    def cancel(self) -> None:
        if self._latest:
            self._latest.cancel()
        self._latest = None

    def _announce(self, future: Future[Any], done: Callable[[Any], object]) -> None:
        with suppress(RuntimeError):  # the window has closed
            self._finished.emit(future, done)

    def _deliver(self, future: Future[Any], done: Callable[[Any], object]) -> None:
        if future is self._latest:
            try:
                result = future.result()
            except (ImelmError, OSError) as error:
                self.failed.emit(Notice.of_error(error).translated())
            except Exception as error:  # whoever waits for the job must hear that it has ended
                self.failed.emit(tr("imelm failed unexpectedly: {}").format(repr(error)))
            else:
                done(result)
