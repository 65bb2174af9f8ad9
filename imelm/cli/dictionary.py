"""`imelm dict`."""

import argparse
import sys
from pathlib import Path

import imelm
from imelm.errors import InputError


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    actions = commands.add_parser("dict", help="the words that you have taught").add_subparsers(required=True)
    action = actions.add_parser("import", help="add the words in a dictionary file or a plain list")
    action.add_argument("file", type=Path)
    action.add_argument("--encoding", help="only if it is not UTF-8, UTF-16 or GBK")
    action.set_defaults(run=_import)
    action = actions.add_parser("add", help="add one word")
    action.add_argument("word")
    action.add_argument("pinyin", nargs="*", help="worked out, if it is left out")
    action.set_defaults(run=_add)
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


def _import(options: argparse.Namespace) -> None:
    from imelm.user.dictionaries import import_file

    with imelm.UserStore() as store:
        report = import_file(store, options.file, options.encoding)
    for number, reason in report.skipped:
        print(f"line {number}: skipped: {reason}")
    if report.simplified:
        print("The file is in traditional characters; its words are kept in simplified ones, and shown in your script.")
    print(report.summary)


def _add(options: argparse.Namespace) -> None:
    from imelm.user.dictionaries import add_word

    with imelm.UserStore() as store:
        record = add_word(store, options.word, " ".join(options.pinyin))
    print(f"{record.text} ({record.syllables}) added")


def _export(options: argparse.Namespace) -> None:
    from imelm.user.dictionaries import export_file, format_records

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
