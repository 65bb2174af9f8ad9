"""The `imelm` command. Whatever is slow to import is imported by the subcommand that needs it."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import imelm
from imelm.cli import convert_and_rank, desktop, dictionary, doctor, rime
from imelm.errors import ImelmError


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise have no Chinese
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options.run(options)
        sys.stdout.flush()
    except ImelmError as error:
        raise SystemExit(f"imelm: {error}") from error
    except OSError as error:
        if error.filename is None and error.errno in (errno.EPIPE, errno.EINVAL):  # `| head`; Windows says EINVAL
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return
        raise SystemExit(f"imelm: {error.filename or 'output'}: {error.strerror}") from error
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="imelm", description="A pinyin input method. Alone, it opens its window.")
    parser.add_argument("--model", type=Path, help="an exported model to use in place of the shipped one")
    parser.add_argument("--private", action="store_true", help="open the window in private mode: learn nothing")
    parser.add_argument("--version", action="version", version=f"imelm {imelm.__version__}")
    parser.set_defaults(run=_window)
    commands = parser.add_subparsers(title="commands")
    for module in (convert_and_rank, dictionary, desktop, rime, doctor):
        module.add_commands(commands)
    return parser


def _window(options: argparse.Namespace) -> None:
    from gui.window.launch import open_window

    open_window(options.model, private=options.private)
