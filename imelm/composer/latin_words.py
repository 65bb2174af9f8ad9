"""Finds the Latin words that may be learned. Letters that stand alone, or hold a digit or an @, may be a password."""

import re

from imelm.han import HAN

_IN_TOKEN = r"[!-~]"  # any ASCII but a space
_AFTER_HAN = rf"(?<={HAN})[A-Za-z]{{2,}}(?!{_IN_TOKEN})"
_BEFORE_HAN = rf"(?<!{_IN_TOKEN})(?<!{HAN})[A-Za-z]{{2,}}(?={HAN})"
_INSIDE_CHINESE = re.compile(f"({_AFTER_HAN})|{_BEFORE_HAN}")
_REACH = 40  # characters before a commit that a word may start at


def latin_words_in(text: str, fresh: int) -> list[str]:
    """Those that the last `fresh` characters of the text have put beside a Han character."""
    start = len(text) - fresh
    found = _INSIDE_CHINESE.finditer(text, max(start - _REACH, 0))
    return [word[0] for word in found if (word.start() if word[1] else word.end()) >= start]
