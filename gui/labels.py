"""Labels in the user's language. The English text is the key into `chinese.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files

CHOICE_LABELS = {
    "pinyin": "Full pinyin",
    "xiaohe": "Xiaohe shuangpin",
    "ziranma": "Ziranma shuangpin",
    "microsoft": "Microsoft shuangpin",
    "sogou": "Sogou shuangpin",
    "abc": "ABC shuangpin",
    "ziguang": "Ziguang shuangpin",
    "jiajia": "Jiajia shuangpin",
    "simplified": "Simplified",
    "traditional": "Traditional (Taiwan)",
    "hong-kong": "Traditional (Hong Kong)",
    "system": "As the desktop",
    "light": "Light",
    "dark": "Dark",
}

_table: dict[str, str] = {}


def use_language(*, chinese: bool) -> None:
    _table.clear()
    if chinese:
        _table.update(chinese_labels())


@cache
def chinese_labels() -> dict[str, str]:
    return tomllib.loads((files("gui") / "chinese.toml").read_text("utf-8"))


def tr(english: str) -> str:
    return _table.get(english, english)


def tr_notice(notice: str) -> str:
    """The engine's notices arrive filled in, so they are matched against the labels that have gaps."""
    for english, chinese in _table.items():
        if "{}" in english and (match := re.fullmatch(re.escape(english).replace(r"\{\}", "(.*)"), notice)):
            return chinese.format(*match.groups())
    return notice


def choice_label(choice: str) -> str:
    """For a value of a setting."""
    return tr(CHOICE_LABELS[choice])
