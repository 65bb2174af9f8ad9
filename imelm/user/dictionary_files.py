"""Reads the dictionary files of imelm, Rime, libime and ibus-libpinyin, and plain lists; writes imelm's."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from imelm.errors import InputError
from imelm.files import write_atomically
from imelm.pinyin.lexicon import load_lexicon
from imelm.pinyin.scripts import to_simplified
from imelm.search.words.source import LONGEST_WORD
from imelm.translation import Notice
from imelm.user.pronouncer import Pronouncer
from imelm.user.store import HABIT, Record, UserStore

MAX_BYTES = 200_000_000
_SAMPLE = 300  # words by which a file is judged
_MAX_COUNT = 10**12
_HEADER = "# imelm words: text, pinyin, count, and what imelm has learned\n"
_NUMBER = re.compile(r"[-+]?(\d+(,\d{3})*\.?\d*|\.\d+)([eE][-+]?\d+)?%?")
_CSV_MARKS = str.maketrans('",;', "   ")
_COMMENT = re.compile(r"\s#.*")
_YAML_HEADER = re.compile(r"(?:[ \t]*(?:#.*)?\n)*(?:---[ \t]*\n|(?=name:))(?s:(.*?))^\.\.\.[ \t]*$", re.MULTILINE)
_YAML_COLUMNS = re.compile(r"^columns:(.*(?:\n[ \t]*[-#].*)*)", re.MULTILINE)
_PUBLISHED_COLUMNS = {"text", "code", "weight"}


@dataclass
class ImportReport:
    added: int = 0
    known: int = 0  # read well, but there already
    simplified: bool = False  # the file was in traditional characters
    skipped: list[tuple[int, str]] = field(default_factory=list)  # line number and reason

    @property
    def summary(self) -> Notice:
        return Notice("{:,} added, {:,} already known, {:,} skipped", self.added, self.known, len(self.skipped))


def import_file(store: UserStore, path: Path, encoding: str = "utf-8") -> ImportReport:
    """Every good line is added, in one transaction; the others are reported."""
    report, pronouncer, records = ImportReport(), Pronouncer(load_lexicon()), []
    content = _read(path, encoding)
    for number, line in _lines(content):
        try:
            records.append(_record(line, pronouncer))
        except InputError as error:
            report.skipped.append((number, str(error)))
    if report.skipped and not records:
        number, reason = report.skipped[0]
        raise InputError(f"{path} holds no word that can be read; line {number}: {reason}")
    if not records and "import_tables:" in content:
        raise InputError(f"{path} only names other dictionaries, under import_tables; import those files")
    if not content.startswith(_HEADER):  # an export comes back exactly as it was
        sample = [record for record in records[:: len(records) // _SAMPLE + 1] if record.syllables]
        foreign = sum(not pronouncer.are_its_own(record.text, record.syllables.split()) for record in sample)
        if foreign > max(len(sample) / 2, 2):
            raise InputError(f"{path} does not seem to hold pinyin: most of its codes are not how the words are read")
        # The Composer keeps words in simplified script. A few traditional characters are names, and stay.
        if sum(_simplified(record.text) != record.text for record in sample) > max(len(sample) / 4, 1):
            records = [record._replace(text=_simplified(record.text)) for record in records]
            report.simplified = True
    report.added = store.add(records)
    report.known = len(records) - report.added
    return report


def export_file(store: UserStore, path: Path) -> int:
    if path.exists() and store.path.exists() and path.samefile(store.path):
        raise InputError(f"{path} is the store itself; name another file")
    records = store.records()
    write_atomically(path, "".join([_HEADER, *format_records(records)]).encode(), private=True)
    return len(records)


def format_records(records: Iterable[Record]) -> Iterator[str]:
    """The first three columns are those of Rime's text export."""
    for record in records:
        notes = [f"uses={record.uses}"] if record.uses else []
        notes += [f"habit={keys}:{strength}" for keys, strength in record.habits]
        if record.hidden:
            yield f"{record.text}\thidden=1\n"
        else:
            yield ("\t".join([record.text, record.syllables, str(record.imported + record.uses), *notes]) + "\n")


def _simplified(text: str) -> str:
    return to_simplified(text, "traditional")


def _read(path: Path, encoding: str) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        return path.read_text(encoding).replace("\ufeff", "")
    except UnicodeError as error:
        hint = "name its encoding, such as gb18030 or utf-16"
        raise InputError(f"{path} is not {encoding} text; {hint}") from error
    except LookupError as error:
        raise InputError(f"there is no encoding called {encoding!r}") from error


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Numbered, without comments, blank lines or a Rime header."""
    first, columns = 1, []
    if header := _YAML_HEADER.match(text):
        first, text = header[0].count("\n") + 1, text[header.end() :]
        if listed := _YAML_COLUMNS.search(header[1]):
            columns = re.findall(r"\w+", re.sub("#.*", "", listed[1]))
    # Fields are told apart by their look, so only a column that looks like pinyin but is not needs its place.
    unwanted = {place for place, name in enumerate(columns) if name not in _PUBLISHED_COLUMNS}
    for number, line in enumerate(text.split("\n"), first):
        if unwanted:
            line = "\t".join(cell for place, cell in enumerate(line.split("\t")) if place not in unwanted)
        line = line.strip()
        if line and line[0] != "#":
            yield number, _COMMENT.sub("", line) if "#" in line else line


def _record(line: str, pronouncer: Pronouncer) -> Record:
    if line.endswith("\thidden=1"):
        return Record(line.removesuffix("\thidden=1"), "", hidden=True)
    texts, spelling, notes, counts = [], [], [], []
    for cell in (line.replace('"', " ") if "\t" in line else line.translate(_CSV_MARKS)).split():
        if cell in pronouncer.syllables:
            spelling.append(cell)
        elif "=" in cell:
            notes.append(cell.partition("=")[::2])
        elif max(cell) >= "\u3007" and not _NUMBER.fullmatch(cell) and not "\uff01" <= min(cell) <= "\uff5e":
            texts.append(cell)
        elif _NUMBER.fullmatch(cell):
            counts.append(_count(cell))
        else:
            spelling.append(cell)
    if len(texts) != 1:
        raise InputError("more than one word on the line" if texts else "no Chinese word on the line")
    if len(counts) > 1:
        raise InputError("more than one number on the line")
    if len(texts[0]) > LONGEST_WORD:
        raise InputError(f"longer than {LONGEST_WORD} characters")
    record = Record(texts[0], " ".join(pronouncer.checked(texts[0], spelling)), max(counts, default=1))
    return _with_notes(record, notes) if notes else record


def _count(cell: str) -> int:
    """libime's number is a cost, and may be zero or negative; any word counts at least once."""
    number = float(cell.rstrip("%").replace(",", ""))
    return math.ceil(min(max(number, 1), _MAX_COUNT))


def _with_notes(record: Record, notes: list[tuple[str, str]]) -> Record:
    for name, value in notes:
        keys, _, number = value.rpartition(":")
        if name in ("c", "uses", "habit") and not re.fullmatch(r"-?[0-9]{1,12}", number):
            raise InputError(f"{name}= needs a whole number")
        if name == "c":  # Rime's count of commits
            if int(number) < 0:
                raise InputError("marked as deleted")
            record = record._replace(imported=_count(number))
        elif name == "uses":
            uses = max(int(number), 0)
            record = record._replace(uses=uses, imported=max(record.imported - uses, 0))
        elif name == "habit":
            record = record._replace(habits=(*record.habits, (keys, min(max(int(number), 1), HABIT + 1))))
    return record
