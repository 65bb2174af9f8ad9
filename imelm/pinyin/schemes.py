"""How a syllable is typed: full pinyin, or two keys in one of the shuangpin layouts."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Any, Protocol

from imelm.errors import SettingsError

# Interjections without a vowel would clash with initials; this is how they are typed.
INTERJECTIONS = {"n": "en", "ng": "en", "m": "mu", "hm": "hen", "hng": "heng", "ê": "ei"}


def split_syllable(syllable: str) -> tuple[str, str]:
    """The initial, which may be empty, and the final."""
    length = 2 if syllable[:2] in ("zh", "ch", "sh") else 0 if syllable[0] in "aeo" else 1
    return syllable[:length], syllable[length:]


def _respellings(syllable: str) -> tuple[str, ...]:
    """ü is v, but u where no other vowel could be meant; typists use either there."""
    if syllable[0] in "jqxy" and syllable[1] == "u":
        return syllable, syllable.replace("u", "v", 1)
    return (syllable, syllable[0] + "ue") if syllable[1:] == "ve" else (syllable,)


class Scheme(Protocol):
    @property
    def letters(self) -> str:
        """The keys that spell."""

    @property
    def mends_slips(self) -> bool: ...

    def codes(self, syllable: str) -> tuple[str, ...]:
        """Every right way to type the syllable in full."""

    def initials(self, syllable: str) -> set[str]:
        """What the syllable may be cut down to."""


@dataclass(frozen=True)
class FullPinyin:
    letters: str = ascii_lowercase
    mends_slips: bool = True

    def codes(self, syllable: str) -> tuple[str, ...]:
        return _respellings(syllable)

    def initials(self, syllable: str) -> set[str]:
        return {syllable[0], split_syllable(syllable)[0] or syllable[0]}


@dataclass(frozen=True)
class Shuangpin:
    """One key for the initial and one for the final."""

    retroflex: str  # the keys for zh, ch and sh
    finals: str  # `key:final,final` for each key; a one-letter final is its own key unless it is listed
    # A syllable with no initial is one of these and then its final's key; `=` is its own first letter.
    lead_keys: str
    spells_out: bool = False  # ai, an, ao, ei, en, er and ou may also be typed as they are written
    mends_slips: bool = False  # nearly every slip is another syllable

    @property
    def letters(self) -> str:
        return ascii_lowercase + ";" * (";" in self.finals)

    @cached_property
    def final_keys(self) -> dict[str, str]:
        keys: dict[str, str] = defaultdict(str)
        for key, finals in (entry.split(":") for entry in self.finals.split()):
            for final in finals.split(","):
                keys[final] += key
        return {vowel: vowel for vowel in "aeiouv"} | keys

    def codes(self, syllable: str) -> tuple[str, ...]:
        initial, final = split_syllable(syllable)
        keys = self.final_keys.get(final, "")
        if final == "u" and initial in ("j", "q", "x", "y"):
            keys += self.final_keys["v"]  # it is ü
            keys += "v"
        codes = [lead + key for lead in sorted(self.initials(syllable)) for key in keys]
        if not initial and self.spells_out and len(syllable) == 2:
            rivals = (keys for final, keys in self.final_keys.items() if final[0] == syllable[0])
            codes += [syllable] * (syllable[1] not in "".join(rivals))  # Jiajia's er is en
        return tuple(dict.fromkeys(codes))

    def initials(self, syllable: str) -> set[str]:
        initial = split_syllable(syllable)[0]
        if not initial:
            return set(self.lead_keys.replace("=", syllable[0]))
        return {self.retroflex["zcs".index(initial[0])] if len(initial) == 2 else initial}


# Ziranma, and the two layouts that grew out of it, agree on these.
_ZIRANMA_FAMILY = "q:iu w:ia,ua r:uan,er o:uo,o p:un s:ong,iong d:iang,uang f:en g:eng h:ang j:an k:ao l:ai"
_ZIRANMA_FAMILY += " z:ei x:ie c:iao b:ou n:in m:ian"

SCHEMES: dict[str, Scheme] = {
    "pinyin": FullPinyin(),
    "xiaohe": Shuangpin(
        "viu",
        "q:iu w:ei r:uan t:ue,ve y:un o:uo,o p:ie s:ong,iong d:ai f:en g:eng h:ang j:an k:ing,uai"
        " l:iang,uang z:ou x:ia,ua c:ao v:ui,v b:in n:iao m:ian",
        lead_keys="=",
        spells_out=True,
    ),
    "ziranma": Shuangpin("viu", f"{_ZIRANMA_FAMILY} t:ue,ve y:uai,ing v:ui,v", lead_keys="=o", spells_out=True),
    "microsoft": Shuangpin("viu", f"{_ZIRANMA_FAMILY} t:ue,ve y:uai,v ;:ing v:ui,ve", lead_keys="o=", spells_out=True),
    "sogou": Shuangpin("viu", f"{_ZIRANMA_FAMILY} t:ue,ve y:uai,v ;:ing v:ui", lead_keys="o=", spells_out=True),
    "abc": Shuangpin(
        "aev",
        "q:ei w:ian r:iu,er t:iang,uang y:ing o:uo,o p:uan s:ong,iong d:ia,ua f:en g:eng h:ang j:an k:ao"
        " l:ai z:iao x:ie c:in,uai b:ou n:un m:ue,ve,ui",
        lead_keys="o",
    ),
    "ziguang": Shuangpin(
        "uai",
        "q:ao w:en r:an t:eng y:in,uai o:uo,o p:ai s:ang d:ie f:ian g:iang,uang h:ong,iong j:iu,er k:ei"
        " l:uan ;:ing z:ou x:ia,ua b:iao n:ue,ve,ui m:un",
        lead_keys="o",
    ),
    "jiajia": Shuangpin(
        "vui",
        "q:ing,er w:ei r:en t:eng y:ong,iong o:uo,o p:ou s:ai d:ao f:an g:ang h:iang,uang j:ian k:iao"
        " l:in z:un x:ue,ve,uai c:uan v:ui,v b:ia,ua n:iu m:ie",
        lead_keys="=o",
        spells_out=True,
    ),
}


def own_layout(table: Mapping[str, Any]) -> Shuangpin:
    """A layout from the settings: the one named as `like`, with other keys for some finals or for zh, ch and sh."""
    keys = dict(table)
    like = SCHEMES.get(str(keys.pop("like", "ziranma")))
    if not isinstance(like, Shuangpin):
        raise SettingsError(f"layout.like is {table['like']!r}, but must name a shuangpin layout")
    retroflex = dict(zip(("zh", "ch", "sh"), like.retroflex, strict=True))
    finals = dict(like.final_keys)
    for sound, key in keys.items():
        if sound not in retroflex and sound not in {*finals, "er"}:
            raise SettingsError(f"layout.{sound} is neither a final nor zh, ch or sh")
        if key not in [*ascii_lowercase, *";" * (sound not in retroflex)]:
            raise SettingsError(f"layout.{sound} is {key!r}, but must be one letter, or ; for a final")
        (retroflex if sound in retroflex else finals)[sound] = key
    listed = " ".join(f"{key}:{final}" for final, own in finals.items() for key in own)
    return Shuangpin("".join(retroflex.values()), listed, like.lead_keys, like.spells_out)
