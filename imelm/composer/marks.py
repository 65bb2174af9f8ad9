"""Which characters a front end marks: those that are doubtful, and those in which a rival differs from the first."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from imelm.composer.view import View
from imelm.tuning import Mending

Span = tuple[int, int]

_SHORTEST_SENTENCE = 3  # characters; shorter candidates are told apart at a glance


def doubtful_spans(confidence: Sequence[float]) -> list[Span]:
    return _runs(each < Mending.doubtful for each in confidence) if len(confidence) >= _SHORTEST_SENTENCE else []


def candidate_marks(view: View) -> list[list[Span]]:
    """For each candidate on the page: the first one's doubtful characters, and where its rivals differ from it."""
    marks: list[list[Span]] = [[] for _ in view.candidates]
    if marks and not view.page and not view.focus and len((first := view.candidates[0]).text) >= _SHORTEST_SENTENCE:
        marks[0] = doubtful_spans(first.confidence)
        for place, rival in enumerate(view.candidates[1:], 1):
            if rival.confidence and rival.ends[-1] == first.ends[-1]:
                edits = SequenceMatcher(None, first.text, rival.text, autojunk=False).get_opcodes()
                if len(edits) > 1:  # or it has nothing in common
                    marks[place] = [(start, end) for kind, _, _, start, end in edits if kind in ("replace", "insert")]
    return marks


def _runs(flags: Iterable[bool]) -> list[Span]:
    runs = ([index for index, _ in run] for flag, run in groupby(enumerate(flags), lambda item: item[1]) if flag)
    return [(run[0], run[-1] + 1) for run in runs]
