"""What the keys that do not spell put in the text."""

import re

_CHINESE = {
    ",": "，", ".": "。", "?": "？", "!": "！", ":": "：", ";": "；", "\\": "、", "(": "（", ")": "）", "[": "【",
    "]": "】", "{": "「", "}": "」", "<": "《", ">": "》", "^": "……", "_": "——", "$": "￥", "`": "·", "~": "～",
}  # fmt: skip
_QUOTES = {'"': ("“", "”"), "'": ("‘", "’")}
_FULL_WIDTH = {point: point + 0xFEE0 for point in range(0x21, 0x7F)} | {0x20: 0x3000}

NUMBER_MARKS = ".:,"  # between digits, these stay as typed
_ADDRESS_OPENING = re.compile(r"www\.|(https?|ftps?|file|ssh|mailto):|.+@")
_NOT_IN_ADDRESS = ',;!"()<>\\^'
_IN_WORD = "-+#&'._"


def chinese_mark(key: str, before: str) -> str:
    """A quote closes if the paragraph has one open, so it is right after a click or a deletion too."""
    if key not in _QUOTES:
        return _CHINESE.get(key, key)
    opening, closing = _QUOTES[key]
    paragraph = before.rpartition("\n")[2]
    return closing if paragraph.rfind(opening) > paragraph.rfind(closing) else opening


def full_width(text: str) -> str:
    return text.translate(_FULL_WIDTH)


def is_address(typed: str) -> bool:
    """Whether this is the start of a web or mail address."""
    return bool(_ADDRESS_OPENING.match(typed)) or typed.startswith("@")


def continues_literal(typed: str, key: str, before: str) -> bool:
    """Whether the key belongs to a capitalised word or an address that is being typed."""
    if not key.isascii() or key == " " or typed[-1] + key == ".." or chinese_mark(key, before) == "’":
        return False
    return key not in _NOT_IN_ADDRESS if is_address(typed + key) else key.isalnum() or key in _IN_WORD
