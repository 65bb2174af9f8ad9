"""`imelm convert` and `imelm rank`."""

import argparse
import json
import re
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar
from unicodedata import east_asian_width

import imelm
from imelm.api.checks import MAX_KEYS, MAX_TEXT, check_text, checked_candidates
from imelm.errors import InputError

_ENDLESS_LINE = 1_000_000  # characters; the end of a longer one is not waited for
# What a terminal would obey, or would let reorder the columns.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_WIDEST_COLUMN = 60  # one long text does not pad all the others
_LEAST_CELL = 8

Item = TypeVar("Item")


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--context", default="", help="the text before the cursor")
    shared.add_argument("--json", action="store_true", help="print JSON in place of a table")
    shared.add_argument("--model", type=Path, default=argparse.SUPPRESS, help="an exported model")
    shared.add_argument("--encoding", help="of standard input, if it is not UTF-8, UTF-16 or GBK")
    convert = commands.add_parser("convert", parents=[shared], help="turn pinyin into Chinese")
    convert.add_argument("inputs", nargs="*", metavar="KEYS", help="each is converted; default: lines of input")
    convert.add_argument("--after", default="", help="the text after the cursor")
    convert.add_argument("--limit", type=int, default=5, help="candidates for each (default: 5)")
    convert.add_argument("--processes", type=int, help="workers for a large input (default: one for each core)")
    convert.set_defaults(run=_convert)
    rank = commands.add_parser("rank", parents=[shared], help="order sentences, likeliest first")
    rank.add_argument("inputs", nargs="*", metavar="TEXT", help="default: lines of standard input")
    rank.add_argument("--incomplete", action="store_true", help="the texts are openings that may go on")
    rank.set_defaults(run=_rank)


def _inputs(options: argparse.Namespace, limit: int) -> Iterator[tuple[str, str]]:
    """Each input, with words that place it for an error message. Blank lines are passed over."""
    if options.inputs:
        yield from (("", text) for text in options.inputs)
        return
    from imelm.text_files import read_lines

    if sys.stdin is None:
        raise InputError("there are no arguments, and standard input is closed")
    # Unbuffered: Python cannot exit while another thread waits inside the buffer of `sys.stdin`.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stream:
        for number, line in enumerate(read_lines(stream, "the input", options.encoding, longest=_ENDLESS_LINE), 1):
            if len(line) == _ENDLESS_LINE:
                raise InputError(f"line {number} has a million characters or more; the limit is {limit:,}")
            if line := line.strip():
                yield f"line {number}", line


def _convert(options: argparse.Namespace) -> None:
    """Prints each answer as soon as it is ready. A bad line is reported, and the others are still converted."""
    from imelm.lm.model import preload_model

    preload_model(options.model)
    from imelm.api.bulk import Backlog
    from imelm.api.requests import Options, Request, RequestConverter
    from imelm.user.learner import Learner

    places: deque[str] = deque()

    def requests() -> Iterator[Request]:
        for place, keys in _inputs(options, MAX_KEYS):
            places.append(place and f"{place}: ")
            yield Request.checked(keys, options.context, options.after)

    wanted, failed = Options(options.limit, options.model, imelm.Settings()), False
    with imelm.UserStore() as store, closing(Backlog(requests(), wanted, store.path, options.processes)) as backlog:
        learner = Learner(store)
        learner.refresh()
        conversion = RequestConverter(wanted, learner)
        for request, answer in _with_progress(iter(backlog), shown=not options.inputs):
            place = places.popleft()
            try:
                found = conversion(request) if answer is None else answer
                found = list(learner.arrange(request.keys, iter(found)))[: options.limit]
            except InputError as error:
                print(f"imelm: {place}{error}", file=sys.stderr)
                failed, found = True, []
            if options.json:
                _print_json(found, ("text", "log_prob", "syllables", "confidence"))
            elif found:
                cells = [(c.text, f"{c.log_prob:.2f}", "'".join(c.syllables)) for c in found]
                _print_table(("text", "log_prob", "syllables"), cells)
            sys.stdout.flush()
        if notice := learner.take_notice():
            print(f"imelm: {notice}", file=sys.stderr)
    if failed:
        raise SystemExit(1)


def _with_progress(lines: Iterator[Item], *, shown: bool) -> Iterator[Item]:
    if not shown or not sys.stderr.isatty() or sys.stdout.isatty() or (sys.stdin and sys.stdin.isatty()):
        return lines
    from tqdm import tqdm

    return iter(tqdm(lines, unit=" lines", delay=1))


def _rank(options: argparse.Namespace) -> None:
    from tqdm import tqdm

    def checked() -> Iterator[str]:
        for place, text in _inputs(options, MAX_TEXT):
            check_text(text, place or "an argument")
            yield text

    texts = checked_candidates(checked())
    with tqdm(total=len(texts), unit=" sentences", delay=1, disable=None, leave=False) as bar:
        complete = not options.incomplete
        ranked = imelm.rank(texts, options.context, complete=complete, model=options.model, progress=bar.update)
    columns = "text", "log_prob", "perplexity", "score"
    if options.json:
        _print_json(ranked, columns)
    else:
        _print_table(columns, [(r.text, f"{r.log_prob:.2f}", f"{r.perplexity:.1f}", f"{r.score:.2f}") for r in ranked])


def _print_json(results: Sequence[object], fields: Sequence[str]) -> None:
    rows = [{field: getattr(result, field) for field in fields} for result in results]
    print(_escaped(json.dumps(rows, ensure_ascii=False)))


def _print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A text, then cells that end under the ends of their headings."""
    texts = [_escaped(row[0]) for row in (header, *rows)]
    widths = [sum(2 if east_asian_width(character) in "WF" else 1 for character in text) for text in texts]
    column, cell_widths = min(max(widths), _WIDEST_COLUMN), [max(len(name), _LEAST_CELL) for name in header[1:]]
    for text, width, (_, *cells) in zip(texts, widths, (header, *rows), strict=True):
        print(text + " " * (column - width), *map(str.rjust, cells, cell_widths), sep="  ")


def _escaped(text: str) -> str:
    """As JSON writes them."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
