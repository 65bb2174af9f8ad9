"""The one file that tells IBus about imelm."""

import os
import shlex
import shutil
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

from gui.launching import IMELM
from imelm.errors import ImelmError
from imelm.files import write_atomically

BUS_NAME = "org.freedesktop.IBus.imelm"
SYSTEM_FOLDER = Path("/usr/share/ibus/component")
_FILE_NAME = "imelm.xml"


def install(model: Path | None) -> str:
    """Returns what to do next."""
    if not shutil.which("ibus-daemon"):
        raise ImelmError(
            "IBus is not installed (on Debian or Ubuntu: sudo apt install ibus); the window works without it"
        )
    if model and not model.is_file():
        raise ImelmError(f"{model}: no such model file")
    folder = _folders()[0]
    if not folder.is_dir():
        raise ImelmError(f"{folder} is not a folder; make it first")
    path = folder / _FILE_NAME
    try:
        write_atomically(path, _description(model))
    except PermissionError as error:
        raise ImelmError(_needs_root(folder, _arguments(model, "install"))) from error
    path.chmod(0o644)  # whatever root's umask is, the user's daemon must read it
    return (
        f'Wrote {path}.\nNext, as yourself, run `ibus restart` (or log out and in). Then add "Chinese (imelm)" under\n'
        "Settings > Keyboard > Input Sources in GNOME, or with `ibus-setup` on other desktops."
    )


def installed_files() -> list[Path]:
    return [folder / _FILE_NAME for folder in _folders() if (folder / _FILE_NAME).exists()]


def uninstall() -> str:
    if not (found := installed_files()):
        return "imelm is not installed in IBus."
    try:
        found[0].unlink()
    except PermissionError as error:
        raise ImelmError(_needs_root(found[0].parent, _arguments(None, "uninstall"))) from error
    return f"Removed {found[0]}; your words and settings are kept. Run `ibus restart` to finish."


def _folders() -> list[Path]:
    """Where IBus looks; folders of the user's own come first."""
    listed = [Path(part) for part in os.environ.get("IBUS_COMPONENT_PATH", "").split(":") if part]
    return sorted(listed, key=lambda folder: folder == SYSTEM_FOLDER) or [SYSTEM_FOLDER]


def _arguments(model: Path | None, action: str) -> list[str]:
    return [*(("--model", str(model.absolute())) if model else ()), "ibus", action]


def _needs_root(folder: Path, arguments: list[str]) -> str:
    command = shlex.join([IMELM[0], "-B", *IMELM[1:], *arguments])  # -B: no files of root's in the user's folders
    return (
        f"{folder} is not writable, and IBus scans no per-user folder. Run `sudo {command}`, or set"
        f" IBUS_COMPONENT_PATH=FOLDER:{SYSTEM_FOLDER} for your whole desktop session, with a folder of yours."
    )


def _description(model: Path | None) -> bytes:
    def element(tag: str, **children: str) -> ElementTree.Element:
        parent = ElementTree.Element(tag)
        for name, text in children.items():
            ElementTree.SubElement(parent, name).text = text
        return parent

    summary = "Pinyin ranked by an LSTM language model"
    serve = [*IMELM, *_arguments(model, "serve")]
    component = element(
        "component", name=BUS_NAME, description=summary, exec=shlex.join(serve), version=version("imelm")
    )
    engine = element(
        "engine",
        name="imelm",
        longname="imelm",
        description=summary,
        language="zh",
        layout="default",
        symbol="中",
        icon_prop_key="InputMode",
        setup=shlex.join([*IMELM, "settings"]),
    )
    ElementTree.SubElement(component, "engines").append(engine)
    ElementTree.indent(component)
    return bytes(ElementTree.tostring(component, "utf-8", xml_declaration=True))
