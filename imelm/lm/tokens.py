"""Text to token ids, for the engine and the trainer alike."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from imelm.han import HAN_RANGES

Tokens = NDArray[np.uint16]

START, UNKNOWN, RARE, LATIN, NUMBER, TURN = range(6)
CLASSES = ("<s>", "<unk>", "<rare>", "<en>", "<num>", "<turn>")
PUNCTUATION = "，。、？！：；“”《》（）…—·~%-/"
FIRST_HAN = len(CLASSES) + len(PUNCTUATION)
SPACE = 0xFFFF  # marks characters that vanish; no vocabulary is this large

_FOLDED = dict(zip(",.?!:;()～％「」．", "，。？！：；（）~%“”。", strict=True))
_CLASS_RANGES = {LATIN: ("AZ", "az", "ＡＺ", "ａｚ"), NUMBER: ("09", "０９"), TURN: ("\t\n",)}


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def collapses(token: int) -> bool:
    """Whether a run of this token counts once."""
    return token < FIRST_HAN and token != RARE


class Vocabulary:
    """The classes, the punctuation, then Han characters, in id order."""

    def __init__(self, tokens: Sequence[str]) -> None:
        if tuple(tokens[:FIRST_HAN]) != (*CLASSES, *PUNCTUATION):
            raise ValueError("the vocabulary is not that of a Chinese character model")
        self.tokens = list(tokens)
        # One entry per code point of the basic plane; the last stands for all beyond it.
        table = np.full(0x10000, UNKNOWN, np.uint16)
        for first, last in HAN_RANGES:
            table[first : last + 1] = RARE
        for token, ranges in _CLASS_RANGES.items():
            for bounds in ranges:
                table[ord(bounds[0]) : ord(bounds[1]) + 1] = token
        table[code_points("".join(tokens[len(CLASSES) :]))] = np.arange(len(CLASSES), len(tokens))
        table[code_points("".join(_FOLDED))] = table[code_points("".join(_FOLDED.values()))]
        table[code_points(" \u00a0\u3000\r")] = SPACE
        self._table = table

    def __len__(self) -> int:
        return len(self.tokens)

    def classify(self, points: NDArray[np.uint32]) -> Tokens:
        """One id for each code point, before spaces vanish and runs collapse."""
        return self._table.take(points, mode="clip")

    def align(self, text: str, *, after: int = START, line_end: int = TURN) -> tuple[Tokens, NDArray[np.intp]]:
        """The tokens of `text`, and the index of the character that each one starts at.

        `after` is the token before the text, whose run the text may continue. A line end is a new
        paragraph in a user's text; in a corpus of one document a line, pass `line_end=START`.
        """
        points = code_points(text)
        ids = self.classify(points)
        if line_end != TURN:
            ids[points == ord("\n")] = line_end
        offsets = np.flatnonzero(ids != SPACE)
        ids = ids[offsets]
        before = np.concatenate((np.array([after], np.uint16), ids[:-1]))
        counted = (ids != before) | (ids >= FIRST_HAN) | (ids == RARE)
        return ids[counted], offsets[counted]

    def encode(self, text: str, *, after: int = START, line_end: int = TURN) -> Tokens:
        """The tokens of `text`, without the `<s>` that opens a sequence."""
        return self.align(text, after=after, line_end=line_end)[0]
