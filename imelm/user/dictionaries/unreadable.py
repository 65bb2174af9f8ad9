"""Files that imelm knows but does not read. Each is refused by name, with the way to convert it."""

from pathlib import Path

from imelm.errors import InputError
from imelm.translation import Notice

_CONVERT = Notice("convert it to Rime's text form with imewlconverter (深蓝词库转换)")
_SAVE_AS_TEXT = Notice("save it as CSV or plain text")
_EXPORT = Notice("export its words as text from the program that made it")
# How the file starts, or else its suffix; what it is; what to do.
_KINDS: list[tuple[bytes | str, Notice, Notice]] = [
    (b"biptbdsw", Notice("a Baidu dictionary"), _CONVERT),
    (".bdict", Notice("a Baidu dictionary"), _CONVERT),
    (".bcd", Notice("a Baidu dictionary"), _CONVERT),
    (b"SGPU", Notice("a Sogou backup"), _CONVERT),
    (b"mschxudp", Notice("a file of Microsoft Pinyin's"), _CONVERT),
    (b"\x55\xaa\x88\x81", Notice("a file of Microsoft Pinyin's"), _CONVERT),
    (".qpyd", Notice("an old QQ dictionary"), _CONVERT),
    (".uwl", Notice("a Ziguang dictionary"), _CONVERT),
    (b"Rime::", Notice("a compiled Rime dictionary"), Notice("import the .dict.yaml that it was made from")),
    (b"\x00\x0f\xc6\x13", Notice("a compiled libime dictionary"), Notice("convert it with libime_pinyindict -d")),
    (b"SQLite format 3", Notice("a database"), _EXPORT),
    (".xlsx", Notice("a spreadsheet"), _SAVE_AS_TEXT),
    (".ods", Notice("a spreadsheet"), _SAVE_AS_TEXT),
    (".docx", Notice("an office document"), _SAVE_AS_TEXT),
    (b"\xd0\xcf\x11\xe0", Notice("an office document"), _SAVE_AS_TEXT),
    (b"PK\x03\x04", Notice("an archive"), Notice("unpack it, and import the text file inside")),
    (b"\x1f\x8b", Notice("an archive"), Notice("unpack it, and import the text file inside")),
]


def refuse_known_binary(data: bytes, path: Path) -> None:
    for sign, kind, remedy in _KINDS:
        if data.startswith(sign) if isinstance(sign, bytes) else path.suffix.lower() == sign:
            raise InputError(Notice("{} is {}, which imelm does not read; {}", path, kind, remedy))
