"""From the converter's candidates to the menu: the user's script, shortcuts, emoji, the date and the time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from imelm.candidate import Candidate
from imelm.composer.menu import Entry
from imelm.pinyin.lexicon import Lexicon
from imelm.pinyin.scripts import forms
from imelm.user.settings import Settings

_REACH = 2  # only one of the first candidates brings extras, so that they do not crowd the page
_CLOCK_WORDS: dict[tuple[str, ...], str] = {("ri", "qi"): "日期", ("shi", "jian"): "时间"}


def menu_entries(
    candidates: Iterable[Candidate], keys: str, before: str, settings: Settings, lexicon: Lexicon
) -> Iterator[Entry]:
    seen = set()
    if shortcut := settings.shortcuts.get(keys):
        seen.add(shortcut)
        yield Entry(Candidate(shortcut, 0, (keys,), (len(keys),)), None)
    extras: list[str] = []
    clock_word = ""
    for place, candidate in enumerate(candidates):
        for text in forms(candidate.text, settings.script, before):
            if text not in seen:
                seen.add(text)
                yield Entry(candidate if text == candidate.text else replace(candidate, text=text), candidate)
        if extras or place >= _REACH:
            continue
        if not place:
            clock_word = _CLOCK_WORDS.get(candidate.syllables, "") if len(keys) >= 4 else ""  # not from initials
        if clock_word:  # after the word itself, or where it would be if context had not pushed it down
            extras = _clock(clock_word) if candidate.text == clock_word or place == _REACH - 1 else []
        elif settings.emoji and candidate.ends[-1] == len(keys) and not candidate.corrected:
            extras = lexicon.emoji.get(candidate.text, [])
        for extra in extras:
            yield Entry(Candidate(forms(extra, settings.script)[0], candidate.log_prob, (keys,), (len(keys),)), None)


def _clock(word: str) -> list[str]:
    now = datetime.now()
    if word == "日期":
        return [f"{now.year}年{now.month}月{now.day}日", f"{now:%Y-%m-%d}"]
    return [f"{now:%H:%M}", f"{now.hour}点{now.minute:02}分"]
