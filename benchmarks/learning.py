"""Replay documents as a typist who corrects every miss, with learning off and on."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

import imelm
from benchmarks.typing_sets import HAN_RUN, read_text, syllables_of
from imelm.composer.view import MAX_CONTEXT
from imelm.errors import ImelmError

_LONGEST_RUN = 24
_PATIENCE = 30  # pages; after that the keys were not the text's, and the run is passed over


@dataclass
class Tally:
    characters: int = 0
    keys: int = 0
    errors: int = 0  # wrong characters in the first candidate
    picks: int = 0  # of a later candidate, to put them right


def _runs(text: str, limit: int) -> Iterator[tuple[str, str, str]]:
    """The context, keys and text of each run of Han characters, until `limit` characters."""
    for run in HAN_RUN.finditer(text):
        if len(run[0]) <= _LONGEST_RUN and (keys := "".join(syllables_of(run[0]))).isascii():
            yield text[max(run.start() - MAX_CONTEXT, 0) : run.start()], keys, run[0]
            if (limit := limit - len(run[0])) <= 0:
                return


def type_run(composer: imelm.Composer, keys: str, text: str) -> Tally | None:
    """Take the longest right candidate on the first page that has one, until the text is done."""
    tally, rest = Tally(len(text), len(keys)), text
    for key in keys:
        view = composer.press(key)
    tally.errors = Levenshtein.distance(view.candidates[0].text, text)
    while rest and view.candidates and view.page < _PATIENCE:
        right = [
            (len(candidate.text), -place)
            for place, candidate in enumerate(view.candidates)
            if rest.startswith(candidate.text) and (candidate.ends[-1] == len(keys)) == (candidate.text == rest)
        ]
        tally.keys += 1
        if right:
            length, place = max(right)
            tally.picks += bool(place or view.page)
            rest, keys = rest[length:], keys[view.candidates[-place].ends[-1] :]
            view = composer.press(str(1 - place))
        elif view.more_pages:
            view = composer.press("PageDown")
        else:
            break
    composer.press("Escape")
    return None if rest else tally


def replay(text: str, limit: int, context: bool, model: Path | None) -> tuple[Tally, Tally]:
    """With learning off and on. A run counts only if both could type it."""
    totals = Tally(), Tally()
    with TemporaryDirectory() as folder, imelm.UserStore(Path(folder, "words.sqlite")) as store:
        composers = imelm.Composer(model=model), imelm.Composer(model=model, user=store)
        for before, keys, run in tqdm(list(_runs(text, limit)), leave=False, disable=None):
            for composer in composers:
                composer.set_context(before if context else "")
            tallies = [tally for composer in composers if (tally := type_run(composer, keys, run))]
            for total, tally in zip(totals, tallies, strict=True) if len(tallies) == len(totals) else ():
                total.characters += tally.characters
                total.keys += tally.keys
                total.errors += tally.errors
                total.picks += tally.picks
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learning", description=__doc__)
    parser.add_argument("documents", nargs="+", type=Path, help="UTF-8 text; each starts with an empty store")
    parser.add_argument("--characters", type=int, default=10_000, help="of each document (default: 10000)")
    parser.add_argument("--no-context", action="store_true", help="as in an application that shows none")
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    print(f"{'':28} characters  errors off    on  change  picks off    on  keys/character off     on")
    try:
        for path in options.documents:
            off, on = replay(read_text(path), options.characters, not options.no_context, options.model)
            if not off.characters:
                raise SystemExit(f"error: {path} holds no Chinese text")
            errors = f"{off.errors:10} {on.errors:5}  {(on.errors - off.errors) / max(off.errors, 1):+6.0%}"
            keys = f"{off.keys / off.characters:18.3f} {on.keys / on.characters:6.3f}"
            print(f"{path.name:28} {off.characters:10}  {errors}  {off.picks:9} {on.picks:5}  {keys}", flush=True)
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
