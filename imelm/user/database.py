"""The SQLite file behind the store: opening it, writing to it, and what to do when it fails.

It has a rollback journal, which is gone after each commit. A write-ahead log would list the latest words in order.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from threading import RLock, Timer
from typing import Any

from imelm.errors import StoreError
from imelm.files import write_atomically
from imelm.translation import Notice
from imelm.user import schema
from imelm.user.salvage import salvaged_tables

_PATIENCE = 10_000  # milliseconds to wait for another process
_BRIEF_PATIENCE = 40  # while someone is typing
_PAUSE = 2  # seconds without a write, after which the file is flushed to the disk
_COMPANIONS = ("-journal", "-wal", "-shm")


class StoreBusyError(StoreError):
    """Another process is using the file."""


class StoreRepairedError(StoreError):
    """The file was damaged and has been replaced, so the same call will now succeed."""


class Database:
    """Opens on first use. Reading never creates the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._is_copy = False  # the connection is to a migrated copy in memory
        self._lock = RLock()
        self._identity: object = None  # of the file that was opened
        self._pause: Timer | None = None

    def read(self, query: str, parameters: Sequence[object] = (), *, patient: bool = False) -> list[Any]:
        with self._guarded():
            if not self._connection and not self.path.exists():
                return []
            connection = self._connection or self._open_for_reading(patient)
            if not patient:
                return connection.execute(query, parameters).fetchall()
            with _waiting(connection, patient):
                return connection.execute(query, parameters).fetchall()

    @contextmanager
    def writing(self, *, patient: bool = True) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is written, or none.

        Unless `patient`, it waits neither for another process nor for the disk. It is then with the operating
        system, where a kill cannot lose it, and is flushed in the next pause.
        """
        with self._guarded():
            if self._is_copy or self._identity != self._identify():
                self._disconnect()
            connection = self._connection or self._open(patient)
            with _waiting(connection, patient):
                connection.execute(f"PRAGMA synchronous = {'FULL' if patient else 'OFF'}")
                with _transaction(connection):
                    yield connection
            if not patient:
                self._flush_soon()

    def scrub(self) -> None:
        """Rewrite the file. SQLite zeroes a deleted row, but not the copies that moving it between pages left."""
        with self.writing() as connection:
            connection.commit()
            connection.execute("VACUUM")

    def remove_damaged_files(self) -> None:
        with self._guarded():
            for damaged in self.path.parent.iterdir():
                if damaged.name.startswith(f"{self.path.name}.damaged-"):
                    damaged.unlink()

    def follow_file(self) -> None:
        """Let go of a file that another process has set aside."""
        with self._lock:
            if self._identity != self._identify():
                self._disconnect()

    def close(self) -> None:
        with self._lock:
            if self._pause:
                self._pause.cancel()
                self._flush()
            self._disconnect()

    def _flush_soon(self) -> None:
        if self._pause:
            self._pause.cancel()
        self._pause = Timer(_PAUSE, self._flush)
        self._pause.daemon = True
        self._pause.start()

    def _flush(self) -> None:
        """By way of SQLite: closing a handle of our own would drop the locks of every connection in this process."""
        with self._lock, suppress(sqlite3.Error):
            self._pause = None
            if self._connection:
                self._connection.execute("PRAGMA synchronous = NORMAL")
                self._connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._is_copy = None, False

    def _identify(self) -> object:
        with suppress(OSError):
            return self.path.stat().st_ino
        return None

    def _open(self, patient: bool) -> sqlite3.Connection:
        was_emptied = self.path.exists() and not self.path.stat().st_size
        if not self.path.exists():  # SQLite gives its journal the same permissions
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(os.open(self.path, os.O_CREAT | os.O_RDONLY, 0o600))
        for companion in self._companions():  # format 1 could leave them read-only for good
            with suppress(OSError):
                shutil.copymode(self.path, companion)
        self._identity = self._identify()
        self._connection = connection = _connect(self.path)
        with _waiting(connection, patient):
            if self._make_current(connection) == 0 and was_emptied:
                raise StoreRepairedError(Notice("{} was empty: its words are lost, and a new one starts", self.path))
        return connection

    def _open_for_reading(self, patient: bool) -> sqlite3.Connection:
        """A file that cannot be migrated just now is read from a copy."""
        try:
            return self._open(patient)
        except sqlite3.OperationalError:
            self._disconnect()
            with suppress(sqlite3.Error):
                if copy := self._migrated_copy():
                    return copy
            raise

    def _migrated_copy(self) -> sqlite3.Connection | None:
        # With no log to apply, a file of format 1 can be read without making room for one.
        has_log = any(part.stat().st_size for part in self._companions() if not part.name.endswith("-shm"))
        with closing(_connect(self.path.absolute().as_uri() + ("" if has_log else "?immutable=1"))) as original:
            if self._version(original) != 1:
                return None
            self._connection, self._is_copy = _connect(":memory:"), True
            original.backup(self._connection)
        self._make_current(self._connection)
        return self._connection

    def _make_current(self, connection: sqlite3.Connection) -> int:
        """Returns the format that it found, or 0 for a blank file."""
        if (version := self._version(connection)) == schema.FORMAT_VERSION:
            return version
        connection.execute("PRAGMA journal_mode = DELETE")
        connection.execute(f"PRAGMA page_size = {schema.PAGE_SIZE}")
        if version:
            connection.execute("VACUUM")  # which applies the page size
        with _transaction(connection):
            version = self._version(connection)  # another process may have been quicker
            if version == 0:
                schema.create(connection, {})
            elif version == 1:
                schema.migrate(connection)
        return version

    def _version(self, connection: sqlite3.Connection) -> int:
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        application, version, tables = connection.execute(query).fetchone()
        if tables and application != schema.APPLICATION_ID:
            raise StoreError(Notice("{} is another program's database and was left untouched", self.path))
        if version > schema.FORMAT_VERSION:
            raise StoreError(Notice("{} belongs to a newer imelm and was left untouched; upgrade to use it", self.path))
        return int(version) if tables else 0

    def _companions(self) -> list[Path]:
        return [path for suffix in _COMPANIONS if (path := Path(f"{self.path}{suffix}")).exists()]

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """After any failure the file is opened anew, since a connection that began read-only stays so."""
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError, StoreError) as error:
                self._disconnect()
                if isinstance(error, StoreError):
                    raise
                raise self._failure(error) from error

    def _failure(self, error: Exception) -> StoreError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return (StoreBusyError if code == sqlite3.SQLITE_BUSY else StoreError)(f"{self.path}: {error}")
        if self._identity != self._identify():
            return StoreRepairedError(Notice("{} was damaged, and another process has repaired it", self.path))
        try:
            return StoreRepairedError(self._repair())
        except OSError as refusal:
            return StoreError(Notice("{} is damaged and could not be set aside: {}", self.path, refusal.strerror))

    def _repair(self) -> Notice:
        """The new file is whole before the old one moves. Windows renames only what is closed."""
        names = (self.path.with_name(f"{self.path.name}.damaged-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        repaired = Path(f"{aside}.repaired-{os.getpid()}")
        with closing(_connect(":memory:")) as connection:
            connection.execute(f"PRAGMA page_size = {schema.PAGE_SIZE}")
            schema.create(connection, salvaged_tables(self.path.read_bytes()))
            (saved,) = connection.execute("SELECT count(*) FROM words").fetchone()
            write_atomically(repaired, connection.serialize(), private=True)
        try:
            for part in (self.path, *self._companions()):
                part.rename(f"{aside}{part.name.removeprefix(self.path.name)}")
            repaired.replace(self.path)
        finally:
            repaired.unlink(missing_ok=True)
        return Notice("{} was damaged; {:,} words were recovered, and it is kept as {}", self.path, saved, aside.name)


def _connect(target: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        target, _BRIEF_PATIENCE / 1000, isolation_level=None, check_same_thread=False, uri=isinstance(target, str)
    )
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA temp_store = MEMORY")
    return connection


@contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("PRAGMA cache_spill = OFF")  # so that a long import lets others read until it commits
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def _waiting(connection: sqlite3.Connection, patient: bool) -> Iterator[None]:
    connection.execute(f"PRAGMA busy_timeout = {_PATIENCE if patient else _BRIEF_PATIENCE}")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA busy_timeout = {_BRIEF_PATIENCE}")
