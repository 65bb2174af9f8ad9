"""The SQLite file behind the store: opening it, its format, and what to do when it fails."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from threading import RLock, Timer
from typing import Any

from imelm.errors import StoreError

FORMAT_VERSION = 1  # a change to the tables raises it, and brings a tested migration
_APPLICATION_ID = int.from_bytes(b"imlm")
# No table has row ids or times, which would tell the order of someone's words.
_TABLES = (
    """CREATE TABLE words (initials TEXT, syllables TEXT, text TEXT, uses INTEGER NOT NULL,
       imported INTEGER NOT NULL, PRIMARY KEY (initials, syllables, text)) WITHOUT ROWID""",
    """CREATE TABLE habits (keys TEXT, text TEXT, syllables TEXT, strength INTEGER NOT NULL,
       PRIMARY KEY (keys, text, syllables)) WITHOUT ROWID""",
    "CREATE TABLE hidden (text TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE totals (uses INTEGER NOT NULL)",
    "INSERT INTO totals VALUES (0)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_PATIENCE = 10_000  # milliseconds to wait for another process's write
_BRIEF_PATIENCE = 20  # while someone is typing
_PAUSE = 2  # seconds without a write, after which the log is emptied


class Database:
    """Opens on first use. Reading never creates the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._lock = RLock()
        self._identity: object = None  # of the file that was opened
        self._pause: Timer | None = None

    def read(self, query: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._lock:
            try:
                connection = self._connection or self._open(create=False)
                return connection.execute(query, parameters).fetchall() if connection else []
            except (sqlite3.Error, OSError) as error:
                raise self._failure(error) from error

    @contextmanager
    def writing(self, *, patient: bool = True) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is written, or none."""
        with self._lock:
            try:
                connection = self._connection or self._open(create=True, patient=patient)
                assert connection
                with _waiting(connection, patient), connection:
                    connection.execute("BEGIN IMMEDIATE")
                    yield connection
                self._empty_log_soon()
            except (sqlite3.Error, OSError) as error:
                raise self._failure(error) from error

    def scrub(self) -> None:
        """Rewrite the file and empty its log, so that no deleted word lingers in either."""
        with self.writing() as connection:
            connection.commit()
            connection.execute("VACUUM")
            emptied = self.empty_log()
        if not emptied:
            raise StoreError(f"{self.path} is being read by another program; close it and try again")
        for damaged in self.path.parent.iterdir():
            if damaged.name.startswith(f"{self.path.name}.damaged-"):
                damaged.unlink()

    def empty_log(self) -> bool:
        """The log holds the latest writes in their order, and deleted words. False if another process is in the way."""
        with self._lock, suppress(sqlite3.Error):
            return not (self._connection and self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])
        return False

    def _empty_log_soon(self) -> None:
        """In a pause, since it waits for the disk."""
        if self._pause:
            self._pause.cancel()
        self._pause = Timer(_PAUSE, self.empty_log)
        self._pause.daemon = True
        self._pause.start()

    def follow_file(self) -> None:
        """Let go of a file that another process has set aside."""
        if self._identity != self._identify():
            self.close()

    def _identify(self) -> object:
        with suppress(OSError):
            return self.path.stat().st_ino
        return None

    def close(self) -> None:
        with self._lock:
            if self._pause:
                self._pause.cancel()
            if self._connection:
                self._connection.close()
                self._connection = None

    def _open(self, *, create: bool, patient: bool = False) -> sqlite3.Connection | None:
        if create:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():  # SQLite gives its log the same permissions
                os.close(os.open(self.path, os.O_CREAT | os.O_RDONLY, 0o600))
        elif not self.path.exists():
            return None
        self._identity = self._identify()
        connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        with _closed_on_failure(connection), _waiting(connection, patient):
            if self._is_blank(connection):
                if not create:
                    connection.close()
                    return None
                connection.execute("PRAGMA journal_mode = WAL")
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    for statement in _TABLES if self._is_blank(connection) else ():  # another process may have won
                        connection.execute(statement)
            # With a write-ahead log, NORMAL survives a kill and never waits for the disk on a key.
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA temp_store = MEMORY")
        self._connection = connection
        return connection

    def _is_blank(self, connection: sqlite3.Connection) -> bool:
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        application, version, tables = connection.execute(query).fetchone()
        if version > FORMAT_VERSION:
            raise StoreError(f"{self.path} belongs to a newer imelm and was left untouched; upgrade to use it")
        if tables and application != _APPLICATION_ID:
            raise StoreError(f"{self.path} is another program's database and was left untouched")
        return not tables

    def _failure(self, error: Exception) -> StoreError:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return StoreError(f"{self.path}: {error}")
        if self._identity != self._identify():
            self.close()
            return StoreError(f"{self.path} was damaged, and another process has set it aside")
        names = (self.path.with_name(f"{self.path.name}.damaged-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            # Before closing, which might fold the log into the damaged file.
            for suffix in ("-wal", "-shm", ""):
                if (part := Path(f"{self.path}{suffix}")).exists():
                    part.rename(f"{aside}{suffix}")
        except OSError as refusal:
            return StoreError(f"{self.path} is damaged and could not be set aside: {refusal.strerror}")
        finally:
            self.close()
        return StoreError(f"{self.path} was damaged; it is kept as {aside.name}, and a new one starts")


@contextmanager
def _waiting(connection: sqlite3.Connection, patient: bool) -> Iterator[None]:
    connection.execute(f"PRAGMA busy_timeout = {_PATIENCE if patient else _BRIEF_PATIENCE}")
    try:
        yield
    finally:
        with suppress(sqlite3.ProgrammingError):  # it may have been closed meanwhile
            connection.execute(f"PRAGMA busy_timeout = {_BRIEF_PATIENCE}")


@contextmanager
def _closed_on_failure(connection: sqlite3.Connection) -> Iterator[None]:
    try:
        yield
    except BaseException:
        connection.close()
        raise
