"""Traditional characters to simplified ones, which are all that the model knows. `traditional` is the way back."""

import math
import re
from collections.abc import Callable
from functools import cache, lru_cache

from imelm.han import HAN

TRADITIONAL_SCRIPTS = {"traditional": "s2tw", "hong-kong": "s2hk"}  # with OpenCC's name for the way there
# The 2013 standard keeps these for names, though in other words each is the old form of another character.
NAME_CHARACTERS = frozenset("昇陞甦堃淼喆犇蒐邨氾迺麴祕脩剋吒仝皙叚勠菉絜扞筦釐徵椀")
# These too belong to both scripts: 著名 and 乾隆 are simplified text, but 看著 and 乾淨 are not.
_SHARED = NAME_CHARACTERS | frozenset("著乾瞭藉夥拚捱摺榘菸薹袷醣麽")
_TRADITIONAL_IN_GB = frozenset("後於")
_TAIWAN_VARIANTS = str.maketrans("痺睪簷顎鯰", "痹睾檐颚鲶")  # Hong Kong's table, which is the safer one, lacks them
_HAN_RUN = re.compile(f"{HAN}+")


@cache
def conversion(name: str) -> Callable[[str], str]:
    """One of OpenCC's, for the Han characters only. It keeps the length."""
    from opencc import OpenCC  # slow to load, and most typists never need it

    convert = OpenCC(name).convert

    def converted(run: re.Match[str]) -> str:
        text = str(convert(run[0]))
        return text if len(text) == len(run[0]) else run[0]

    return lambda text: _HAN_RUN.sub(converted, text)


@lru_cache(1)  # the Composer asks again for the same context at every key
def to_simplified(text: str, script: str = "") -> str:
    """Text in any script, or in a mixture. `script` is the one that its writer is known to use, if any.

    The length stays the same, and simplified text stays as it is.
    """
    characters = set(text)
    old = set(filter(is_traditional, characters))
    new = sum(map(is_simplified, characters)) if old or script in TRADITIONAL_SCRIPTS else 0
    if len(old) + (script in TRADITIONAL_SCRIPTS) > new:
        old |= characters & _SHARED
    if not old:
        return text
    converted = conversion("hk2s")(text).translate(_TAIWAN_VARIANTS)
    simplified = "".join([after if before in old else before for before, after in zip(text, converted, strict=True)])
    return re.sub("著", _zhu_or_zhe, simplified) if "著" in old and script != "hong-kong" else simplified


@cache
def is_traditional(character: str) -> bool:
    """Whether simplified text never has it."""
    if character in _SHARED or (character.encode("gb2312", "ignore") and character not in _TRADITIONAL_IN_GB):
        return False
    return bool(_HAN_RUN.match(character)) and conversion("hk2s")(character).translate(_TAIWAN_VARIANTS) != character


@cache
def is_simplified(character: str) -> bool:
    """Whether traditional text never has it. Hong Kong writes 着 too."""
    return character != "着" and bool(character.encode("gb2312", "ignore")) and not character.encode("cp950", "ignore")


def _zhu_or_zhe(found: re.Match[str]) -> str:
    """Taiwan writes both as 著. It stays where it makes the commoner word: 显著 and 土著, but 看着."""
    from imelm.pinyin.listed_words import listing

    before, after = found.string[: found.start()][-1:], found.string[found.end() :][:1]

    def log_count(form: str) -> float:
        words = filter(None, map(listing, (before + form, form + after)))
        return max((word.log_count for word in words), default=-math.inf)

    return max("着著", key=log_count)
