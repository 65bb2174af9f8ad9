"""The user's words and their counts. It never holds running text."""

import os
import sqlite3
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from imelm.files import data_folder
from imelm.user.database import Database

# A word's strength for some keys rises by one with each pick and falls by one with each pick of a rival.
# The third pick takes it one past the threshold, so that a single stray pick leaves it a habit.
HABIT = 3
_WORDS_PER_LOOKUP = 8
_MAX_WAITING = 10_000
_ADD_USES = """INSERT INTO words VALUES (?, ?, ?, ?, 0)
               ON CONFLICT DO UPDATE SET uses = max(uses + excluded.uses, 0)"""
_WORD = "initials = ? AND syllables = ? AND text = ?"


class Write(Protocol):
    def __call__(self, *, patient: bool) -> object:
        """Unless `patient`, it gives up at once if another process is writing."""


class Word(NamedTuple):
    text: str
    syllables: str  # with spaces between them

    @property
    def key(self) -> tuple[str, str, str]:
        return initials_of(self.syllables.split()), self.syllables, self.text


class Record(NamedTuple):
    """All that is known of a word. One that is only hidden has no syllables."""

    text: str
    syllables: str
    imported: int = 0  # its count in another dictionary
    uses: int = 0
    habits: tuple[tuple[str, int], ...] = ()  # keys and strength
    hidden: bool = False


@dataclass
class Update:
    """What one commit teaches."""

    uses: list[Word] = field(default_factory=list)
    choices: list[tuple[str, Word, bool]] = field(default_factory=list)  # keys, word, whether it was picked
    chosen: list[str] = field(default_factory=list)  # texts that are no longer to be hidden; never stored
    # What it changed, for taking it back.
    habits_before: dict[str, list[tuple[str, str, str, int]]] = field(default_factory=dict)
    unhidden: list[str] = field(default_factory=list)


