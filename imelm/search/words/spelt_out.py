"""Finds words by walking back from the last key through syllables that are spelt in full."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from imelm.pinyin.spelling import LONGEST_CODE, Looseness, Match, Spelling
from imelm.search.lattice import SEPARATOR

_CACHED_ENDS, _CACHED_PIECES = 256, 4096


class Spelt(NamedTuple):
    """The keys from `start` on, read as syllables or single letters."""

    start: int
    syllables: tuple[str, ...] = ()  # a letter is in capitals
    matches: tuple[Match, ...] = ()
    ends: tuple[int, ...] = ()


def spelt_endings(
    keys: str, spelling: Spelling, has_ending: Callable[[Sequence[str]], bool], letter_cost: float | None = None
) -> Iterator[Spelt]:
    """Every reading of the last keys that `has_ending` accepts, and with it each of its own endings.

    Given a `letter_cost`, a key may also stand for its own letter; a run of letters pays that once.
    A small letter may write a capital, but not the other way round.
    """
    stack = [Spelt(len(keys))]
    while stack:
        later = stack.pop()
        end = len(keys[: later.start].rstrip(SEPARATOR))
        last = _last_syllables(spelling, keys[max(end - LONGEST_CODE, 0) : end])
        if letter_cost is not None and end:
            key, cost = keys[end - 1], 0 if later.syllables and later.syllables[0].isupper() else letter_cost
            last += ((1, Match(key.upper(), cost, Looseness.LATIN, only=key * key.isupper())),)
        for length, match in last:
            if has_ending(syllables := (match.syllable, *later.syllables)):
                stack.append(Spelt(end - length, syllables, (match, *later.matches), (end, *later.ends)))
                yield stack[-1]


@lru_cache(_CACHED_ENDS)
def _last_syllables(spelling: Spelling, keys: str) -> tuple[tuple[int, Match], ...]:
    """Each syllable that ends the keys with no guess, and how many keys it takes."""
    pieces = [piece for start in range(len(keys)) if (piece := keys[start:]) in spelling]
    return tuple([(len(piece), match) for piece in pieces for match in _unguessed(spelling, piece)])


@lru_cache(_CACHED_PIECES)
def _unguessed(spelling: Spelling, piece: str) -> list[Match]:
    return [match for match in spelling.matches(piece) if not match.looseness & Looseness.GUESSED]
