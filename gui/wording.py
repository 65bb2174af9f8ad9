"""A page of candidates as every front end words it."""

import re
from typing import NamedTuple

from imelm.composer.keymap import bindings
from imelm.composer.marks import Span, candidate_marks
from imelm.composer.view import View
from imelm.user.settings import Settings

_KEPT = 2  # characters on each side of a difference, in a rival that is shortened
_LEAST_CUT = 2  # characters; an ellipsis for one saves nothing


class Caption(NamedTuple):
    text: str
    marks: list[Span]  # doubtful in the first candidate; in a rival, different from the first
    note: str


def tip_of(view: View, settings: Settings) -> str:
    """A notice, or else the predicted word with the key that takes it."""
    if view.notice or not view.prediction:
        return view.notice.translated()
    return "  ".join([*bindings(settings)["take_prediction"][:1], view.prediction])


def captions(view: View) -> list[Caption]:
    page = []
    for place, (candidate, marks) in enumerate(zip(view.candidates, candidate_marks(view), strict=True)):
        text = re.sub(r"\s", " ", candidate.text)
        spelling = "'".join(candidate.syllables) if candidate.corrected and place == view.highlight else ""
        text, marks = _shortened(text, marks) if place and marks else (text, marks)
        page.append(Caption(text, marks, candidate.note or spelling))
    return page


def _shortened(text: str, marks: list[Span]) -> tuple[str, list[Span]]:
    """Without the long stretches that a rival shares with the first candidate."""
    short, moved, at = "", [], 0
    for start, end in [*marks, (len(text), len(text))]:
        head, tail = at + _KEPT * (at > 0), start - _KEPT * (start < len(text))
        short += text[at:head] + "…" + text[tail:start] if tail - head >= _LEAST_CUT else text[at:start]
        moved.append((len(short), len(short) + end - start))
        short, at = short + text[start:end], end
    return short, moved[:-1]
