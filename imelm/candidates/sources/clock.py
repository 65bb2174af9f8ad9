"""The date, the time and the weekday."""

from datetime import date, datetime, timedelta

from imelm.candidates.sources.source import LEADERS, Kind, Offer, Query

_INITIALS = {"rq": "日期", "sj": "时间", "xq": "星期"}
_SOUNDS = {"ri'qi": "日期", "shi'jian": "时间", "xing'qi": "星期"}
_DAYS = {"前天": -2, "昨天": -1, "今天": 0, "明天": 1, "后天": 2}


def clock(query: Query) -> list[Offer]:
    first, sounds = query.leaders[0], query.sounds
    if first.text in _DAYS and sounds:  # an everyday word, so the date keeps out of the way
        day = datetime.now() + timedelta(_DAYS[first.text])
        return [Offer(text, Kind.CLOCK, LEADERS - 1) for text in _dates(day)]
    is_syllable = len(first.syllables) == 1 and not first.text.isascii()  # as two keys are in shuangpin
    word = _SOUNDS.get(sounds[0]) if sounds else None
    if not (word := word or (None if is_syllable else _INITIALS.get(query.keys))):
        return []
    now = datetime.now()
    texts = {
        "日期": _dates(now),
        "时间": [f"{now:%H:%M}", f"{now.hour}点{now.minute:02}分"],
        "星期": [name + "一二三四五六日"[now.weekday()] for name in ("星期", "周")],
    }
    # After the word itself, or where it would be if context had not pushed it down.
    return [Offer(text, Kind.CLOCK, 1 if first.text == word else 2) for text in texts[word]]


def _dates(day: date) -> list[str]:
    return [f"{day.year}年{day.month}月{day.day}日", f"{day:%Y-%m-%d}"]
