"""The `imelm` command. Whatever is slow to import is imported by the subcommand that needs it."""

import argparse
import io
import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import east_asian_width

import imelm
from imelm.errors import ImelmError, InputError


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows would otherwise have no Chinese
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except ImelmError as error:
        raise SystemExit(f"imelm: {error}") from error
    except OSError as error:
        raise SystemExit(f"imelm: {error.filename or 'output'}: {error.strerror}") from error
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="imelm", description="A pinyin input method. Alone, it opens its window.")
    parser.add_argument("--model", type=Path, help="an exported model to use in place of the shipped one")
    parser.add_argument("--private", action="store_true", help="open the window in private mode: learn nothing")
    parser.set_defaults(run=_window)
    commands = parser.add_subparsers(title="commands")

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

    actions = commands.add_parser("dict", help="the words that you have taught").add_subparsers(required=True)
    action = actions.add_parser("import", help="add the words in a dictionary file or a plain list")
    action.add_argument("file", type=Path)
    action.add_argument("--encoding", default="utf-8", help="default: utf-8")
    action.set_defaults(run=_import)
    action = actions.add_parser("export", help="write every word to a file, or to standard output")
    action.add_argument("file", type=Path, nargs="?")
    action.set_defaults(run=_export, containing="")
    action = actions.add_parser("list", help="print the words, the most used first")
    action.add_argument("containing", nargs="?", default="", help="only those that hold this text or pinyin")
    action.set_defaults(run=_export, file=None)
    action = actions.add_parser("remove", help="forget words, or stop hiding them")
    which = action.add_mutually_exclusive_group(required=True)
    which.add_argument("words", nargs="*", default=[], metavar="WORD")
    which.add_argument("--all", action="store_true", help="forget everything, and wipe it from the files")
    action.set_defaults(run=_remove)

    ibus = commands.add_parser("ibus", help="type with imelm in any Linux application")
    ibus.add_argument("action", choices=("install", "uninstall", "serve"), help="IBus itself runs `serve`")
    ibus.set_defaults(run=_ibus)
    commands.add_parser("settings", help="open the settings window").set_defaults(run=_settings)
    return parser


def _window(options: argparse.Namespace) -> None:
    from gui.launch import open_window

    open_window(options.model, private=options.private)


def _settings(options: argparse.Namespace) -> None:
    from gui.launch import open_settings

    open_settings()


def _ibus(options: argparse.Namespace) -> None:
    from gui.ibus import component

    if sys.platform != "linux":
        raise ImelmError("IBus is for Linux; elsewhere, imelm is the window and the library")
    if options.action == "serve":
        from gui.ibus.service import serve

        serve(options.model)
    else:
        print(component.install(options.model) if options.action == "install" else component.uninstall())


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


def _import(options: argparse.Namespace) -> None:
    from imelm.user.dictionary_files import import_file

    with imelm.UserStore() as store:
        report = import_file(store, options.file, options.encoding)
    for number, reason in report.skipped:
        print(f"line {number}: skipped: {reason}")
    if report.simplified:
        print("The file is in traditional characters; its words are kept in simplified ones, and shown in your script.")
    print(report.summary)


def _export(options: argparse.Namespace) -> None:
    from imelm.user.dictionary_files import export_file, format_records

    with imelm.UserStore() as store:
        if options.file:
            print(f"{export_file(store, options.file):,} words written to {options.file}")
        else:
            sys.stdout.writelines(format_records(store.records(options.containing)))


def _remove(options: argparse.Namespace) -> None:
    with imelm.UserStore() as store:
        if options.all:
            store.forget_everything()
            print("Everything has been forgotten.")
            return
        removed = store.remove(options.words)
    print(f"{len(removed):,} removed")
    if unknown := sorted(set(options.words) - set(removed)):
        raise InputError(f"not among your words: {' '.join(unknown)}")
