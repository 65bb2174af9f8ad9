"""The plain values that go into the store and come out of it, and what counts as a word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

LONGEST_WORD = 32  # characters; the search finds none with more syllables
# A word's strength for some keys rises by one with each pick and falls by one with each pick of a rival.
# The third pick takes it one past the threshold, so that a single stray pick leaves it a habit.
HABIT = 3
LETTERED = "+"  # before the initials of words that hold letters, so that those are filed together
_IDEOGRAPHS = "〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # wider than what the model knows
IDEOGRAPH = re.compile(f"[{_IDEOGRAPHS}]")
_CHINESE = re.compile(f"[{_IDEOGRAPHS}]{{1,{LONGEST_WORD}}}")
_KEYED = f"A-Za-z0-9{_IDEOGRAPHS}"
KEYED = re.compile(f"[{_KEYED}]")  # a character that has a syllable
_PIECE = re.compile(f"[^{_KEYED}]*[{_KEYED}](?:[^{_KEYED}]+$)?")
_SYLLABLES = re.compile("[A-Za-z]+( [A-Za-z]+)*")
_MARKUP = re.compile(r"[=`<>{}[\]|\\]")  # tells of a web page, a program or a formula
_LETTERS_OR_SYMBOLS = re.compile(rf"[A-Za-z]+|[^\s{_KEYED}]+")


class Word(NamedTuple):
    text: str
    # With spaces between them. A letter stands as its capital, a digit is read out, and a symbol has none:
    # `san D da yin` for 3D打印.
    syllables: str

    @property
    def key(self) -> tuple[str, str, str]:
        return initials_of(self.syllables.split()), self.syllables, self.text


class Habit(NamedTuple):
    scheme: str
    keys: str
    strength: int


class Record(NamedTuple):
    """All that is known of a word. One that is only hidden has no syllables."""

    text: str
    syllables: str
    imported: int = 0  # its count in another dictionary
    uses: int = 0  # how often it was committed
    bonus: int = 0  # what corrections add to that, when its probability is worked out
    habits: tuple[Habit, ...] = ()
    forms: tuple[tuple[str, str], ...] = ()  # a traditional script, and how the user writes the word in it
    hidden: bool = False


class Use(NamedTuple):
    word: Word
    bonus: int = 0


class WholeChoice(NamedTuple):
    """A word that was taken for all of the keys, which is how habits are made."""

    scheme: str
    keys: str
    word: Word
    picked: bool


@dataclass
class Update:
    """What one commit changes in the store."""

    uses: list[Use] = field(default_factory=list)
    whole_choice: WholeChoice | None = None
    forms: dict[tuple[str, str], str] = field(default_factory=dict)  # by text and script
    chosen: list[str] = field(default_factory=list)  # texts that are no longer to be hidden; never stored
    latin: str = ""  # a word of letters; it is stored from its second use


def initials_of(syllables: Sequence[str]) -> str:
    """What words are filed under."""
    initials = "".join([syllable[0] for syllable in syllables])
    return initials if initials.islower() else LETTERED + initials


def pieces_of(text: str) -> list[str]:
    """The text for each syllable. A symbol goes with the character after it: 卡, 尔, ·马, 克, 思."""
    return _PIECE.findall(text)


def latin_word(text: str) -> Word:
    return Word(text, " ".join(text.upper()))


def is_word(text: str, syllables: str) -> bool:
    count = syllables.count(" ") + 1 if _SYLLABLES.fullmatch(syllables) else -1
    if _CHINESE.fullmatch(text):
        return len(text) == count
    return _is_one_short_line(text) and not _MARKUP.search(text) and len(pieces_of(text)) == count


def may_be_hidden(text: str) -> bool:
    """A Chinese word, a Latin one or a symbol: nothing with the shape of a time, an address or a note."""
    return bool(_CHINESE.fullmatch(text) or (_is_one_short_line(text) and _LETTERS_OR_SYMBOLS.fullmatch(text)))


def _is_one_short_line(text: str) -> bool:
    return len(text) <= LONGEST_WORD and text == text.strip() and text.replace("\u200d", "").isprintable()
