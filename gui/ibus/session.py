"""The Composer behind IBus, with the settings file and the safety net around it."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from imelm.composer.composer import Composer
from imelm.composer.view import View
from imelm.errors import ImelmError, SettingsError
from imelm.translation import NO_NOTICE, Notice
from imelm.user.settings_file import UNTIL_READ, load_settings, save_settings, settings_path
from imelm.user.store import UserStore


class Session:
    """Outlives the engines, since IBus makes a new one at each switch of input source."""

    def __init__(self, model: Path | None, store: UserStore) -> None:
        self._model, self._store, self._path = model, store, settings_path()
        self._composer: Composer | None = None
        self._modified: int | None = -1
        self._fault, self._other_script = NO_NOTICE, "traditional"
        self.settings = UNTIL_READ
        self.view = View()
        self.private_field = self.private_mode = False

    @property
    def english(self) -> bool:
        return bool(self._composer and self._composer.english)

    def run(self, action: Callable[[Composer], View | None]) -> View:
        """If anything fails, the preedit is committed as typed and the key goes to the application."""
        try:
            composer = self._ready()
            view = action(composer) or composer.view
            if view.changed_settings:
                self.change(**view.changed_settings)
            self.view, self._fault = replace(view, notice=self._fault) if self._fault else view, NO_NOTICE
        except Exception as error:
            # Only the kind of failure: its message or its traceback could hold what was typed.
            print(f"imelm: {type(error).__name__} while handling a key", file=sys.stderr)
            notice = Notice.of_error(error) if isinstance(error, ImelmError) else NO_NOTICE
            self._composer, self.view = None, View(commit=self.view.typed, handled=False, notice=notice)
        return self.view

    def change(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        try:
            save_settings(self._path, changes)
        except SettingsError as error:
            self._fault = Notice.of_error(error)
        self._apply_settings()

    def switch_script(self) -> None:
        script = self.settings.script
        self.change(script=self._other_script if script == "simplified" else "simplified")
        self._other_script = script if script != "simplified" else self._other_script

    def _ready(self) -> Composer:
        self._composer = self._composer or Composer(model=self._model, user=self._store)
        if not self.view.preedit:
            self._read_settings()
            self._apply_settings()
        self._composer.private = self.private_field or self.private_mode
        return self._composer

    def _read_settings(self) -> None:
        modified = self._path.stat().st_mtime_ns if self._path.exists() else None
        if modified != self._modified:
            self._modified = modified
            try:
                self.settings = load_settings(self._path)
            except SettingsError as error:
                self._fault = Notice.of_error(error)

    def _apply_settings(self) -> None:
        wanted = replace(self.settings, prediction=self.settings.ibus_prediction)
        if self._composer and self._composer.settings != wanted:
            self._composer.settings = wanted
