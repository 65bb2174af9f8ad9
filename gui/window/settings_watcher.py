"""Tells the session when another program has changed the settings file, and Qt when the settings have changed."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QCoreApplication, QFileSystemWatcher, QObject

from imelm.composer.session import Session


class SettingsWatcher(QFileSystemWatcher):
    def __init__(self, session: Session) -> None:
        # Owned by Qt: Python might free it on a background thread, which a file watcher does not survive.
        super().__init__(QCoreApplication.instance())
        self._session = session
        self.fileChanged.connect(self._reload)
        self.directoryChanged.connect(self._reload)
        with suppress(OSError):  # saving will say what is wrong
            session.settings_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # something to watch
        self._reload()

    def _reload(self) -> None:
        file = self._session.settings_file
        # Each atomic save makes a new file, which must be watched anew.
        if paths := [str(path) for path in (file, file.parent) if path.exists()]:
            self.addPaths(paths)
        self._session.reload()


def on_settings_change(session: Session, owner: QObject, listener: Callable[[], object]) -> None:
    """For as long as the owner lives."""
    session.listeners.append(listener)
    owner.destroyed.connect(lambda: session.listeners.remove(listener))
