"""The syllables of a word: checked if a dictionary gives them, and worked out if it does not."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache

from imelm.errors import InputError
from imelm.pinyin.keys import normalise_keys
from imelm.pinyin.lexicon import load_lexicon
from imelm.pinyin.listed_words import listing, readings_of
from imelm.pinyin.schemes import INTERJECTIONS, FullPinyin
from imelm.pinyin.spelling import LONGEST_CODE
from imelm.translation import Notice
from imelm.user.records import IDEOGRAPH, KEYED

_SCHEME = FullPinyin()
_IN_USE = 1e-4  # a reading rarer than this beside the commonest is never guessed
_DIGITS = ("ling", "yi yao", "er liang", "san", "si", "wu", "liu", "qi", "ba", "jiu")
_LONE_DIGITS = re.compile(r"(?<![^\W\d])\d+")  # after a letter, a digit is a tone
# Surnames that are not read as their characters usually are.
_SURNAME_TABLE = (
    "曾 zeng, 单 shan, 解 xie, 仇 qiu, 区 ou, 查 zha, 朴 piao, 盖 ge, 乐 yue, 翟 zhai, 缪 miao, 覃 qin, 卜 bu, 折 she, "
    "召 shao, 种 chong, 秘 bi, 繁 po, 员 yun, 句 gou, 蕃 pi, 隗 wei, 郇 huan, 谌 chen, 沈 shen, 都 du, 柏 bai, 薄 bo, "
    "尉迟 yu chi, 万俟 mo qi, 长孙 zhang sun, 澹台 tan tai, 单于 chan yu, 乐正 yue zheng"
)
_SURNAMES = {surname: syllables for surname, *syllables in map(str.split, _SURNAME_TABLE.split(","))}
_LONGEST_GIVEN_NAME = 2


class Pronouncer:
    """Syllables are as a `Word` has them."""

    def __init__(self) -> None:
        self._lexicon = lexicon = load_lexicon()
        # Every right spelling, with the one that is stored.
        self._syllables = {code: syllable for syllable in lexicon.syllables for code in _SCHEME.codes(syllable)}
        self._own, self._in_use = cache(self._own_syllables), cache(self._readings_in_use)
        self._pieces = lru_cache(4096)(self._split)

    def readings(self, text: str, spelling: Sequence[str]) -> list[list[str]]:
        """`spelling` is the pinyin in any form that people write, split at its spaces; it may be empty.

        There is a second reading only for what could be either a name or a word.
        """
        characters = KEYED.findall(text)
        for character in characters:
            if not self._own(character):
                raise InputError(Notice("{!r} has no pinyin", character))
        if not spelling:
            return self._guessed(text, "".join(characters))
        pieces = [piece for cell in spelling for piece in self._pieces(cell)]
        syllables = list(map(self._as_given, characters, pieces)) if len(pieces) == len(characters) else [""]
        if not all(syllables) and not (syllables := self._aligned(characters, "'".join(pieces))):
            raise InputError(Notice("{!r} is not one syllable for each character of {}", " ".join(spelling), text))
        return [syllables]

    def is_pinyin(self, text: str, keys: str) -> bool:
        try:
            return self.foreign(text, self.readings(text, keys.split())[0]) == 0 and bool(KEYED.search(text))
        except InputError:
            return False

    def foreign(self, text: str, syllables: Sequence[str]) -> int:
        """How many characters are given a syllable that is not one of their own."""
        return sum(each not in self._own(own) for own, each in zip(KEYED.findall(text), syllables, strict=True))

    def _split(self, cell: str) -> list[str]:
        pieces = normalise_keys(_LONE_DIGITS.sub("", cell), _SCHEME.letters).split("'")
        return [piece if piece in self._syllables else INTERJECTIONS.get(piece, piece) for piece in pieces if piece]

    def _own_syllables(self, character: str) -> list[str]:
        if character.isascii():
            return _DIGITS[int(character)].split() if character.isdigit() else [character.upper()]
        return list(map(self._lexicon.syllable_of, readings_of(character)))

    def _as_given(self, character: str, piece: str) -> str:
        """A letter is typed as itself, whatever name the file gives it: the `ti` of T恤."""
        syllable = self._syllables.get(piece, "")
        if character.isascii() and not (character.isdigit() and syllable):
            return self._own(character)[0]
        return syllable

    def _aligned(self, characters: Sequence[str], keys: str) -> list[str]:
        """Cut pinyin that is run together, by the readings that the characters have."""
        cuts: dict[str, list[str]] = {keys: []}  # by the keys that remain
        for character in characters:
            own = self._own(character)
            cuts = {
                rest[length:].lstrip("'"): [*done, syllable]
                for rest, done in cuts.items()
                for length in range(LONGEST_CODE + 1)
                if (syllable := self._meaning(character, rest[:length])) in own
            }
        return cuts.get("", [])

    def _meaning(self, character: str, keys: str) -> str:
        if character.isdigit() and not keys:  # the file leaves it out
            return self._own(character)[0]
        if character == "儿" and keys == "r":
            return "er"
        return keys.upper() if character.isascii() and character.isalpha() else self._syllables.get(keys, "")

    def _guessed(self, text: str, characters: str) -> list[list[str]]:
        syllables = []
        for run in re.findall(f"{IDEOGRAPH.pattern}+|.", characters):
            syllables += self._own(run)[:1] if run.isascii() else self._pronounce(run)
        surname = next((text[:length] for length in (2, 1) if text[:length] in _SURNAMES), "")
        given = text[len(surname) :]
        if not surname or not 0 < len(given) <= _LONGEST_GIVEN_NAME or text != characters or listing(text):
            return [syllables]
        as_name = _SURNAMES[surname] + syllables[len(surname) :]
        # 单线程 and 解压码 have the shape of names, but each holds a word.
        is_wordlike = len(surname) == 1 and (listing(text[:2]) or listing(given)) and as_name != syllables
        return [as_name, syllables] if is_wordlike else [as_name]

    def _readings_in_use(self, character: str) -> list[int]:
        (first, *others), counts = readings_of(character), self._lexicon.reading_count
        return [first, *(reading for reading in others if counts[reading] >= _IN_USE * counts[first])]

    def _pronounce(self, text: str) -> list[str]:
        """As the lexicon lists it, or else each character's likeliest reading beside its neighbours."""
        lexicon, choices = self._lexicon, [self._in_use(character) for character in text]
        if all(len(own) == 1 for own in choices):
            return [self._own(character)[0] for character in text]
        if listed := listing(text):
            return list(map(lexicon.syllable_of, lexicon.path(listed.node)))

        def likelihood(place: int, reading: int) -> float:
            told = [-math.inf]
            if place:
                told.append(lexicon.pair_evidence(choices[place - 1][0], reading)[1])
            if place + 1 < len(text):
                told.append(lexicon.pair_evidence(reading, choices[place + 1][0])[0])
            return max(told) if max(told) > -math.inf else lexicon.reading_log_prob.item(reading)

        return [
            lexicon.syllable_of(max(own, key=lambda r: likelihood(place, r)) if len(own) > 1 else own[0])
            for place, own in enumerate(choices)
        ]
