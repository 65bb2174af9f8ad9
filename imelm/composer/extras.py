"""From the converter's candidates to the menu: the user's script, shortcuts, emoji, the date and the time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from imelm.candidate import Candidate
from imelm.composer.menu import Entry
from imelm.composer.script import to_script
from imelm.lexicon import Lexicon
from imelm.settings import Settings

_REACH = 2  # only one of the first candidates brings extras, so that they do not crowd the page


def menu_entries(
    candidates: Iterable[Candidate], keys: str, before: str, settings: Settings, lexicon: Lexicon
) -> Iterator[Entry]:
    seen = set()
    if shortcut := settings.shortcuts.get(keys):
        seen.add(shortcut)
        yield Entry(Candidate(shortcut, 0, (keys,), (len(keys),)), None)
    extras: list[str] = []
    for place, candidate in enumerate(candidates):
        text = to_script(candidate.text, settings.script, before)
        if text not in seen:
            seen.add(text)
            yield Entry(candidate if text == candidate.text else replace(candidate, text=text), candidate)
        if not extras and place < _REACH and candidate.ends[-1] == len(keys) and not candidate.corrected:
            extras = _clock(candidate.text) or (
                lexicon.emoji.get(candidate.text, []) if settings.emoji else []
            )
            for extra in extras:
                yield Entry(replace(candidate, text=to_script(extra, settings.script)), None)


def _clock(word: str) -> list[str]:
    if word not in ("日期", "时间"):
        return []
    now = datetime.now()
    if word == "日期":
        return [f"{now.year}年{now.month}月{now.day}日", f"{now:%Y-%m-%d}"]
    return [f"{now:%H:%M}", f"{now.hour}点{now.minute:02}分"]
