"""The date and the time."""

from datetime import datetime

from imelm.candidates.sources.source import Kind, Offer, Query

_WORDS: dict[tuple[str, ...], str] = {("ri", "qi"): "日期", ("shi", "jian"): "时间"}


def offers(query: Query) -> list[Offer]:
    word, now = _WORDS.get(query.leaders[0].syllables), datetime.now()
    if not word or len(query.keys) < 4:
        return []
    dates, times = (
        [f"{now.year}年{now.month}月{now.day}日", f"{now:%Y-%m-%d}"],
        [f"{now:%H:%M}", f"{now.hour}点{now.minute:02}分"],
    )
    return [
        Offer(text, Kind.CLOCK, 1 + (query.leaders[0].text != word)) for text in (dates if word == "日期" else times)
    ]
