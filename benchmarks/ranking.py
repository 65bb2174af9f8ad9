"""How often `imelm.rank` puts a clause above the same clause with one error of OCR or speech recognition."""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from opencc import OpenCC
from tqdm import tqdm

import imelm
from benchmarks.typing_sets import Row, read_set, syllables_of
from imelm.errors import ImelmError

KINDS = ("wrong homophone", "dropped character", "doubled character", "cut end", "extra character")
_LONGEST_CUT = 3  # characters
_HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}


class Case(NamedTuple):
    context: str
    right: str
    wrong: dict[str, str]  # for each kind of error


def make_cases(rows: Sequence[Row]) -> Iterator[Case]:
    """A wrong character is drawn by how often the rows use it, so most are everyday ones."""
    readings = [syllables_of(row.text) for row in rows]
    homophones: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row, syllables in zip(rows, readings, strict=True):
        for character, syllable in zip(row.text, syllables, strict=True):
            homophones[syllable][character] += 1
    every_character = "".join(row.text for row in rows)
    for (_, context, _, text, _), syllables in zip(rows, readings, strict=True):
        chance = random.Random(text)
        dropped, doubled = chance.randrange(len(text) - 1), chance.randrange(len(text))
        wrong = {
            "dropped character": text[:dropped] + text[dropped + 1 :],
            "doubled character": text[: doubled + 1] + text[doubled:],
            "cut end": text[: -chance.randint(1, min(_LONGEST_CUT, len(text) // 2))],
        }
        if places := [place for place, syllable in enumerate(syllables) if len(homophones[syllable]) > 1]:
            place = chance.choice(places)
            others = [each for each in homophones[syllables[place]].elements() if each != text[place]]
            wrong["wrong homophone"] = text[:place] + chance.choice(others) + text[place + 1 :]
        place = chance.randrange(len(text) + 1)
        wrong["extra character"] = text[:place] + chance.choice(every_character) + text[place:]
        yield Case(context, text, wrong)


def in_script(case: Case, write: Callable[[str], str]) -> Case:
    return Case(write(case.context), write(case.right), {kind: write(text) for kind, text in case.wrong.items()})


def shares_right(cases: Sequence[Case], model: Path | None) -> dict[str, list[float]]:
    """For `.score` and `.log_prob`, the percentage of each kind that the right clause wins. A tie is a loss."""
    wins: dict[str, defaultdict[str, list[bool]]] = {order: defaultdict(list) for order in ("score", "log_prob")}
    for context, right, wrong in tqdm(cases, unit=" clauses", disable=None, leave=False):
        ranked = {each.text: each for each in imelm.rank([right, *wrong.values()], context, model=model)}
        for order, by_kind in wins.items():
            for kind, text in wrong.items():
                by_kind[kind].append(getattr(ranked[right], order) > getattr(ranked[text], order))
    return {order: [100 * sum(won[kind]) / len(won[kind]) for kind in KINDS] for order, won in wins.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ranking", description=__doc__)
    parser.add_argument("clauses", type=Path, help="a typing set of whole clauses")
    parser.add_argument("--half", choices=_HALVES, default="held-out", help="odd rows are for tuning")
    parser.add_argument("--no-context", action="store_true", help="rank each clause without the text before it")
    parser.add_argument("--model", type=Path, help="an exported model")
    options = parser.parse_args()
    try:
        cases = list(make_cases(read_set(options.clauses)))[_HALVES[options.half]]
        if options.no_context:
            cases = [case._replace(context="") for case in cases]
        print(
            "| Script | Ordered by |", " | ".join(map(str.capitalize, KINDS)), "|\n" + "|---" * (2 + len(KINDS)) + "|"
        )
        for script, write in (("Simplified", str), ("Traditional", OpenCC("s2tw").convert)):
            for order, shares in shares_right([in_script(case, write) for case in cases], options.model).items():
                print(f"| {script} | `{order}` |", " | ".join(f"{share:.1f}" for share in shares), "|", flush=True)
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
