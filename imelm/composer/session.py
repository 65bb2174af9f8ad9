"""All that a front end needs and no toolkit gives: settings in step with their file, the store, and a safety net.

It loads neither numpy nor the model until a field needs them, so that a window can appear first.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from imelm.candidate import Candidate
from imelm.composer.view import SearchInput, View
from imelm.errors import ImelmError, SettingsError
from imelm.translation import NO_NOTICE, Notice
from imelm.user.settings import Settings
from imelm.user.settings_file import UNTIL_READ, load_settings, save_settings, settings_path
from imelm.user.store import UserStore

if TYPE_CHECKING:
    from imelm.composer.composer import Composer


class Session:
    """One for each process. Each place that is typed in gets a `Field` from it."""

    def __init__(
        self,
        model: Path | None = None,
        *,
        private: bool = False,
        in_other_applications: bool = False,
        settings_file: Path | None = None,
        store: UserStore | None = None,
    ) -> None:
        self.model, self.private, self.in_other_applications = model, private, in_other_applications
        self.settings_file, self.store = settings_file or settings_path(), store or UserStore()
        self.settings = UNTIL_READ
        self.fault = NO_NOTICE  # of the settings file; while it has one, changes last only until the program ends
        self.listeners: list[Callable[[], object]] = []  # called when `settings` or `fault` has changed
        self._file_version: object = ()
        self.reload()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.store.close()

    def reload(self) -> None:
        """Read the settings file if it has changed. A field calls this before each composition."""
        if (version := self._stat()) != self._file_version:
            self._file_version = version
            try:
                self._adopt(load_settings(self.settings_file))
            except SettingsError as error:
                self._adopt(self.settings, Notice.of_error(error))

    def change(self, **changes: Any) -> None:
        """Apply and save these settings. A bad value raises `SettingsError`, and changes nothing."""
        settings = replace(self.settings, **changes)
        try:
            save_settings(self.settings_file, changes)
        except SettingsError as error:
            self._adopt(settings, Notice.of_error(error))
        else:
            self._adopt(settings)

    def _stat(self) -> object:
        with suppress(OSError):
            status = self.settings_file.stat()
            return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
        return None

    def _adopt(self, settings: Settings, fault: Notice = NO_NOTICE) -> None:
        if (settings, fault) != (self.settings, self.fault):
            self.settings, self.fault = settings, fault
            for listener in self.listeners:
                listener()


class Field:
    """A Composer under a session's settings. If a key fails, the letters are committed and the key passes through."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.english = self.caps_lock = self.can_erase = False  # as in the Composer
        self.private = False  # this field alone teaches nothing
        self._composer: Composer | None = None
        self._applied: Settings | None = None
        self._context = "", ""  # for a Composer that has yet to be made
        self._typed = ""
        self._fault_told = NO_NOTICE

    def load(self) -> "Composer":
        """The first call takes a moment, and may be made on another thread. Raises `ModelError`."""
        from imelm.composer.composer import Composer

        session, settings = self.session, self.session.settings
        if self._composer is None or settings is not self._applied:
            own = replace(settings, prediction=settings.ibus_prediction) if session.in_other_applications else settings
            if self._composer is None:
                self._composer = Composer(model=session.model, user=session.store, settings=own)
                self._composer.set_context(*self._context)
                self._context = "", ""
            else:
                self._composer.settings = own
            self._applied = settings
        return self._composer

    def press(self, key: str) -> View:
        return self._guarded(lambda composer: composer.press(key))

    def run(self, command: str) -> View:
        return self._guarded(lambda composer: composer.run(command))

    def select(self, place: int, page: int | None = None) -> View:
        return self._guarded(lambda composer: composer.select(place, page))

    def pages(self, first: int, count: int) -> list[list[Candidate]]:
        return self._composer.pages(first, count) if self._composer else []

    def flush(self) -> View:
        return self._guarded(lambda composer: composer.flush())

    def set_context(self, before: str, after: str = "") -> View:
        if self._composer is None:
            self._context = before, after
            return View()
        return self._guarded(lambda composer: composer.set_context(before, after))

    @property
    def view(self) -> View:
        """What to show now; for after a change of settings."""
        return self._guarded(lambda composer: None)

    @property
    def search(self) -> SearchInput:
        return self._composer.search if self._composer else SearchInput()

    def idle(self) -> bool:
        """Call it between keys until it returns False."""
        with suppress(Exception):  # the key that needs this work will meet the failure again, and report it
            return self.load().idle()
        return False

    def _guarded(self, action: "Callable[[Composer], View | None]") -> View:
        session = self.session
        try:
            if not self._typed:
                session.reload()
            composer = self.load()
            composer.english, composer.caps_lock, composer.can_erase = self.english, self.caps_lock, self.can_erase
            composer.private = self.private or session.private
            view = action(composer) or composer.view
            self.english = composer.english
        except Exception as error:
            # Only the kind of failure: its message or its traceback could hold what was typed.
            print(f"imelm: {type(error).__name__} while handling a key", file=sys.stderr)
            notice = Notice("A key failed ({}); the letters are kept as typed.", type(error).__name__)
            notice = Notice.of_error(error) if isinstance(error, ImelmError) else notice
            self._composer, view = None, View(commit=self._typed, handled=False, notice=notice)
        self._typed = view.typed
        if view.changed_settings:
            session.change(**view.changed_settings)
        if session.fault != self._fault_told and not view.notice:
            self._fault_told, view = session.fault, replace(view, notice=session.fault)
        return view
