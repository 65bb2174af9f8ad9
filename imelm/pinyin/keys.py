"""Pinyin as people write it, turned into the keys that would type it."""

import re
import unicodedata

from imelm.errors import InputError
from imelm.pinyin.spelling import Spelling

_TONE_MARKS = dict.fromkeys(map(ord, "\u0300\u0301\u0304\u0306\u030c"))
_MIXED_CASE = re.compile(r"(?:[a-z;'\s]|[A-Z][0-9]*)*")
_ACRONYM = re.compile("[A-Z](?:[A-Z]|$)")
_BREAK = re.compile(r"(?:(?<=[a-z])[0-5](?![0-9])|[\s'’‘\-\ufeff])+")


def normalise_keys(written: str, letters: str) -> str:
    """Lower case, ü as v, no tones; an apostrophe wherever a space or a tone digit ended a syllable."""
    keys = written.lower()
    if not keys.isascii():
        keys = unicodedata.normalize("NFKD", keys).replace("u\u0308", "v").translate(_TONE_MARKS)
    keys = _BREAK.sub("'", keys.replace("u:", "v")).strip("'")
    if stray := keys.strip(letters + "'"):
        raise InputError(f"{stray[0]!r} is not a pinyin letter; keys are a to z, with ' between syllables")
    return keys


def keys_with_capitals(written: str, spelling: Spelling) -> str:
    """As `normalise_keys`, but capitals stay unless they are only a way to write pinyin: NIHAO, Běijīng, Ni Hao."""
    if _MIXED_CASE.fullmatch(written) and written not in (written.lower(), written.upper()):
        keys = re.sub(r"[\s']+", "'", written).strip("'")
        for word in keys.split("'"):
            if not spelling.spells(word.lower()) or (_ACRONYM.search(word) and not word.isupper()):
                return keys
    return normalise_keys(written, spelling.scheme.letters)


def shared_length(first: str, second: str) -> int:
    """For how many keys the two agree."""
    if second.startswith(first):
        return len(first)
    return next((index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), len(second))
