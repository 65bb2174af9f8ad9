"""Tells when keys that were taken for pinyin turn out to be an address, a domain or a file name."""

import re
from collections.abc import Callable

from imelm.pinyin.spelling import Spelling
from imelm.tuning import Letters

# Model-written: the top-level domains and file extensions that people commonly type.
_SUFFIXES = frozenset(
    """com net org edu gov info biz cn hk tw mo jp kr sg uk us de fr ru ca au eu io co me ai cc tv app dev xyz top vip
    tech site online cloud wiki link club shop local
    txt md rst pdf doc docx xls xlsx ppt pptx csv tsv wps rtf epub tex bib log ini cfg conf toml yaml yml json xml
    lock env sql db bak tmp dat bin zip rar 7z tar gz bz2 xz tgz iso img exe msi dll so dmg pkg deb rpm apk jar whl
    png jpg jpeg gif svg webp bmp ico psd heic mp3 mp4 wav flac m4a mov avi mkv ttf otf onnx pt
    py pyi ipynb js mjs jsx ts tsx vue html htm css scss c h cpp hpp cs java kt go rs rb php lua swift dart sh bat ps1
    proto gradle cmake""".split()  # noqa: SIM905
)
_OPENING = re.compile(r"www\.|(https?|ftps?|file|ssh|mailto):")
_URL_AT_END = re.compile(r"(www\.|https?:)$")
_DOTTED_NAME = re.compile(r"([\w./@+-]*\w|)\.([a-z0-9]+)", re.ASCII)
_IN_NAME = re.compile(r"[\w./@+-]", re.ASCII)
_NOT_IN_ADDRESS = ',;!"()<>\\^'
JOINING = "-+#&'._"  # a word that is typed in letters goes on through these: GPT-4, C++, Node.js


def may_be_in_name(character: str) -> bool:
    return bool(_IN_NAME.fullmatch(character))


def opens_address(keys: str) -> bool:
    return bool(_OPENING.match(keys)) or "@" in keys


def url_opening(keys: str) -> str:
    """The start of a web address, if the keys end in one."""
    found = _URL_AT_END.search(keys)
    return found[0] if found else keys if _OPENING.fullmatch(keys) else ""


def is_attribute(keys: str, spelling: Spelling, is_word: Callable[[str], bool]) -> bool:
    """Whether they are a name from a program, such as `self.name` or `np.array`, and hardly two clauses."""
    *_, owner, name = ["", *keys.split(".")]
    if len(name) < Letters.shortest_attribute or not owner.isalpha() or spelling.spells(owner) or not is_word(name):
        return False
    return is_word(owner) or not spelling.spells(name)


def is_dotted_name(keys: str, spelling: Spelling) -> bool:
    """`hao.de` is pinyin on both sides, and so is no domain."""
    if not (found := _DOTTED_NAME.fullmatch(keys)) or found[2] not in _SUFFIXES:
        return False
    stem, suffix = found.groups()
    could_be_pinyin = suffix in spelling.codes or len(suffix) == 1
    if not stem:  # the name was committed before, as in 报告.docx; two letters are as likely to be initials
        return len(suffix) > 2 and not spelling.spells(suffix)
    return "@" in stem or not (could_be_pinyin and all(map(spelling.spells, re.split(r"[\d.]", stem))))


def continues_literal(typed: str, character: str, spelling: Spelling) -> bool:
    """Whether the character belongs to the word or address that is being typed."""
    if not character.isascii() or character == " ":
        return False
    head, slash, _ = (typed + character).rpartition("/")
    if opens_address(typed + character) or (slash and any(is_dotted_name(p, spelling) for p in head.split("/"))):
        return character not in _NOT_IN_ADDRESS
    return character.isalnum() or character in JOINING
