"""Score imelm, and other engines through their drivers, on typing sets."""

import argparse
import json
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from benchmarks.calibration import calibration_table
from benchmarks.engines import Driver, Engine, Imelm
from benchmarks.search_errors import Judge
from benchmarks.typing_sets import Row, inner_word, read_set
from imelm.errors import ImelmError

_FOLDED = str.maketrans("她它地得", "他他的的")


class Outcome(NamedTuple):
    row: Row
    page: list[str]
    confidence: Sequence[float]
    search_error: bool = False

    @property
    def first(self) -> str:
        return self.page[0] if self.page else ""


class Score(NamedTuple):
    """Percentages."""

    rows: int
    first: float
    low: float  # a 95% Wilson interval for `first`
    high: float
    five: float
    folded: float  # `first`, with 他/她/它 and 的/地/得 counted equal
    character_errors: float
    search_errors: float


def score(outcomes: Sequence[Outcome]) -> Score:
    count, z = len(outcomes), 1.96
    right = sum(o.first == o.row.text for o in outcomes)
    middle, spread = right + z * z / 2, z * math.sqrt(right * (count - right) / count + z * z / 4)
    edits = sum(Levenshtein.distance(o.first, o.row.text) for o in outcomes)
    shares = (
        right / count,
        (middle - spread) / (count + z * z),
        (middle + spread) / (count + z * z),
        sum(o.row.text in o.page[:5] for o in outcomes) / count,
        sum(o.first.translate(_FOLDED) == o.row.text.translate(_FOLDED) for o in outcomes) / count,
        edits / sum(len(o.row.text) for o in outcomes),
        sum(o.search_error for o in outcomes) / count,
    )
    return Score(count, *(round(100 * share, 2) for share in shares))


@cache
def _engine(driver: Path | None, model: Path | None) -> Engine:
    return Driver(driver) if driver else Imelm(model)


_judge = cache(Judge)


def _outcome(driver: Path | None, options: argparse.Namespace, row: Row) -> Outcome:
    answer = _engine(driver, options.model).type(row.context, row.keys, row.after)
    outcome = Outcome(row, answer.page, answer.confidence)
    if options.search_errors and not driver and outcome.first != row.text:
        return outcome._replace(search_error=_judge(options.model).is_search_error(row, outcome.first))
    return outcome


def _runs(options: argparse.Namespace) -> Iterator[tuple[str, Path | None, list[Row]]]:
    sets = {path: read_set(path) for path in options.sets}  # all are checked before the first is run
    for path, rows in sets.items():
        rows = rows[{"all": slice(None), "tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}[options.half]]
        name = path.stem
        if options.inner_words:
            name, rows = f"inner words of {name}", [inner_word(row) for row in rows]
        for driver in [None] * (not options.drivers_only) + options.driver:
            for suffix, variant in _variants(rows, options.context):
                yield name + suffix, driver, variant


def _variants(rows: list[Row], context: str) -> list[tuple[str, list[Row]]]:
    """The rows with their context, without it, or both. If they have text after the cursor, that is what goes."""
    if any(row.after for row in rows):
        without = ", nothing after", [row._replace(after="") for row in rows]
    elif any(row.context for row in rows):
        without = ", no context", [row._replace(context="") for row in rows]
    else:
        return [("", rows)]
    return {"with": [("", rows)], "without": [without], "both": [("", rows), without]}[context]


def _parts(outcomes: list[Outcome], options: argparse.Namespace) -> dict[str, list[Outcome]]:
    parts = {"all": outcomes}
    if options.half == "all" and len(outcomes) > 1:
        parts |= {"tuning half": outcomes[::2], "held-out half": outcomes[1::2]}
    for outcome in outcomes:
        parts.setdefault(f"group {outcome.row.group}", []).append(outcome)
    return parts


def _report(name: str, engine: str, scores: dict[str, Score], judged: bool) -> None:
    print(f"\n{name + ': ' + engine:34}  rows  first  95% interval   five  folded    CER{'  search' * judged}")
    for part, s in scores.items():
        figures = f"{s.first:5.1f}  {s.low:5.1f}–{s.high:<5.1f}  "
        figures += f"{s.five:6.1f}  {s.folded:6.1f}  {s.character_errors:5.1f}"
        print(f"  {part:32} {s.rows:5}  {figures}" + f"  {s.search_errors:6.1f}" * judged, flush=True)


def _list_misses(outcomes: list[Outcome], judged: bool) -> None:
    for row, page, _, search_error in outcomes:
        if page[:1] != [row.text]:
            kind = ("search" if search_error else "model") if judged else "miss"
            print(kind, row.context[-12:], row.keys, row.text, *page[:1], sep="\t")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="make one with `python -m benchmarks.typing_sets`")
    parser.add_argument("--driver", action="append", type=Path, default=[], help="another engine; may be repeated")
    parser.add_argument("--drivers-only", action="store_true", help="leave imelm out")
    parser.add_argument("--model", type=Path, help="an exported model in place of the shipped one")
    parser.add_argument("--context", choices=("both", "with", "without"), default="both")
    parser.add_argument("--half", choices=("all", "tuning", "held-out"), default="all", help="odd or even rows")
    parser.add_argument("--inner-words", action="store_true", help="type one word from inside each row's text")
    parser.add_argument("--calibration", action="store_true", help="how often imelm's confidence is borne out")
    parser.add_argument("--misses", action="store_true", help="list them")
    parser.add_argument("--search-errors", action="store_true", help="tell imelm's from its model errors")
    parser.add_argument("--jobs", type=int, help="processes (default: one for each core)")
    parser.add_argument("--json", type=Path, help="also write the scores here")
    options = parser.parse_args(arguments)
    results = []
    try:
        with ProcessPoolExecutor(options.jobs) as pool:
            for name, driver, rows in _runs(options):
                engine, judged = driver.name if driver else "imelm", options.search_errors and not driver
                answers = pool.map(partial(_outcome, driver, options), rows, chunksize=20)
                outcomes = list(tqdm(answers, f"{name}: {engine}", len(rows), leave=False, disable=None))
                scores = {part: score(members) for part, members in _parts(outcomes, options).items()}
                _report(name, engine, scores, judged)
                if options.calibration and not driver:
                    print(calibration_table((o.first, o.confidence, o.row.text) for o in outcomes))
                if options.misses:
                    _list_misses(outcomes, judged)
                results += [{"set": name, "engine": engine, "part": p, **s._asdict()} for p, s in scores.items()]
        if options.json:
            options.json.write_text(json.dumps(results, indent=1))
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
