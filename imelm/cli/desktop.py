"""`imelm ibus` and `imelm settings`."""

import argparse
import sys

from imelm.errors import ImelmError


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    ibus = commands.add_parser("ibus", help="type with imelm in any Linux application")
    ibus.add_argument("action", choices=("install", "uninstall", "serve"), help="IBus itself runs `serve`")
    ibus.set_defaults(run=_ibus)
    commands.add_parser("settings", help="open the settings window").set_defaults(run=_settings)


def _settings(options: argparse.Namespace) -> None:
    from gui.window.launch import open_settings

    open_settings()


def _ibus(options: argparse.Namespace) -> None:
    from gui.ibus import component

    if sys.platform != "linux":
        raise ImelmError("IBus is for Linux; elsewhere, use `imelm rime install`")
    if options.action == "serve":
        from gui.ibus.service import serve

        serve(options.model)
    else:
        print(component.install(options.model) if options.action == "install" else component.uninstall())