def initials_of(syllables: Sequence[str]) -> str:
    return "".join([syllable[0] for syllable in syllables])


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

    def summary(self) -> tuple[int, int] | None:
        """How many uses have been counted and how many texts are hidden; None while there is no store."""
        self._database.follow_file()
        rows = self._database.read("SELECT uses, (SELECT count(*) FROM hidden) FROM totals")
        return rows[0] if rows else None

    def matching(self, patterns: Sequence[str]) -> list[tuple[str, str, int, int]]:
        """Text, syllables, uses and imported count. A pattern that ends in `*` is the start of a syllable."""
        glob, columns = (" ".join(patterns), "SELECT text, syllables, uses, imported FROM words WHERE initials = ?")
        order = f"ORDER BY uses DESC, imported DESC LIMIT {_WORDS_PER_LOOKUP}"
        start, star, _ = glob.partition("*")
        if not star:
            return self._database.read(f"{columns} AND syllables = ? {order}", (initials_of(patterns), glob))
        # Joined to nothing, since SQLite plans the query anew for each pattern that is a bare parameter.
        query = f"{columns} AND syllables BETWEEN ?2 AND ?2 || '~' AND syllables GLOB ?3 || '' {order}"
        return self._database.read(query, (initials_of(patterns), start, glob))

    def habit(self, keys: str) -> Word | None:
        query = "SELECT text, syllables FROM habits WHERE keys = ? AND strength >= ? ORDER BY strength DESC LIMIT 1"
        rows = self._database.read(query, (keys, HABIT))
        return Word(*rows[0]) if rows else None

    def strength(self, keys: str, text: str) -> int:
        rows = self._database.read("SELECT strength FROM habits WHERE keys = ? AND text = ?", (keys, text))
        return int(rows[0][0]) if rows else 0

    def has_habit(self, text: str) -> bool:
        return bool(self._database.read("SELECT 1 FROM habits WHERE text = ? LIMIT 1", (text,)))

    def knows(self, word: Word) -> bool:
        return bool(self._database.read(f"SELECT 1 FROM words WHERE {_WORD}", word.key))

    def hidden(self) -> set[str]:
        return {text for (text,) in self._database.read("SELECT text FROM hidden")}

    def learn(self, lesson: Update, *, patient: bool = False) -> None:
        with self._database.writing(patient=patient) as connection:
            _count_uses(connection, lesson.uses, 1)
            lesson.habits_before.clear()
            for keys, word, picked in lesson.choices:
                habits = connection.execute("SELECT * FROM habits WHERE keys = ?", (keys,)).fetchall()
                lesson.habits_before.setdefault(keys, habits)
                strengths = {Word(text, syllables): strength - 1 for _, text, syllables, strength in habits}
                if picked or word in strengths:
                    strength = strengths.get(word, -1) + 1 + picked
                    strengths[word] = HABIT + 1 if strength >= HABIT else strength
                _set_habits(connection, keys, [(keys, *w, strength) for w, strength in strengths.items() if strength])
            unhide = "DELETE FROM hidden WHERE text = ?"
            lesson.unhidden = [text for text in lesson.chosen if connection.execute(unhide, (text,)).rowcount]

    def unlearn(self, lesson: Update, *, patient: bool = False) -> None:
        with self._database.writing(patient=patient) as connection:
            _count_uses(connection, lesson.uses, -1)
            connection.executemany(
                f"DELETE FROM words WHERE {_WORD} AND uses <= 0 AND imported = 0", [word.key for word in lesson.uses]
            )
            for keys, habits in lesson.habits_before.items():
                # Unless the word has been forgotten meanwhile.
                _set_habits(connection, keys, [row for row in habits if self.knows(Word(*row[1:3]))])
            connection.executemany("INSERT OR IGNORE INTO hidden VALUES (?)", zip(lesson.unhidden))

    def remove(self, texts: Iterable[str], *, patient: bool = True) -> list[str]:
        """Forget these words under every reading, and that they were hidden. Returns those that were known."""
        with self._database.writing(patient=patient) as connection:
            connection.execute("CREATE TEMP TABLE IF NOT EXISTS doomed (text TEXT PRIMARY KEY)")
            connection.executemany("INSERT OR IGNORE INTO doomed VALUES (?)", zip(texts))
            doomed = "WHERE text IN doomed"
            connection.execute(f"UPDATE totals SET uses = uses - (SELECT total(uses) FROM words {doomed})")
            deletions = (f"DELETE FROM {table} {doomed} RETURNING text" for table in ("words", "habits", "hidden"))
            known = {text for deletion in deletions for (text,) in connection.execute(deletion).fetchall()}
            connection.execute("DELETE FROM doomed")
        self._database.empty_log()
        return sorted(known)

    def hide(self, text: str, *, patient: bool = True) -> None:
        with self._database.writing(patient=patient) as connection:
            connection.execute("INSERT OR IGNORE INTO hidden VALUES (?)", (text,))

    def forget_everything(self) -> None:
        """Also from the free space in the files, and from any damaged store that was set aside."""
        self.waiting.clear()
        with self._database.writing() as connection:
            for table in ("words", "habits", "hidden"):
                connection.execute(f"DELETE FROM {table}")
            connection.execute("UPDATE totals SET uses = 0")
        self._database.scrub()

    def records(self, containing: str = "", limit: int = -1) -> list[Record]:
        """Those whose text or spelling holds `containing`: the most used first, then the hidden ones."""
        containing = containing.lower().replace(" ", "").replace("'", "")
        habits: dict[Word, list[tuple[str, int]]] = {}
        for keys, text, syllables, strength in self._database.read("SELECT * FROM habits"):
            habits.setdefault(Word(text, syllables), []).append((keys, strength))
        query = """SELECT text, syllables, imported, uses FROM words
                   WHERE ?1 = '' OR instr(text, ?1) OR instr(replace(syllables, ' ', ''), ?1)
                   ORDER BY uses DESC, imported DESC, syllables, text LIMIT ?2"""
        rows = self._database.read(query, (containing, limit))
        hidden = [Record(text, "", hidden=True) for text in sorted(self.hidden()) if containing in text]
        return [Record(*row)._replace(habits=tuple(habits.get(row[:2], ()))) for row in rows] + hidden

    def add(self, records: Sequence[Record]) -> int:
        """All of them or none; the higher count wins, so adding twice changes nothing. Returns how many are new."""
        rows = sorted((*Word(r.text, r.syllables).key, r.uses, r.imported) for r in records if r.syllables)
        size = "SELECT (SELECT count(*) FROM words) + (SELECT count(*) FROM hidden)"
        with self._database.writing() as connection:
            (before,) = connection.execute(size).fetchone()
            connection.executemany(
                """INSERT INTO words VALUES (?, ?, ?, ?, ?) ON CONFLICT
                   DO UPDATE SET uses = max(uses, excluded.uses), imported = max(imported, excluded.imported)""",
                rows,
            )
            connection.executemany(
                "INSERT OR REPLACE INTO habits VALUES (?, ?, ?, ?)",
                [(keys, r.text, r.syllables, strength) for r in records for keys, strength in r.habits],
            )
            connection.executemany("INSERT OR IGNORE INTO hidden VALUES (?)", [(r.text,) for r in records if r.hidden])
            connection.execute("UPDATE totals SET uses = (SELECT total(uses) FROM words)")
            return int(connection.execute(size).fetchone()[0] - before)


def _count_uses(connection: sqlite3.Connection, words: Sequence[Word], each: int) -> None:
    connection.executemany(_ADD_USES, [(*word.key, each) for word in words])
    connection.execute("UPDATE totals SET uses = max(uses + ?, 0)", (each * len(words),))


def _set_habits(connection: sqlite3.Connection, keys: str, rows: Iterable[Sequence[object]]) -> None:
    connection.execute("DELETE FROM habits WHERE keys = ?", (keys,))
    connection.executemany("INSERT INTO habits VALUES (?, ?, ?, ?)", rows)
