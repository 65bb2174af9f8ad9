"""`imelm rime`."""

import argparse
from pathlib import Path

_TIMEOUT = 1.5  # seconds; a stuck server holds up the keyboard about this long, and a slow one is restarted


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    rime = commands.add_parser("rime", help="type with imelm under Fcitx5, on Windows or on macOS")
    actions = rime.add_subparsers(title="actions", required=True)
    install = actions.add_parser("install", help="add the schema to each of Rime's front ends that is found")
    uninstall = actions.add_parser("uninstall", help="remove what `install` added")
    serve = actions.add_parser("serve", help="answer the schema's requests; it starts this itself")
    for parser, run in ((install, _install), (uninstall, _uninstall), (serve, _serve)):
        parser.set_defaults(run=run)
    for parser in (install, uninstall):
        parser.add_argument("--folder", type=Path, help="Rime's user folder, if it is not in its usual place")
    for parser in (install, serve):
        explanation = "how long the server may be silent before it is started again (default: %(default)s)"
        parser.add_argument("--timeout", type=_seconds, default=_TIMEOUT, metavar="SECONDS", help=explanation)
    serve.add_argument("--pipes", type=Path, metavar="FOLDER", help="where clients find the server")
    serve.add_argument("--on-demand", action="store_true", help="end after a minute without a client")


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0.1 <= float(text) <= 600:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0.1 to 600")
    return float(text)


def _install(options: argparse.Namespace) -> None:
    from gui.rime.install import install

    print(install(options.folder, options.model, options.timeout))


def _uninstall(options: argparse.Namespace) -> None:
    from gui.rime.install import uninstall

    print(uninstall(options.folder))


def _serve(options: argparse.Namespace) -> None:
    from gui.rime import pipes, watchdog

    folder = options.pipes or pipes.default_folder()
    watchdog.serve(folder, options.model, timeout=options.timeout, on_demand=options.on_demand)
