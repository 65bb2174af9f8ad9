"""Tells a file's format, checks what its reader gives, and stores it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from imelm.errors import InputError
from imelm.pinyin.scripts import is_simplified, is_traditional
from imelm.text_files import decode
from imelm.translation import Notice
from imelm.tuning import Tuning
from imelm.user.dictionaries.cell_files import is_cell_file, read_cell_file
from imelm.user.dictionaries.entries import Entry, Item, Phrase, Skipped, numbered_lines
from imelm.user.dictionaries.exporting import is_export, read_export, with_notes
from imelm.user.dictionaries.phrases import read_phrases
from imelm.user.dictionaries.pronouncer import Pronouncer
from imelm.user.dictionaries.rime import read_rime_table
from imelm.user.dictionaries.scripts import are_traditional, simplified
from imelm.user.dictionaries.unreadable import refuse_known_binary
from imelm.user.dictionaries.word_lists import read_word_list
from imelm.user.records import IDEOGRAPH, LONGEST_WORD, Record, Word, is_word, may_be_hidden
from imelm.user.settings_file import add_shortcuts, settings_path
from imelm.user.store import UserStore

MAX_BYTES = 200_000_000
MAX_PHRASES = 5000  # the settings file is read whole whenever it changes
_SAMPLE = 300  # words by which a file is judged
_MOST_FOREIGN = 2 / 3  # of those, with codes that are not their pinyin


@dataclass
class ImportReport:
    added: int = 0  # words
    shortcuts: int = 0  # added to the settings
    known: int = 0  # read well, but there already
    simplified: bool = False  # the file was in traditional characters
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def summary(self) -> Notice:
        summary = Notice("{:,} added, {:,} already known, {:,} skipped", self.added, self.known, len(self.skipped))
        return Notice("{}; {:,} new shortcuts in the settings", summary, self.shortcuts) if self.shortcuts else summary


def import_file(
    store: UserStore, path: Path, encoding: str | None = None, settings_file: Path | None = None
) -> ImportReport:
    """Every good line is added, the words in one transaction; the others are reported."""
    found = _Import(encoding)
    found.read(path)
    records, phrases, report = found.records, found.phrases, found.report
    # In a file of another kind, the odd line passes for a Latin word.
    if len(report.skipped) > len(records) and not phrases and not any(IDEOGRAPH.search(r.text) for r in records):
        raise InputError(Notice("{} holds no word that can be read; line {}: {}", path, *report.skipped[0]))
    if len(phrases) > MAX_PHRASES:
        raise InputError(Notice("{} has more than the limit of {:,} custom phrases", path, MAX_PHRASES))
    if phrases:
        shortcuts = [(phrase.keys, phrase.text) for phrase in sorted(phrases, key=attrgetter("rank"))]
        report.shortcuts = add_shortcuts(settings_file or settings_path(), shortcuts)
    report.added = store.add(records) if records else 0
    report.known = len(records) + len(phrases) - report.added - report.shortcuts
    return report


def add_word(store: UserStore, text: str, pinyin: str = "", replacing: Record | None = None) -> Record:
    """A word that the user enters, in any script. It counts as a correction does; an edited one keeps its counts."""
    entry = Entry(0, text.strip(), pinyin.split())
    if any(map(is_traditional, text)) and not any(map(is_simplified, text)):
        entry = simplified(entry)
    record, *_ = _records(entry, Pronouncer())
    if replacing is None or replacing.hidden:
        store.add([record := record._replace(bonus=Tuning().correction_uses)])
        return record
    record = record._replace(imported=replacing.imported, uses=replacing.uses, bonus=replacing.bonus)
    if record[:2] != replacing[:2]:
        store.replace(Word(*replacing[:2]), record)
    return record


class _Import:
    """Gathers what a file holds, and the tables that it names."""

    def __init__(self, encoding: str | None) -> None:
        self.records: list[Record] = []
        self.phrases: list[Phrase] = []
        self.report = ImportReport()
        self._encoding, self._pronouncer = encoding, Pronouncer()

    def read(self, path: Path, *, follows_imports: bool = True) -> None:
        data = _bytes_of(path)
        if is_cell_file(data):
            self._take(read_cell_file(data, path), path)
            return
        content = _text_of(data, path, self._encoding)
        if is_export(content):
            self._take(read_export(content), path, as_it_is=True)
        elif table := read_rime_table(content):
            self._take(table.items, path)
            for name, line in table.imports.items() if follows_imports else ():  # like Rime, it goes one level down
                if (other := path.parent / f"{name}.dict.yaml") != path:
                    self._read_imported(other, line)
        else:
            phrases = read_phrases(content, path, self._pronouncer.is_pinyin)
            self._take(phrases or read_word_list(numbered_lines(content)), path)

    def _read_imported(self, path: Path, line: int) -> None:
        """One table that is missing, or of another kind, does not hold up the others."""
        first = len(self.report.skipped)
        try:
            self.read(path, follows_imports=False)
            skipped = [Notice("{}, line {}: {}", path.name, *each) for each in self.report.skipped[first:]]
        except OSError as error:
            skipped = [Notice("{}, which import_tables names, cannot be read: {}", path, error.strerror)]
        except InputError as error:
            skipped = [Notice.of_error(error)]
        self.report.skipped[first:] = [Skipped(line, reason) for reason in skipped]

    def _take(self, found: Iterable[Item], path: Path, *, as_it_is: bool = False) -> None:
        """Unless it is to be taken `as_it_is`, the file is first judged as a whole."""
        items, records, skipped = list(found), [], []
        sample = [item for item in items[:: len(items) // _SAMPLE + 1] if isinstance(item, Entry) and not as_it_is]
        spelt = [entry for entry in sample if entry.spelling and IDEOGRAPH.search(entry.text)]
        foreign = sum(not self._pronouncer.is_pinyin(entry.text, " ".join(entry.spelling)) for entry in spelt)
        if foreign > max(len(sample) * _MOST_FOREIGN, 2):
            raise InputError(Notice("{} does not seem to hold pinyin: its codes are not how its words are read", path))
        in_traditional = are_traditional(sample)
        for item in items:
            try:
                if isinstance(item, Entry):
                    records += _records(simplified(item) if in_traditional else item, self._pronouncer)
                elif isinstance(item, Phrase):
                    self.phrases.append(_checked(item))
                else:
                    skipped.append(item)
            except InputError as error:
                skipped.append(Skipped(item.line, Notice.of_error(error)))
        self.records += records
        self.report.skipped += sorted(skipped)
        self.report.simplified |= in_traditional


def _text_of(data: bytes, path: Path, encoding: str | None) -> str:
    refuse_known_binary(data, path)
    text = decode(data, path, encoding).text.rstrip("\0\x1a")
    if "\0" in text:
        raise InputError(Notice("{} is a binary file of a kind that imelm does not know", path))
    return re.sub("\r\n?", "\n", text.replace("\ufeff", ""))  # joined files have byte-order marks in the middle too


def _bytes_of(path: Path) -> bytes:
    with path.open("rb") as file:  # it may be a pipe, which has no size
        if path.stat().st_size <= MAX_BYTES and len(data := file.read(MAX_BYTES + 1)) <= MAX_BYTES:
            return data
    raise InputError(Notice("{} is larger than the limit of {} MB", path, MAX_BYTES // 10**6))


def _records(entry: Entry, pronouncer: Pronouncer) -> list[Record]:
    text = entry.text
    if ("hidden", "1") in entry.notes and may_be_hidden(text):
        return [Record(text, "", hidden=True)]
    if len(text) > LONGEST_WORD:
        raise InputError(Notice("longer than {} characters", LONGEST_WORD))
    readings = [" ".join(syllables) for syllables in pronouncer.readings(text, entry.spelling)]
    has_word = IDEOGRAPH.search(text) or not readings[0].islower()  # a number alone is none
    if not has_word or not is_word(text, readings[0]) or ("hidden", "1") in entry.notes:
        raise InputError(Notice("{!r} is not a word", text))
    if not entry.is_certain and 2 * pronouncer.foreign(text, readings[0].split()) > len(text):  # A 股
        raise InputError(Notice("the letters may be pinyin or part of the word; put a tab between word and pinyin"))
    records = [Record(text, syllables, entry.frequency) for syllables in readings]
    return [with_notes(record, entry.notes) for record in records] if entry.notes else records


def _checked(phrase: Phrase) -> Phrase:
    if not phrase.text or not re.fullmatch("[A-Za-z]+", phrase.keys):
        raise InputError(Notice("a shortcut needs keys from a to z, and some text"))
    return phrase._replace(keys=phrase.keys.lower())
