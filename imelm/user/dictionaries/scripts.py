"""Dictionaries in traditional characters. Words are stored in simplified ones, which are what the model reads."""

from collections.abc import Sequence

from imelm.pinyin.listed_words import listing
from imelm.pinyin.scripts import NAME_CHARACTERS, TRADITIONAL_SCRIPTS, is_simplified, is_traditional, to_simplified
from imelm.pinyin.traditional import forms
from imelm.user.dictionaries.entries import Entry
from imelm.user.records import LONGEST_WORD


def are_traditional(entries: Sequence[Entry]) -> bool:
    """One odd character, or a few among simplified ones, are how somebody's name is written."""
    text = "".join(entry.text for entry in entries)
    return sum(map(is_traditional, text)) > max(sum(map(is_simplified, text)), 1)


def simplified(entry: Entry) -> Entry:
    written = entry.text
    text = to_simplified(written, "traditional")
    if not NAME_CHARACTERS.isdisjoint(written) and not listing(text):  # 昇華 is 升华, but 劉昇 is 刘昇
        text = "".join(old if old in NAME_CHARACTERS else new for old, new in zip(written, text, strict=True))
    # Where the file keeps a character that is usually converted, as in 于 and 台, it is to be shown so.
    notes = list(entry.notes)
    for script in TRADITIONAL_SCRIPTS if 1 < len(text) <= LONGEST_WORD else ():
        usual = forms([text], script)[0]
        form = "".join(
            old if each != old == new and old in forms([old], script) else each
            for old, new, each in zip(written, text, usual, strict=True)
        )
        notes += [(script, form)] * (form != usual)
    return entry._replace(text=text, notes=notes)
