"""What the values of the settings are called in the window."""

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
    "system": "As the desktop",
    "light": "Light",
    "dark": "Dark",
}


def choice_label(choice: str) -> str:
    """For a value of a setting."""
    return tr(CHOICE_LABELS[choice])
