"""Which syllables a few keys may stand for, and at what cost.

Initials, fuzzy sounds, slips and unfinished syllables are all the same thing: a match with a cost.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from imelm.pinyin.schemes import FullPinyin, Scheme, split_syllable
from imelm.tuning import Tuning

FUZZY_PAIRS = ("z/zh", "c/ch", "s/sh", "n/l", "f/h", "r/l", "an/ang", "en/eng", "in/ing", "ian/iang", "uan/uang")
LONGEST_CODE = len("zhuang")
_KEY_ROWS = ("qwertyuiop", "asdfghjkl;", "zxcvbnm")


class Looseness:
    """Bits for the ways in which keys depart from a full spelling. Plain integers, for speed."""

    EXACT = 0
    INITIAL = 1
    UNFINISHED = 2
    CORRECTED = 4  # a slip, or a fuzzy pair that the user has not switched on
    FUZZY = 8  # a pair that the user has
    LATIN = 16
    GUESSED = INITIAL | UNFINISHED | CORRECTED
    RESPELT = CORRECTED | FUZZY


class Match(NamedTuple):
    syllable: str
    cost: float
    looseness: int
    slip: bool = False
    only: str = ""  # the one character that it may stand for, if not every one with that syllable
    verbatim: bool = False  # Latin letters just as they were typed


def _neighbours() -> dict[str, str]:
    """Each row of a keyboard is set a little to the right of the one above."""
    places = {key: (row, column) for row, keys in enumerate(_KEY_ROWS) for column, key in enumerate(keys)}
    touching = {(0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0)}
    return {
        key: "".join(other for other, (r, c) in places.items() if (r - row, c - column) in touching)
        for key, (row, column) in places.items()
    }


_NEIGHBOURS = _neighbours()


def _slips(code: str, tuning: Tuning) -> Iterator[tuple[str, float]]:
    for index, key in enumerate(code):
        before, after = code[:index], code[index + 1 :]
        for neighbour in _NEIGHBOURS[key]:
            yield before + neighbour + after, tuning.neighbour_cost
        yield before + key + key + after, tuning.slip_cost
        if after:
            yield before + after[0] + key + after[1:], tuning.slip_cost
        if before or after:
            yield before + after, tuning.slip_cost


def _sounds_like(syllable: str) -> Iterator[tuple[str, set[str]]]:
    """What the syllable becomes through fuzzy pairs in its initial, its final or both, and which pairs."""

    def swaps(part: str) -> Iterator[tuple[str, set[str]]]:
        yield part, set()
        for pair in FUZZY_PAIRS:
            if part in (sides := pair.split("/")):
                yield sides[1 - sides.index(part)], {pair}

    initial, final = split_syllable(syllable)
    for head, head_pairs in swaps(initial):
        for tail, tail_pairs in swaps(final):
            if pairs := head_pairs | tail_pairs:
                yield head + tail, pairs


def _fewest_pieces(keys: str, pieces: Collection[str]) -> float:
    counts = [0.0]
    for end in range(1, len(keys) + 1):
        starts = range(max(0, end - LONGEST_CODE), end)
        counts.append(min([counts[start] + 1 for start in starts if keys[start:end] in pieces], default=math.inf))
    return counts[-1]


class Spelling:
    def __init__(self, syllables: Sequence[str], scheme: Scheme, fuzzy: Collection[str], tuning: Tuning) -> None:
        self.scheme = scheme
        self._name_syllables = {syllable for syllable in syllables if len(syllable) > 1}  # Agu is A股
        self._matches: dict[str, list[Match]] = defaultdict(list)
        self.codes: dict[str, Match] = {}  # every right spelling, with the first syllable that it spells
        for syllable in syllables:
            for code in self.scheme.codes(syllable):
                self.codes.setdefault(code, Match(syllable, 0, Looseness.EXACT))
        for syllable in syllables:
            self._add(syllable, fuzzy, tuning)
        # Two characters have spellings of their own, which in shuangpin would be half of something else.
        self.short_forms = (
            {
                "r": Match("er", tuning.erhua_cost, Looseness.EXACT, only="儿"),
                "ng": Match("en", tuning.interjection_cost, Looseness.EXACT, only="嗯"),
            }
            if isinstance(scheme, FullPinyin)
            else {}
        )
        for keys, match in self.short_forms.items():
            self._matches[keys].append(match)
        self._matches = dict(self._matches)

    def _add(self, syllable: str, fuzzy: Collection[str], tuning: Tuning) -> None:
        matches, scheme = self._matches, self.scheme
        initials = scheme.initials(syllable)
        for initial in initials:
            matches[initial].append(Match(syllable, tuning.first_initial_cost, Looseness.INITIAL))
        for code in scheme.codes(syllable):
            matches[code].append(Match(syllable, 0, Looseness.EXACT))
            for opening in (code[:length] for length in range(2, len(code))):
                cost = tuning.completion_cost if opening in self.codes else tuning.unfinished_cost
                if opening not in initials:
                    matches[opening].append(Match(syllable, cost, Looseness.UNFINISHED))
            for slipped, cost in _slips(code, tuning) if scheme.mends_slips else ():
                matches[slipped].append(Match(syllable, cost, Looseness.CORRECTED, slip=True))
        for sound, pairs in _sounds_like(syllable):
            chosen = sum(pair in fuzzy for pair in pairs)
            cost = chosen * tuning.chosen_fuzzy_cost + (len(pairs) - chosen) * tuning.fuzzy_cost
            match = Match(syllable, cost, Looseness.FUZZY if chosen == len(pairs) else Looseness.CORRECTED)
            for code in scheme.codes(sound) if len(pairs) - chosen <= 1 else ():
                matches[code].append(match)

    def swaps(self, keys: str) -> Iterator[tuple[int, str, str]]:
        """Each way in which the keys end in two syllables whose letters were swapped where they meet.

        It is the index of the first key, and the two right spellings.
        """
        for meeting in range(max(1, len(keys) - LONGEST_CODE), len(keys)) if self.scheme.mends_slips else ():
            second = keys[meeting - 1] + keys[meeting + 1 :]
            if second in self.codes and keys[meeting - 1] != keys[meeting]:
                for start in range(max(0, meeting - LONGEST_CODE), meeting):
                    if (first := keys[start : meeting - 1] + keys[meeting]) in self.codes:
                        yield start, first, second

    def spells(self, keys: str) -> bool:
        """Whether the keys are whole syllables, rightly spelt."""
        return _fewest_pieces(keys, self.codes) < math.inf

    def name_syllables(self, letters: str) -> float:
        """How many syllables of full pinyin the letters are, whatever the scheme; infinity if they are not."""
        return _fewest_pieces(letters, self._name_syllables)

    def __contains__(self, keys: str) -> bool:
        return keys in self._matches

    def matches(self, keys: str) -> list[Match]:
        """Each syllable's cheapest match. One that is unfinished, and so can only come last, counts apart."""
        cheapest: dict[tuple[str, str, bool], Match] = {}
        for match in sorted(self._matches.get(keys, ()), key=lambda match: match.cost):
            cheapest.setdefault((match.syllable, match.only, match.looseness == Looseness.UNFINISHED), match)
        return list(cheapest.values())
