"""After an edit near the start of a long composition, the old search serves for the keys far beyond the edit.

A few syllables on, an edit no longer changes what is likely, so the old paths are joined to the new ones there.
"""

import math
from collections.abc import Sequence

from imelm.pinyin.keys import shared_length
from imelm.pinyin.spelling import LONGEST_CODE
from imelm.search.hypothesis import Column, Hypothesis, by_score
from imelm.tuning import Tuning


def joints(old: Column, keys: str, tuning: Tuning) -> list[Hypothesis]:
    """Steps of the old best path at which to join; none if searching all of the `keys` again is quick enough."""
    edit_end = len(old.keys) - shared_length(old.keys[::-1], keys[::-1])
    beyond = [step for step in max(old.all, key=by_score).path() if step.end > edit_end]
    return beyond[tuning.resettling_syllables - 1 : -tuning.resettling_syllables]


def graft(new: Column, joint: Hypothesis, old: Sequence[Column]) -> list[Column]:
    """The columns that follow `new`, whose keys end where the `joint` does in the `old` columns."""
    shift = len(new.keys) - joint.end
    keys = new.keys + old[-1].keys[joint.end :]
    # The old search saw what follows, so it knew best what comes just before the joint.
    head, *rivals = [h for h in new.hypotheses if h.text[-1:] == joint.text[-1:]] or new.hypotheses[:1]
    copies = _Copies(joint, head, shift)
    # Only the last columns can have keys added to them; of the others, the paths that pass through are enough.
    for column in old[-LONGEST_CODE - 1 :]:
        for hypothesis in column.all:
            copies.add(hypothesis)
    columns = [
        Column(
            keys[: len(column.keys) + shift],
            copies.of(column.hypotheses),
            copies.of(column.unfinished),
            syllable_count=column.syllable_count if new.exactly_spelt else math.inf,
        )
        for column in old[joint.end + 1 :]
    ]
    leader = max(old[-1].all, key=by_score)
    ending = columns[-1].hypotheses if leader in old[-1].hypotheses else columns[-1].unfinished
    ending += filter(None, [_Copies(joint, rival, shift).add(leader) for rival in rivals])
    ending.sort(key=by_score, reverse=True)
    return columns


class _Copies:
    """Old hypotheses that pass through the joint, with a new head in its place. They keep their old LSTM states."""

    def __init__(self, joint: Hypothesis, head: Hypothesis, shift: int) -> None:
        self._joint, self._shift = joint, shift
        self._copies: dict[Hypothesis, Hypothesis | None] = {joint: head}

    def add(self, hypothesis: Hypothesis) -> Hypothesis | None:
        steps = []
        while hypothesis not in self._copies and hypothesis.end > self._joint.end and hypothesis.parent:
            steps.append((hypothesis, hypothesis.parent))
            hypothesis = hypothesis.parent
        copy = self._copies.get(hypothesis)
        for step, parent in reversed(steps):
            copy = self._copies[step] = copy and step.moved(parent, copy, self._shift)
        return copy

    def of(self, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        return [copy for hypothesis in hypotheses if (copy := self._copies.get(hypothesis))]
