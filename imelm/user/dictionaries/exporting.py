"""imelm's own form, which imports as the same store. Its first three columns are those of Rime's text export."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from imelm.errors import InputError
from imelm.files import write_atomically
from imelm.pinyin.scripts import TRADITIONAL_SCRIPTS
from imelm.translation import Notice
from imelm.user.dictionaries.entries import NUMBER, Entry, Item, frequency_of, numbered_lines
from imelm.user.dictionaries.word_lists import read_word_list
from imelm.user.records import HABIT, Habit, Record
from imelm.user.schema import schemes_of, uses_and_bonus
from imelm.user.store import UserStore

_HEADER = "# imelm words: text, pinyin, count, and what imelm has learned\n"
# A spreadsheet would take a cell that starts so for a formula or a quotation, and an import for a comment.
_ESCAPED = tuple("=+-@\"'#＝＋－＠")
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,12}")


def export_file(store: UserStore, path: Path) -> int:
    if path.exists() and store.path.exists() and path.samefile(store.path):
        raise InputError(Notice("{} is the store itself; name another file", path))
    records = store.records()
    write_atomically(path, "".join([_HEADER, *format_records(records)]).encode(), private=True)
    return len(records)


def format_records(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        cells = ["hidden=1"] if record.hidden else [record.syllables, str(record.imported + record.uses)]
        cells += [f"used={record.uses}"] * bool(record.uses) + [f"bonus={record.bonus}"] * bool(record.bonus)
        cells += [f"habit={scheme}:{keys}:{strength}" for scheme, keys, strength in record.habits]
        cells += [f"{script}={form}" for script, form in record.forms]
        yield "\t".join(["'" * record.text.startswith(_ESCAPED) + record.text, *cells]) + "\n"


def is_export(content: str) -> bool:
    return content.split(maxsplit=3)[:3] == _HEADER.split()[:3]


def read_export(content: str) -> Iterator[Item]:
    added = []  # by hand, in any form
    for number, line in numbered_lines(content):
        text, *cells = line.strip().split("\t")
        notes = [(name, value) for name, equals, value in (cell.strip().partition("=") for cell in cells) if equals]
        if len(cells) > 1 and NUMBER.fullmatch(cells[1].strip()):
            yield Entry(number, text.removeprefix("'").strip(), cells[0].split(), frequency_of(cells[1]), notes)
        elif ("hidden", "1") in notes:
            yield Entry(number, text.removeprefix("'").strip(), notes=notes)
        else:
            added.append((number, line))
    yield from read_word_list(added)


def with_notes(record: Record, notes: Sequence[tuple[str, str]]) -> Record:
    """What a line says after its count."""
    for name, value in notes:
        if name in TRADITIONAL_SCRIPTS and len(value) == len(record.text):
            record = record._replace(forms=(*record.forms, (name, value)))
        elif name in ("c", "uses", "used", "bonus", "habit"):
            *parts, number = value.split(":")
            if not _WHOLE_NUMBER.fullmatch(number) or (name == "habit" and len(parts) not in (1, 2)):
                raise InputError(Notice("{}= needs a whole number", name))
            record = _with_number(record, name, parts, int(number))
    return record


def _with_number(record: Record, name: str, parts: list[str], number: int) -> Record:
    if name == "c":  # Rime's count of commits
        if number < 0:
            raise InputError(Notice("marked as deleted"))
        return record._replace(imported=max(number, 1))
    number = max(number, 0)
    if name == "habit":
        *schemes, keys = parts  # format 1 names no scheme
        strength = min(max(number, 1), HABIT + 1)
        habits = [Habit(scheme, keys, strength) for scheme in schemes or schemes_of(keys, record.syllables)]
        return record._replace(habits=(*record.habits, *habits))
    if name == "bonus":
        return record._replace(bonus=number)
    uses, bonus = uses_and_bonus(number) if name == "uses" else (number, record.bonus)  # format 1 has their sum
    return record._replace(uses=uses, bonus=bonus, imported=max(record.imported - number, 0))
