"""The user's words and their counts. It never holds running text."""

import os
import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from imelm.errors import InputError
from imelm.files import data_folder, remove_token_caches
from imelm.translation import Notice
from imelm.user import schema
from imelm.user.database import Database
from imelm.user.edit import Edit, Undo
from imelm.user.records import HABIT, LETTERED, Habit, Record, Update, Word, initials_of, is_word, may_be_hidden

_WORDS_PER_LOOKUP = 8
_MAX_LETTERED = 20_000
_MAX_WAITING = 10_000
_ENTRIES = "SELECT text, syllables, uses + bonus, imported FROM words"
_LIKELIEST = "ORDER BY uses + bonus DESC, imported DESC LIMIT"
_RECOUNT = "UPDATE totals SET weight = (SELECT total(uses + bonus) FROM words), revision = random()"

Entry = tuple[str, str, int, int]  # text, syllables, weight (uses and bonus), imported count


class Write(Protocol):
    def __call__(self, *, patient: bool) -> object:
        """Unless `patient`, it gives up at once if another process is writing."""


class Summary(NamedTuple):
    weight: int  # of all words
    revision: int  # changes with the hidden words, the forms, and the words that hold letters


class UserStore:
    """Several processes may share one. Methods raise `StoreError`; a `Composer` turns that into a notice."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        """By default, the one in the user's data folder. The file is made when there is something to keep."""
        self.path = data_folder() / "words.sqlite" if path is None else Path(path)
        self._database = Database(self.path)
        self.waiting: deque[Write] = deque(maxlen=_MAX_WAITING)  # while the file is locked or the disk full

    def catch_up(self, *, patient: bool = False) -> None:
        """Make the waiting writes, in order. One that fails goes on waiting."""
        while self.waiting:
            self.waiting[0](patient=patient)
            self.waiting.popleft()

    def close(self) -> None:
        try:
            self.catch_up(patient=True)
        finally:
            self.waiting.clear()
            self._database.close()

    def __enter__(self) -> "UserStore":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def summary(self) -> Summary | None:
        """None while there is no store."""
        self._database.follow_file()
        rows = self._database.read("SELECT weight, revision FROM totals")
        return Summary(*rows[0]) if rows else None

    def matching(self, patterns: Sequence[str]) -> list[Entry]:
        """The likeliest words with these syllables. A pattern that ends in `*` is the start of one."""
        glob = " ".join(patterns)
        start, star, _ = glob.partition("*")
        # Joined to nothing, since SQLite plans the query anew for each pattern that is a bare parameter.
        test = "BETWEEN ?2 AND ?2 || '~' AND syllables GLOB ?3 || ''" if star else "= ?3"
        query = f"{_ENTRIES} WHERE initials = ?1 AND syllables {test} {_LIKELIEST} {_WORDS_PER_LOOKUP}"
        return self._database.read(query, (initials_of(patterns), start, glob))

    def weights(self, readings: Iterable[Sequence[str]]) -> dict[Word, int]:
        """Of every word that has one of these runs of syllables."""
        keys = [part for syllables in readings for part in (initials_of(syllables), " ".join(syllables))]
        wanted = ", ".join(["(?, ?)"] * (len(keys) // 2))
        query = f"""SELECT text, syllables, uses + bonus FROM (VALUES {wanted})
                    CROSS JOIN words ON initials = column1 AND syllables = column2"""
        rows = self._database.read(query, keys) if keys else []
        return {Word(text, syllables): weight for text, syllables, weight in rows}

    def lettered(self) -> list[Entry]:
        """The words that hold letters, the likeliest first."""
        query = f"{_ENTRIES} WHERE initials BETWEEN ?1 AND ?1 || '~' {_LIKELIEST} {_MAX_LETTERED}"
        return self._database.read(query, (LETTERED,))

    def habit(self, keys: str, scheme: str = "pinyin") -> Word | None:
        query = """SELECT text, syllables FROM habits WHERE keys = ? AND scheme = ? AND strength >= ?
                   ORDER BY strength DESC LIMIT 1"""
        rows = self._database.read(query, (keys, scheme, HABIT))
        return Word(*rows[0]) if rows else None

    def strength(self, keys: str, scheme: str, text: str) -> int:
        query = "SELECT strength FROM habits WHERE keys = ? AND scheme = ? AND text = ?"
        rows = self._database.read(query, (keys, scheme, text))
        return int(rows[0][0]) if rows else 0

    def has_habit(self, text: str) -> bool:
        return bool(self._database.read("SELECT 1 FROM habits WHERE text = ? LIMIT 1", (text,)))

    def hidden(self) -> set[str]:
        return {text for (text,) in self._database.read("SELECT text FROM hidden")}

    def forms(self) -> dict[tuple[str, str], str]:
        """How the user writes words in traditional characters, by text and script."""
        return {(text, script): form for text, script, form in self._database.read("SELECT * FROM forms")}

    def records(self, containing: str = "", limit: int = -1) -> list[Record]:
        """Those whose text or spelling holds `containing`: the most used first, then the hidden ones."""
        containing = _storable(containing).lower().replace(" ", "").replace("'", "")
        query = """SELECT text, syllables, imported, uses, bonus FROM words
                   WHERE ?1 = '' OR instr(lower(replace(text || '/' || syllables, ' ', '')), ?1)
                   ORDER BY uses DESC, bonus DESC, imported DESC, syllables, text LIMIT ?2"""
        records = [Record(*row) for row in self._database.read(query, (containing, limit), patient=True)]
        habits, forms = defaultdict(list), defaultdict(list)
        for keys, scheme, text, syllables, strength in self._database.read("SELECT * FROM habits", patient=True):
            habits[text, syllables].append(Habit(scheme, keys, strength))
        for (text, script), form in self.forms().items():
            forms[text].append((script, form))
        for place, record in enumerate(records):
            if record[:2] in habits or record.text in forms:
                records[place] = record._replace(habits=tuple(habits[record[:2]]), forms=tuple(forms[record.text]))
        return records + [Record(text, "", hidden=True) for text in sorted(self.hidden()) if containing in text.lower()]

    def learn(self, update: Update, undo: Undo, *, patient: bool = False) -> None:
        """Notes in `undo` what it changed."""
        with self._database.writing(patient=patient) as connection:
            edit = Edit(connection)
            edit.apply(update)
        undo.uses, undo.rows = edit.undo.uses, edit.undo.rows

    def unlearn(self, undo: Undo, *, patient: bool = False) -> None:
        with self._database.writing(patient=patient) as connection:
            Edit(connection).take_back(undo)
        undo.uses, undo.rows = [], []

    def hide(self, text: str, *, patient: bool = True) -> None:
        _require_words([Record(text, "", hidden=True)])
        with self._database.writing(patient=patient) as connection:
            Edit(connection).put("hidden", (text,), ())

    def add(self, records: Sequence[Record]) -> int:
        """All of them or none; the higher count wins, so adding twice changes nothing. Returns how many are new."""
        _require_words(records)
        with self._database.writing() as connection:
            return _add(connection, records)

    def replace(self, old: Word, new: Record) -> None:
        """Take the one out, with its habits, and put the other in."""
        _require_words([new])
        with self._database.writing() as connection:
            Edit(connection).put("words", old.key, None)
            connection.execute("DELETE FROM habits WHERE text = ? AND syllables = ?", old)
            connection.execute("DELETE FROM forms WHERE text = ?", (old.text,))
            _add(connection, [new])
        self._database.scrub()

    def remove(self, texts: Iterable[str], *, patient: bool = True) -> list[str]:
        """Forget these words under every reading, and that they were hidden. Returns those that were known."""
        with self._database.writing(patient=patient) as connection:
            connection.execute("CREATE TEMP TABLE doomed (text TEXT PRIMARY KEY)")
            connection.executemany("INSERT OR IGNORE INTO doomed VALUES (?)", zip(map(_storable, texts)))
            tables = (table for table, key in schema.KEYS.items() if "text" in key)
            deletions = (f"DELETE FROM {table} WHERE text IN doomed RETURNING text" for table in tables)
            known = {text for deletion in deletions for (text,) in connection.execute(deletion).fetchall()}
            connection.execute("DROP TABLE doomed")
            connection.execute(_RECOUNT)
        self._database.scrub()
        return sorted(known)

    def forget_everything(self) -> None:
        """Also from the free space in the file, from any damaged store that was set aside, and from old caches."""
        self.waiting.clear()
        remove_token_caches()
        with self._database.writing() as connection:
            for table in schema.KEYS:
                connection.execute(f"DELETE FROM {table}")
            connection.execute(_RECOUNT)
        self._database.scrub()
        self._database.remove_damaged_files()


def _add(connection: sqlite3.Connection, records: Sequence[Record]) -> int:
    size = "SELECT (SELECT count(*) FROM words) + (SELECT count(*) FROM hidden)"
    (before,) = connection.execute(size).fetchone()
    connection.executemany(
        """INSERT INTO words VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET uses = max(uses, excluded.uses),
           bonus = max(bonus, excluded.bonus), imported = max(imported, excluded.imported)""",
        sorted((*Word(r.text, r.syllables).key, r.uses, r.bonus, r.imported) for r in records if not r.hidden),
    )
    habits = [(keys, scheme, r.text, r.syllables, strength) for r in records for scheme, keys, strength in r.habits]
    schema.insert(connection, "habits", sorted(habits))
    schema.insert(connection, "forms", sorted((r.text, *form) for r in records for form in r.forms))
    schema.insert(connection, "hidden", sorted((r.text,) for r in records if r.hidden))
    connection.execute(_RECOUNT)
    return int(connection.execute(size).fetchone()[0] - before)


def _storable(text: str) -> str:
    """An argument in the wrong encoding holds surrogates."""
    return text.encode(errors="replace").decode()


def _require_words(records: Iterable[Record]) -> None:
    for record in records:
        if not (may_be_hidden(record.text) if record.hidden else is_word(record.text, record.syllables)):
            raise InputError(Notice("{!r} is not a word", record.text))
