"""`imelm convert` and `imelm rank`."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from unicodedata import east_asian_width

import imelm
from imelm.errors import InputError


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--context", default="", help="the text before the cursor")
    shared.add_argument("--json", action="store_true", help="print JSON in place of a table")
    shared.add_argument("--model", type=Path, default=argparse.SUPPRESS, help="an exported model")
    shared.add_argument("--encoding", default="utf-8", help="of standard input (default: utf-8)")
    convert = commands.add_parser("convert", parents=[shared], help="turn pinyin into Chinese")
    convert.add_argument("inputs", nargs="*", metavar="KEYS", help="each is converted; default: lines of input")
    convert.add_argument("--limit", type=int, default=5, help="candidates for each (default: 5)")
    convert.set_defaults(run=_convert)
    rank = commands.add_parser("rank", parents=[shared], help="order sentences by probability")
    rank.add_argument("inputs", nargs="*", metavar="TEXT", help="default: lines of standard input")
    rank.set_defaults(run=_rank)


def _inputs(options: argparse.Namespace) -> Iterator[tuple[str, str]]:
    """Each input, with words that place it for an error message. Blank lines are passed over."""
    if options.inputs:
        yield from (("", text) for text in options.inputs)
        return
    try:
        with open(sys.stdin.fileno(), encoding=options.encoding, closefd=False) as lines:
            for number, line in enumerate(lines, 1):
                if line := line.lstrip("\ufeff").strip():
                    yield f"line {number}: ", line
    except UnicodeError as error:
        raise InputError(f"the input is not {options.encoding} text; name its encoding with --encoding") from error
    except LookupError as error:
        raise InputError(f"there is no encoding called {options.encoding!r}") from error


def _convert(options: argparse.Namespace) -> None:
    """Prints each answer as soon as it is ready. A bad line is reported, and the others are still converted."""
    from imelm.api import converting
    from imelm.user.learner import Learner
    from imelm.user.store import UserStore

    failed = False
    with UserStore() as store:
        learner = Learner(store)
        learner.refresh()
        convert = converting(options.context, options.limit, model=options.model, taught=learner)
        for place, keys in _with_progress(_inputs(options), shown=not options.inputs):
            try:
                found = list(learner.arrange(keys, iter(convert(keys))))[: options.limit]
            except InputError as error:
                print(f"imelm: {place}{error}", file=sys.stderr)
                failed, found = True, []
            if options.json:
                rows = [{"text": c.text, "log_prob": c.log_prob, "syllables": c.syllables} for c in found]
                print(json.dumps(rows, ensure_ascii=False))
            elif found:
                cells = [(c.text, f"{c.log_prob:.2f}", "'".join(c.syllables)) for c in found]
                _print_table(("text", "log_prob", "syllables"), cells)
            sys.stdout.flush()
        if notice := learner.take_notice():
            print(f"imelm: {notice}", file=sys.stderr)
    if failed:
        raise SystemExit(1)


def _with_progress(inputs: Iterator[tuple[str, str]], *, shown: bool) -> Iterator[tuple[str, str]]:
    if not shown or sys.stdout.isatty() or sys.stdin.isatty():
        return inputs
    from tqdm import tqdm

    return iter(tqdm(inputs, unit=" lines", delay=1, disable=None))


def _rank(options: argparse.Namespace) -> None:
    from tqdm import tqdm

    from imelm.api import checked_candidates

    texts = checked_candidates(text for _, text in _inputs(options))
    with tqdm(total=len(texts), unit=" sentences", delay=1, disable=None, leave=False) as bar:
        ranked = imelm.rank(texts, options.context, model=options.model, progress=bar.update)
    if options.json:
        rows = [{"text": r.text, "log_prob": r.log_prob, "perplexity": r.perplexity} for r in ranked]
        print(json.dumps(rows, ensure_ascii=False))
    else:
        cells = [(r.text, f"{r.log_prob:.2f}", f"{r.perplexity:.1f}") for r in ranked]
        _print_table(("text", "log_prob", "perplexity"), cells)


def _print_table(header: tuple[str, str, str], rows: list[tuple[str, str, str]]) -> None:
    def width(text: str) -> int:
        return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)

    widths = [width(row[0]) for row in (header, *rows)]
    column = min(max(widths), 60)  # one long text does not pad all the others
    for (text, number, note), used in zip((header, *rows), widths, strict=True):
        print(f"{text}{' ' * (column - used)}  {number:>8}  {note}")
