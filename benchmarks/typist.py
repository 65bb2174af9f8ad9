"""How many keys it takes a simulated typist to put a miss right, with Tab and by choosing from the start."""

import argparse
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from statistics import fmean
from string import ascii_lowercase

import imelm
from benchmarks.typing_sets import Row, read_set
from imelm.errors import ImelmError
from imelm.pinyin.keys import shared_length

_PAGES = 10  # that the typist looks through for one word
_GIVE_UP = 30  # keys; a miss that is not mended by then counts as this many


class Typist:
    """Knows the text that is meant, sees only the view, and counts the keys beyond the one that commits."""

    def __init__(self, composer: imelm.Composer, row: Row) -> None:
        self._composer, self._meant, self.extra_keys, self.committed = composer, row.text, -1, ""
        composer.flush()
        composer.set_context(row.context)
        for key in row.keys:
            self.view = composer.press(key)
        self.missed = self.view.candidates[0].text != row.text

    def press(self, key: str) -> None:
        self.view = self._composer.press(key)
        self.extra_keys += 1
        self.committed += self.view.commit

    def choose_longest(self, start: int, least: int = 1) -> bool:
        """The longest right candidate on the first page that has one of `least` characters."""
        for _ in range(_PAGES):
            right = [c for c in self.view.candidates if self._meant.startswith(c.text, start) and len(c.text) >= least]
            if right:
                self.press(str(self.view.candidates.index(max(right, key=lambda c: len(c.text))) + 1))
                return True
            if not self.view.more_pages:
                break
            self.press("PageDown")
        return False

    def from_the_start(self) -> None:
        """Take the longest right opening each time, as in other input methods."""
        while self._goes_on() and self.choose_longest(self._chosen()):
            pass

    def with_tab(self) -> None:
        """Take a right sentence if one shows. Otherwise press Tab until a wrong word has the focus, and choose."""
        while self._goes_on() and self._step_with_tab():
            pass

    def either_way(self) -> None:
        """Use Tab when the most doubtful character is a wrong one, and no opening on the page gets past a wrong one."""
        pinned = False
        while self._goes_on():
            view, chosen = self.view, self._chosen()
            right = shared_length(view.sentence, self._meant)
            in_reach = any(
                self._meant.startswith(c.text, chosen) and chosen + len(c.text) > right for c in view.candidates
            )
            doubtful = view.confidence.index(min(view.confidence))
            worth_it = doubtful >= right > chosen and view.sentence[doubtful] != self._meant[doubtful : doubtful + 1]
            pinned |= worth_it and not in_reach
            if not (self._step_with_tab() if pinned else self.choose_longest(chosen)):
                return

    def _step_with_tab(self) -> bool:
        focus, sentence, chosen = self.view.focus, self.view.sentence, self._chosen()
        texts = [sentence[:chosen] + candidate.text for candidate in self.view.candidates]
        if not focus and self._meant in texts:
            self.press(str(texts.index(self._meant) + 1))
        elif focus and (start := self._place_in_meant(sentence, *focus)) is not None:
            return self.choose_longest(
                start, self._least(start, shared_length(sentence[focus[0] :], self._meant[start:]))
            )
        else:
            self.press("Tab")
        return True

    def _chosen(self) -> int:
        return len(self.view.typed.rstrip(ascii_lowercase + "'"))

    def _least(self, start: int, same: int) -> int:
        """A candidate that reaches the wrong character if one shows; else the right opening, to get nearer to it."""
        reaches = any(self._meant.startswith(c.text, start) and len(c.text) > same for c in self.view.candidates)
        return same + 1 if reaches else 1

    def _place_in_meant(self, sentence: str, start: int, end: int) -> int | None:
        """Where the focus starts in the meant text; None if it is right, or if a wrong split before it hides that."""
        aligned = len(sentence) == len(self._meant) or sentence[:start] == self._meant[:start]
        return start if aligned and sentence[start:end] != self._meant[start:end] else None

    def _goes_on(self) -> bool:
        return not self.committed and self.extra_keys < _GIVE_UP


_composer = cache(imelm.Composer)
_METHODS: dict[str, Callable[[Typist], None]] = {
    "from the start": Typist.from_the_start,
    "with Tab": Typist.with_tab,
    "either way": Typist.either_way,
}


def extra_keys(row: Row) -> list[int]:
    """For each method; nothing if the first candidate is right."""
    counts = []
    for method in _METHODS.values():
        if not (typist := Typist(_composer(), row)).missed:
            break
        method(typist)
        counts.append(typist.extra_keys if typist.committed == row.text else _GIVE_UP)
    return counts


def two_as_one(rows: Sequence[Row]) -> list[Row]:
    """Each clause with the one before it in its context, typed without the comma between them."""
    from benchmarks.typing_sets import clauses_of

    joined = []
    for row in rows:
        for earlier in list(clauses_of(row.context, row.group))[-1:]:
            if earlier.context and row.context.endswith(earlier.text + "，"):
                joined.append(earlier._replace(keys=earlier.keys + row.keys, text=earlier.text + row.text))
    return joined


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.typist", description=__doc__)
    parser.add_argument("clauses", type=Path, help="a typing set; its held-out half is used")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    options = parser.parse_args(arguments)
    try:
        rows = read_set(options.clauses)[1::2]
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error
    print("| Typed | Misses | Method | Extra keys: mean | at most 2 | over 6 | not mended |")
    print("|---|--:|---|--:|--:|--:|--:|")
    with ProcessPoolExecutor(options.jobs) as pool:
        for name, typed in (("one clause", rows), ("two clauses as one", two_as_one(rows))):
            misses = list(filter(None, pool.map(extra_keys, typed, chunksize=20)))
            for method, counts in zip(_METHODS, zip(*misses, strict=True), strict=False):
                shares = (fmean(map(test, counts)) for test in ((2).__ge__, (6).__lt__, _GIVE_UP.__le__))
                figures = " | ".join([f"{fmean(counts):.2f}", *(f"{share:.0%}" for share in shares)])
                print(f"| {name} | {len(misses)} of {len(typed)} | {method} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
