"""What the values of the settings and the keys are called in the window."""

from imelm.translation import tr

CHOICE_LABELS = {
    "pinyin": "Full pinyin",
    "xiaohe": "Xiaohe shuangpin",
    "ziranma": "Ziranma shuangpin",
    "microsoft": "Microsoft shuangpin",
    "sogou": "Sogou shuangpin",
    "abc": "ABC shuangpin",
    "ziguang": "Ziguang shuangpin",
    "jiajia": "Jiajia shuangpin",
    "own": "My own shuangpin",
    "simplified": "Simplified",
    "traditional": "Traditional (Taiwan)",
    "hong-kong": "Traditional (Hong Kong)",
    "horizontal": "In a row",
    "vertical": "In a column",
    "none": "None",
    "system": "As the desktop",
    "light": "Light",
    "dark": "Dark",
}
_KEY_LABELS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓", "Escape": "Esc", "PageUp": "PgUp", "PageDown": "PgDn"}


def choice_label(choice: str) -> str:
    """For a value of a setting."""
    return tr(CHOICE_LABELS[choice]) if choice in CHOICE_LABELS else key_label(choice)


def key_label(key: str) -> str:
    """As it is printed on a keyboard."""
    *modifiers, base = key.split("+", key[:-1].count("+"))
    return "+".join([*modifiers, _KEY_LABELS.get(base, base)])
