"""The store's tables, and the way to them from each earlier format."""

import re
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from imelm.pinyin.schemes import SCHEMES
from imelm.user.records import may_be_hidden

FORMAT_VERSION = 2  # a change to the tables raises it, and brings a tested migration
APPLICATION_ID = int.from_bytes(b"imlm")
PAGE_SIZE = 512  # small, since each commit rewrites the pages around its words
# No table has row ids or times, which would tell the order of someone's words.
KEYS = {
    "words": ("initials", "syllables", "text"),
    "habits": ("keys", "scheme", "text", "syllables"),
    "forms": ("text", "script"),
    "hidden": ("text",),
    "seen_once": ("checksum",),  # of Latin words
}
_VALUES = {
    "words": ("uses INTEGER", "bonus INTEGER", "imported INTEGER"),
    "habits": ("strength INTEGER",),
    "forms": ("form TEXT",),
}
_FORMAT_1_BONUS = 9  # it counted a correction as ten uses

Row = tuple[Any, ...]
Tables = Mapping[str, Iterable[Row]]


def create(connection: sqlite3.Connection, tables: Tables) -> None:
    for name, key in KEYS.items():
        columns = ", ".join([*key, *(f"{column} NOT NULL" for column in _VALUES.get(name, ()))])
        connection.execute(f"CREATE TABLE {name} ({columns}, PRIMARY KEY ({', '.join(key)})) WITHOUT ROWID")
        insert(connection, name, sorted(tables.get(name, ())))
    # The weight is all uses and bonuses. The revision changes with whatever a typist keeps in memory.
    connection.execute("CREATE TABLE totals (weight INTEGER NOT NULL, revision INTEGER NOT NULL)")
    connection.execute("INSERT INTO totals SELECT total(uses + bonus), random() FROM words")
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def insert(connection: sqlite3.Connection, table: str, rows: Sequence[Row]) -> None:
    if rows:
        connection.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def migrate(connection: sqlite3.Connection) -> None:
    """From format 1, inside a transaction."""
    old = {name: connection.execute(f"SELECT * FROM {name}").fetchall() for name in ("words", "habits", "hidden")}
    for name in (*old, "totals"):
        connection.execute(f"DROP TABLE {name}")
    create(connection, upgraded(old))


def upgraded(old: Tables) -> dict[str, list[Row]]:
    """The rows of format 1 as they are now."""
    return {
        "words": [(*key, *uses_and_bonus(weight), imported) for *key, weight, imported in old["words"]],
        "habits": [
            (keys, scheme, text, syllables, strength)
            for keys, text, syllables, strength in old["habits"]
            for scheme in schemes_of(keys, syllables)
        ],
        "hidden": [row for row in old["hidden"] if may_be_hidden(*row)],  # it could hold a shortcut or the time
    }


def uses_and_bonus(weight: int) -> tuple[int, int]:
    """Format 1 kept only their sum. A word that is high enough is taken to have been corrected once."""
    bonus = _FORMAT_1_BONUS * (weight > _FORMAT_1_BONUS)
    return weight - bonus, bonus


def schemes_of(keys: str, syllables: str) -> list[str]:
    """Format 1 did not say in which scheme a habit was made, so it goes to those in which its keys spell its word."""

    def spells(name: str) -> bool:
        scheme, (*opening, last) = SCHEMES[name], syllables.split()
        # Shuangpin has two keys for each syllable, so only the last can be cut short.
        ways = [{*scheme.codes(each), *(scheme.initials(each) if name == "pinyin" else ())} for each in opening]
        ways.append({code[:length] for code in scheme.codes(last) for length in range(1, len(code) + 1)})
        return bool(re.fullmatch("".join(f"(?:{'|'.join(way)})'?" for way in ways), keys))

    return list(filter(spells, SCHEMES)) or ["pinyin"]
