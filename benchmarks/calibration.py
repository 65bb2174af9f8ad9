"""Whether characters that are given some confidence are right that often."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from statistics import fmean

from rapidfuzz.distance import Levenshtein

_EDGES = (0, 0.2, 0.4, 0.6, 0.8, 0.95, 1)


def calibration_table(answers: Iterable[tuple[str, Sequence[float], str]]) -> str:
    """From each first candidate, its confidence, and the text that was meant."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for text, confidence, meant in answers:
        wrong = {edit.src_pos for edit in Levenshtein.editops(text, meant) if edit.tag != "insert"}
        for place, share in enumerate(confidence):
            bins.setdefault(bisect_right(_EDGES[1:-1], share), []).append((share, place not in wrong))
    lines = ["  confidence  characters   mean  right"]
    for index, members in sorted(bins.items()):
        mean, right = (100 * fmean(column) for column in zip(*members, strict=True))
        lines.append(f"  {_EDGES[index]:.2f}–{_EDGES[index + 1]:.2f}  {len(members):11}  {mean:5.1f}  {right:5.1f}")
    return "\n".join(lines)
