"""Applies an update to the tables so that it can be taken back, and so that its place in time leaves no trace."""

import random
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b

from imelm.user import schema
from imelm.user.records import HABIT, LETTERED, Update, Use, WholeChoice, Word, is_word, latin_word
from imelm.user.schema import Row

_ROWS_IN_A_PAGE = 24  # about the most that fit
_CHECKSUM_BYTES = 3  # too few to hold a word, and enough to tell a few thousand apart


@dataclass
class Undo:
    """What an update changed."""

    uses: list[Use] = field(default_factory=list)
    rows: list[tuple[str, Row, Row | None]] = field(default_factory=list)  # table, key, and the values that it had


class Edit:
    """For one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self.undo = connection, Undo()

    def apply(self, update: Update) -> None:
        self.undo.uses = [use for use in update.uses if is_word(*use.word)] + self._latin_uses(update.latin)
        self._count(self.undo.uses, 1)
        if update.whole_choice and is_word(*update.whole_choice.word):
            self._shift_habits(update.whole_choice)
        for key, form in update.forms.items():
            self.put("forms", key, (form,))
        for text in update.chosen:
            self.put("hidden", (text,), None)

    def take_back(self, undo: Undo) -> None:
        """Other processes may have counted the same words since, or forgotten them; those stay forgotten."""
        self._count(undo.uses, -1)
        for table, key, values in reversed(undo.rows):
            owner = ("words", Word(*key[2:]).key) if table == "habits" else (table, key)
            is_forgotten = table in ("habits", "forms") and self._get(*owner) is None
            self.put(table, key, None if is_forgotten else values)

    def put(self, table: str, key: Row, values: Row | None) -> None:
        """Set a row, or with None delete it."""
        if (before := self._get(table, key)) == values:
            return
        self._connection.execute(f"DELETE FROM {table} WHERE {_matching(table)}", key)
        schema.insert(self._connection, table, [] if values is None else [key + values])
        _rewrite_around(self._connection, table, key)
        if table != "words":
            self.undo.rows.append((table, key, before))
        if table in ("forms", "hidden") or (table == "words" and key[0].startswith(LETTERED)):
            self._connection.execute("UPDATE totals SET revision = random()")

    def _get(self, table: str, key: Row) -> Row | None:
        row = self._connection.execute(f"SELECT * FROM {table} WHERE {_matching(table)}", key).fetchone()
        return None if row is None else tuple(row[len(key) :])

    def _count(self, uses: Sequence[Use], sign: int) -> None:
        for word, bonus in sorted(uses):
            old_uses, old_bonus, imported = self._get("words", word.key) or (0, 0, 0)
            values = max(old_uses + sign, 0), max(old_bonus + sign * bonus, 0), imported
            self.put("words", word.key, values if any(values) else None)
            self._connection.execute("UPDATE totals SET weight = weight + ?", (sum(values[:2]) - old_uses - old_bonus,))

    def _shift_habits(self, choice: WholeChoice) -> None:
        query = "SELECT text, syllables, strength FROM habits WHERE keys = ? AND scheme = ?"
        rows = self._connection.execute(query, (choice.keys, choice.scheme))
        before = {Word(text, syllables): strength for text, syllables, strength in rows}
        after = {word: strength - 1 for word, strength in before.items()}
        own = before.get(choice.word, 0) + choice.picked
        after[choice.word] = HABIT + 1 if own >= HABIT else own
        for word, strength in after.items():
            self.put("habits", (choice.keys, choice.scheme, *word), (strength,) if strength else None)

    def _latin_uses(self, text: str) -> list[Use]:
        """The first use leaves only a checksum, since the letters may be a password."""
        if not text:
            return []
        word = latin_word(text)
        if self._connection.execute("SELECT 1 FROM words WHERE initials = ?", word.key[:1]).fetchone():
            return [Use(word)]
        checksum = (blake2b(text.lower().encode(), digest_size=_CHECKSUM_BYTES).digest(),)
        is_second = self._get("seen_once", checksum) is not None
        self.put("seen_once", checksum, None if is_second else ())
        return [Use(word), Use(word)] if is_second else []


def _matching(table: str) -> str:
    return " AND ".join(f"{column} = ?" for column in schema.KEYS[table])


def _rewrite_around(connection: sqlite3.Connection, table: str, key: Sequence[object]) -> None:
    """Write the neighbours of a row again, in the table's order.

    Within a page, SQLite lays rows down in the order in which they were written, so the bytes of the file would spell
    out what was typed. The reach is random, lest the middle of what was rewritten point to the word.
    """
    columns = schema.KEYS[table]
    order, marks = ", ".join(columns), ", ".join("?" * len(key))
    select = f"SELECT * FROM {table} WHERE ({order})"
    before, after = ([*key, random.randint(_ROWS_IN_A_PAGE, 2 * _ROWS_IN_A_PAGE)] for _ in range(2))
    rows = connection.execute(
        f"{select} < ({marks}) ORDER BY {' DESC, '.join(columns)} DESC LIMIT ?", before
    ).fetchall()
    rows.reverse()
    rows += connection.execute(f"{select} >= ({marks}) ORDER BY {order} LIMIT ?", after)
    if rows:
        ends = rows[0][: len(key)] + rows[-1][: len(key)]
        connection.execute(f"DELETE FROM {table} WHERE ({order}) BETWEEN ({marks}) AND ({marks})", ends)
        schema.insert(connection, table, rows)
