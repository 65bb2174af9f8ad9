"""Simplified words to their traditional forms.

OpenCC is right within a word, but it matches its phrases across words (抬头发现 gets 髮) and knows one form for a
character that stands alone. So it is given one word at a time, and lone characters follow the tables here.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from imelm.pinyin.listed_words import listing
from imelm.pinyin.scripts import TRADITIONAL_SCRIPTS, conversion


def _by_first(groups: str) -> dict[str, str]:
    return {group[0]: group[1:] for group in groups.split()}


# Each group is a simplified character, and then its everyday forms as a word by itself, the commonest first.
# Only the meaning tells these apart, so a sentence is offered with the second form too.
_RIVAL_FORMS = _by_first(
    "干幹乾干 面面麵 台台臺檯颱 表表錶 系系繫係 卷捲卷 冲衝沖 脏髒臟 困困睏 划劃划 游游遊 松鬆松 签簽籤 准準准 "
    "斗鬥斗 扎扎紮 喂餵喂"
)
# In a sentence these nearly always take the first form.
_FORMS = _RIVAL_FORMS | _by_first(
    "只只隻 发發髮 制制製 刮刮颳 念念唸 托托託 尽盡儘 复復複覆 历歷曆 汇匯彙 注注註 "
    "后後后 里裡里 钟鐘鍾 周週周 尝嚐嘗 赞讚贊 姜薑姜 舍捨舍 谷谷穀 胡胡鬍 须須鬚 获獲穫 坛壇罈 团團糰 恶惡噁 征徵征 "
    "御御禦 志志誌 致致緻 布布佈 板板闆 回回迴 借借藉 欲欲慾 愈愈癒 奸奸姦 折折摺 咽嚥咽 哄哄鬨 荡蕩盪 炼煉鍊 "
    "链鏈鍊 饥飢饑 卤滷鹵 雕雕鵰 蒙蒙矇濛 烟煙菸 升升昇 并並併 苏蘇甦 沈沈瀋 杆桿杆 吊吊弔 梁梁樑 它它牠 "
    "党黨党 叹嘆歎 背背揹 伙夥伙 当當噹 纤纖縴 卜卜蔔 曲曲麴 别別彆 "
    "熏燻薰熏 鉴鑑鑒 铲鏟剷 酸酸痠 迹跡蹟 艳豔艷 凄淒悽 出出齣 杯杯盃 扣扣釦 席席蓆 弦弦絃 巨巨鉅 搜搜蒐 昆昆崑 "
    "宁寧甯 涂塗涂 泛泛氾 挨挨捱 闲閒閑 哗譁嘩 勋勳勛 挽挽輓 仑侖崙 冢塚冢 厘釐厘"
)
_HONG_KONG = str.maketrans("裡檯", "裏枱")
_EITHER_WAY = str.maketrans("臺佈佔瞭週", "台布占了周")  # in a word, both are in everyday use
_MEASURES = _by_first("只隻 里里 卷卷 斗斗")
_NUMERALS = frozenset("0123456789一二两三四五六七八九十百千万几半")
_POINTERS = frozenset("这那哪每")  # a measure follows them too, but for 里
_SURNAMES = _by_first("于于 范范 余余 涂涂 朴朴 郁郁 岳岳 游游 钟鍾 姜姜 周周 干干 丑丑 咸咸 党党 曲曲 谷谷")
_FAMILIAR_NAMES = {title + surname for title in "姓老小" for surname in _SURNAMES} - {"小于"}
_PARTICLES = "了的得着过不没很太又也都还再"
_LONGEST_NAME = 3
_LONGEST_CONTEXT_WORD = 4
_BIG5_COMMON = b"\xa4\x40", b"\xc6\x7e"
_OTHER_SENTENCES = 2  # at most, for one candidate

Preferred = Callable[[str], str | None]  # the form in which the user writes a word, if they have shown one


def forms(words: Sequence[str], script: str, before: str = "", preferred: Preferred = lambda word: None) -> list[str]:
    """How the words together may be written, likeliest first. They and the text `before` them are simplified."""
    if script not in TRADITIONAL_SCRIPTS:
        return ["".join(words)]
    choices = []
    for word, (own, is_settled) in zip(words, _forms_in_context(words, script, before), strict=True):
        if len(word) == 1 < len(words) and (is_settled or word not in _RIVAL_FORMS):
            choices.append(own[:1])
        else:
            choices.append(_distinct(None if is_settled else preferred(word), *own))
    if len(words) == 1:
        return choices[0]
    first = [own[0] for own in choices]
    others = ["".join([*first[:at], own[1], *first[at + 1 :]]) for at, own in enumerate(choices) if len(own) > 1]
    return ["".join(first), *others[:_OTHER_SENTENCES]]


def _forms_in_context(words: Sequence[str], script: str, before: str) -> Iterator[tuple[list[str], bool]]:
    """Each word's forms, and whether its neighbours have settled which is first."""
    for is_lone, run in groupby(words, lambda word: len(word) == 1):
        if not is_lone:
            for word in run:
                yield _word_forms(word, script), False
                before += word
            continue
        characters = "".join(run)
        # Lone characters in a row hide no boundary from OpenCC, and its phrases know 碗麵 and 很乾.
        for character, in_phrase in zip(characters, _converted(characters, script), strict=True):
            own, settled = _character_forms(character, script), None
            if in_phrase != _converted(character, script):
                settled = in_phrase
            elif len(own) > 1:
                settled = _form_after(before, character, script)
            yield _distinct(settled, *own), bool(settled)
            before += character


def _form_after(before: str, character: str, script: str) -> str | None:
    """The form that the last word settles, if it does."""
    lengths = range(min(len(before), _LONGEST_CONTEXT_WORD), 1, -1)
    last = next((before[-length:] for length in lengths if listing(before[-length:])), before[-1:])
    if last + character in _FAMILIAR_NAMES or listing(last + character):
        return _word_forms(last + character, script)[0][-1]
    is_counted = before[-1:] in _NUMERALS or (last in _POINTERS and character != "里")
    return _MEASURES.get(character) if is_counted else None


@lru_cache(4096)
def _character_forms(character: str, script: str) -> list[str]:
    if character in _FORMS:
        return list(_FORMS[character].translate(_HONG_KONG) if script == "hong-kong" else _FORMS[character])
    # 范 and 于 stand for 範 and 於, but are everyday traditional characters too.
    is_its_own = _BIG5_COMMON[0] <= character.encode("big5", "ignore") <= _BIG5_COMMON[1]
    return _distinct(_converted(character, script), character if is_its_own else None)


@lru_cache(4096)
def _word_forms(word: str, script: str) -> list[str]:
    usual = _converted(word, script)
    as_name = usual[0] + _SURNAMES[word[1]] if word in _FAMILIAR_NAMES else None
    if word[0] in _SURNAMES and len(word) <= _LONGEST_NAME and not listing(word) and not listing(word[:2]):
        as_name = _SURNAMES[word[0]] + usual[1:]
    # The lexicon lists 干了 and 很干 as words, but the rest says nothing of which 干 it is.
    stem = word.strip(_PARTICLES)
    rivals = _character_forms(stem, script)[:2] if stem in _RIVAL_FORMS else []
    at = word.find(stem)
    return _distinct(
        as_name, usual, usual.translate(_EITHER_WAY), *(usual[:at] + form + usual[at + 1 :] for form in rivals)
    )


@lru_cache(4096)
def _converted(text: str, script: str) -> str:
    return conversion(TRADITIONAL_SCRIPTS[script])(text)


def _distinct(*forms: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, forms)))
