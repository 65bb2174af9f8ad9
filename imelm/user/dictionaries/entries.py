"""What the readers of the formats give."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from imelm.translation import Notice

NUMBER = re.compile(r"[-+]?(\d+(,\d{3})*\.?\d*|\.\d+)([eE][-+]?\d+)?%?")
_MAX_COUNT = 10**12


class Entry(NamedTuple):
    """A word as the file has it, not yet checked."""

    line: int  # in a binary file, its place among the words
    text: str
    spelling: Sequence[str] = ()  # pinyin in any form that people write, split at its spaces
    frequency: int = 1
    notes: Sequence[tuple[str, str]] = ()  # name and value, from Rime's snapshots and imelm's exports
    is_certain: bool = True  # tabs or the format itself part the text from the pinyin, and not mere spaces


class Phrase(NamedTuple):
    """Any text, for keys that need not be its pinyin."""

    line: int
    keys: str
    text: str
    rank: float = 0  # among those with the same keys, the lowest is first


class Skipped(NamedTuple):
    line: int
    reason: Notice


Item = Entry | Phrase | Skipped


def numbered_lines(text: str, first: int = 1) -> Iterator[tuple[int, str]]:
    """Without blank lines and comments. Rime's `# no comment` makes those that follow it entries."""
    has_comments = True
    for number, line in enumerate(text.split("\n"), first):
        if has_comments and line.lstrip(' "').startswith("#"):
            has_comments = line.strip() != "# no comment"
        elif line.strip(' \t\u3000,;"'):
            yield number, line


def frequency_of(cell: str) -> int:
    """libime's number is a cost, and may be zero or negative; any word counts at least once."""
    return math.ceil(min(max(number_of(cell), 1), _MAX_COUNT))


def number_of(cell: str) -> float:
    return float(cell.rstrip("%").replace(",", ""))
