"""What the keys that do not spell put in the text."""

import re

_CHINESE = {
    ",": "，", ".": "。", "?": "？", "!": "！", ":": "：", ";": "；", "\\": "、", "(": "（", ")": "）", "[": "【",
    "]": "】", "{": "「", "}": "」", "<": "《", ">": "》", "^": "……", "_": "——", "$": "￥", "`": "·", "~": "～",
}  # fmt: skip
_QUOTES = {'"': ("“", "”"), "'": ("‘", "’")}
_FULL_WIDTH = {point: point + 0xFEE0 for point in range(0x21, 0x7F)} | {0x20: 0x3000}

NUMBER_MARKS = ".:,"  # between digits, these stay as typed
_LIST_NUMBER = re.compile(r"\s*(\d{1,2}[.．])*\d{1,2}")


def chinese_mark(key: str, before: str) -> str:
    """A quote closes if the paragraph has one open, so it is right after a click or a deletion too."""
    if key not in _QUOTES:
        return _CHINESE.get(key, key)
    opening, closing = _QUOTES[key]
    paragraph = before.rpartition("\n")[2]
    return closing if paragraph.rfind(opening) > paragraph.rfind(closing) else opening


def full_width(text: str) -> str:
    return text.translate(_FULL_WIDTH)


def is_list_number(before: str) -> bool:
    """Whether the line so far numbers an item or a section, so that a dot after it is no full stop."""
    return bool(_LIST_NUMBER.fullmatch(before.rpartition("\n")[2]))
