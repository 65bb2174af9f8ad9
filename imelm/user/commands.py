"""Everything that a key can be bound to. The help window shows this table, and the guide is checked against it."""

import re
from typing import NamedTuple

from imelm.translation import Notice


class Command(NamedTuple):
    keys: tuple[str, ...]  # by default
    description: Notice


CHOOSE_BY_NUMBER = {f"choose_{place + 1}": place for place in range(9)}

# A key may stand for several commands; the first that applies just now is carried out.
COMMANDS = {
    "choose": Command(("Space",), Notice("Choose the highlighted candidate")),
    **{name: Command((name[-1],), Notice("Choose a candidate by its number")) for name in CHOOSE_BY_NUMBER},
    "commit_as_typed": Command(("Enter",), Notice("Keep the letters as typed")),
    "cancel": Command(("Escape",), Notice("Drop the letters")),
    "previous_page": Command(("-", "PageUp"), Notice("Turn the page")),
    "next_page": Command(("=", "PageDown"), Notice("Turn the page")),
    "previous_candidate": Command(("Up",), Notice("Move the highlight")),
    "next_candidate": Command(("Down",), Notice("Move the highlight")),
    "focus_next": Command(("Tab",), Notice("Mend the least certain word, or the next")),
    "focus_previous": Command(("Shift+Tab",), Notice("Mend the word before that")),
    "take_prediction": Command(("Tab",), Notice("Take the predicted word")),
    "caret_left": Command(("Left",), Notice("Move among the letters")),
    "caret_right": Command(("Right",), Notice("Move among the letters")),
    "caret_to_start": Command(("Home",), Notice("Move among the letters")),
    "caret_to_end": Command(("End",), Notice("Move among the letters")),
    "previous_syllable": Command(("Ctrl+Left",), Notice("Move by syllable")),
    "next_syllable": Command(("Ctrl+Right",), Notice("Move by syllable")),
    "backspace": Command(("Backspace",), Notice("Delete a letter, or undo a choice")),
    "delete": Command(("Delete",), Notice("Delete the next letter")),
    "delete_syllable": Command(("Ctrl+Backspace",), Notice("Delete a syllable")),
    "first_character": Command(("[",), Notice("Take the candidate's first or last character")),
    "last_character": Command(("]",), Notice("Take the candidate's first or last character")),
    "forget": Command(("Ctrl+Delete",), Notice("Forget or hide the candidate")),
    "switch_language": Command(("Shift",), Notice("Switch between Chinese and English")),
    "switch_width": Command(("Shift+Space",), Notice("Switch full-width letters")),
    "switch_punctuation": Command(("Ctrl+.",), Notice("Switch Chinese punctuation")),
    "switch_script": Command(("Ctrl+Shift+F",), Notice("Switch between simplified and traditional characters")),
}

_NAMED_KEYS = r"Space|Enter|Escape|Backspace|Delete|Tab|Left|Right|Up|Down|Home|End|PageUp|PageDown|F\d\d?"
# With a modifier, a letter is named by its capital. Alone, it spells, and so cannot be bound.
_KEY_NAME = re.compile(
    rf"Shift|Ctrl|(?![A-Za-z]$|Shift\+.$)(Ctrl\+)?(Alt\+)?(Meta\+)?(Shift\+)?({_NAMED_KEYS}|[!-`{{-~])"
)


def is_key_name(name: str) -> bool:
    return bool(_KEY_NAME.fullmatch(name))
