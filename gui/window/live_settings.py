"""The settings in force, kept in step with the file that all front ends share."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, QFileSystemWatcher, QObject, Signal

from imelm.errors import SettingsError
from imelm.user.settings import Settings
from imelm.user.settings_file import UNTIL_READ, load_settings, save_settings


class LiveSettings(QObject):
    changed = Signal()

    def __init__(self, path: Path) -> None:
        # Owned by Qt: Python might free it on a background thread, which its file watcher does not survive.
        super().__init__(QCoreApplication.instance())
        self.path, self.current = path, UNTIL_READ
        self.fault = ""  # while the file has one, changes last only until the program ends
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self.reload)
        self._watcher.directoryChanged.connect(self.reload)
        with suppress(OSError):  # saving will say what is wrong
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # so that there is something to watch
        self.reload()

    def reload(self) -> None:
        try:
            self._set(load_settings(self.path), "")
        except SettingsError as error:
            self._set(self.current, str(error))

    def update(self, **changes: Any) -> None:
        settings, fault = replace(self.current, **changes), ""
        try:
            save_settings(self.path, changes)
        except SettingsError as error:
            fault = str(error)
        self._set(settings, fault)

    def _set(self, settings: Settings, fault: str) -> None:
        # Each atomic save makes a new file, which must be watched anew.
        if paths := [str(path) for path in (self.path, self.path.parent) if path.exists()]:
            self._watcher.addPaths(paths)
        if (settings, fault) != (self.current, self.fault):
            self.current, self.fault = settings, fault
            self.changed.emit()
