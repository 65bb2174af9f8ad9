"""Traditional characters. The model knows simplified ones, so text is converted on its way in and out."""

from collections.abc import Callable
from functools import cache, lru_cache

_CONVERSIONS = {"traditional": ("s2tw", "tw2s"), "hong-kong": ("s2hk", "hk2s")}
_BIG5_COMMON = b"\xa4\x40", b"\xc6\x7e"
_PHRASE_REACH = 4  # characters before a word that can settle its form: 头 makes 发 into 髮


@cache
def _conversion(name: str) -> Callable[[str], str]:
    from opencc import OpenCC  # slow to load, and most typists never need it

    convert = OpenCC(name).convert
    # It takes only what UTF-8 can hold, and stops at a NUL.
    return lambda text: str(convert(text.encode(errors="replace").decode().replace("\0", "?")))


@lru_cache(1)  # the Composer asks again for the same context at every key
def to_simplified(text: str, script: str) -> str:
    return _conversion(_CONVERSIONS[script][1])(text) if script in _CONVERSIONS else text


def forms(text: str, script: str, before: str = "") -> list[str]:
    """How the text is written, likeliest first. Both it and what stands `before` it are simplified."""
    if script not in _CONVERSIONS:
        return [text]
    converted = _conversion(_CONVERSIONS[script][0])(before[-_PHRASE_REACH:] + text)[-len(text) :]
    # 后, 范 and 于 stand for 後, 範 and 於, but are everyday traditional characters too.
    is_its_own = len(text) == 1 and _BIG5_COMMON[0] <= text.encode("big5", "ignore") <= _BIG5_COMMON[1]
    return [converted, text] if is_its_own else [converted]
