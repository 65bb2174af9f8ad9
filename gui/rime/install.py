"""`imelm rime install` and `uninstall`."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from gui.launching import IMELM, system_language
from gui.rime import pipes, schema_list, watchdog
from gui.rime.folders import FrontEnd, found_front_ends, has_lua_plugin, how_to_get_rime
from imelm.errors import ImelmError
from imelm.files import write_atomically
from imelm.text_files import decode
from imelm.translation import tr, use_language

if sys.platform == "win32":
    from gui.rime import windows

SCHEMA, LUA_FOLDER = "imelm.schema.yaml", Path("lua/imelm")
INSTALLED = LUA_FOLDER / "installed.lua"


def shipped_files() -> dict[Path, bytes]:
    """By their places in Rime's user folder."""
    package = files("gui.rime")
    scripts = {LUA_FOLDER / script.name: script.read_bytes() for script in (package / "lua").iterdir()}
    return {Path(SCHEMA): (package / SCHEMA).read_bytes(), **scripts}


def is_current(folder: Path) -> bool:
    """Whether imelm's files there are those of this release, and start this Python."""
    with suppress(FileNotFoundError):
        unchanged = all((folder / place).read_bytes() == content for place, content in shipped_files().items())
        return unchanged and (folder / INSTALLED).read_bytes().startswith(_heading().encode())
    return False


def is_listed(folder: Path) -> bool:
    path = folder / schema_list.FILE_NAME
    return path.exists() and path.read_bytes() == _edited_list(folder, schema_list.with_imelm)


def install(folder: Path | None, model: Path | None, timeout: float) -> str:
    """Returns what to do next."""
    if model and not model.is_file():
        raise ImelmError(f"{model}: no such model file")
    if not (front_ends := _chosen(folder)):
        raise ImelmError(f"Rime was not found; {how_to_get_rime()}, or name its user folder with --folder")
    command = _server_command(model, timeout)
    contents = shipped_files() | {INSTALLED: _installed_lua(command)}
    lists = [_edited_list(each.folder, schema_list.with_imelm) for each in front_ends]  # any refusal comes first
    steps = [f"Added imelm to {each.name} in {each.folder}.\nNext, {_next_step(each)}." for each in front_ends]
    for front_end, listing in zip(front_ends, lists, strict=True):
        (front_end.folder / LUA_FOLDER).mkdir(parents=True, exist_ok=True)
        for place, content in (contents | {Path(schema_list.FILE_NAME): listing}).items():
            write_atomically(front_end.folder / place, content)
    watchdog.stop(pipes.default_folder())  # it may be of an earlier release
    if sys.platform == "win32":
        windows.run_at_login(command)
        watchdog.start(command, pipes.default_folder())
    if sys.platform == "linux" and not has_lua_plugin():
        steps.append(f"Rime's Lua plugin was not found, and is needed: {how_to_get_rime()}.")
    return "\n".join([*steps, "Then press F4 in any text field and choose imelm. `imelm doctor` checks the set-up."])


def uninstall(folder: Path | None) -> str:
    front_ends = [each for each in _chosen(folder) if (each.folder / SCHEMA).exists()]
    for front_end in front_ends:
        _remove_from(front_end.folder)
    if not any((each.folder / SCHEMA).exists() for each in found_front_ends()):
        _remove_server()
    steps = [
        f"Removed imelm from {each.folder}; your words and settings are kept.\nNext, {each.deploy}."
        for each in front_ends
    ]
    return "\n".join(steps) or "imelm is not installed in Rime."


def _next_step(front_end: FrontEnd) -> str:
    """Before its first run it has no folder, and that run deploys it."""
    return front_end.deploy if front_end.folder.is_dir() else "add Rime to your input methods, and switch to it"


def _chosen(folder: Path | None) -> list[FrontEnd]:
    if folder and not folder.is_dir():
        raise ImelmError(f"{folder} is not a folder")
    return [FrontEnd("Rime", folder.absolute(), "deploy Rime")] if folder else found_front_ends()


def _edited_list(folder: Path, edit: Callable[[str], str]) -> bytes:
    path = folder / schema_list.FILE_NAME
    decoded = decode(path.read_bytes() if path.exists() else schema_list.NEW_FILE.encode(), path)
    try:
        return decoded.encode(edit(decoded.text))
    except ImelmError as error:
        raise ImelmError(f"{path}: {error}, so nothing was changed; mend it and try again") from error


def _remove_from(folder: Path) -> None:
    listing = _edited_list(folder, schema_list.without_imelm)
    if listing == schema_list.NEW_FILE.encode():
        (folder / schema_list.FILE_NAME).unlink(missing_ok=True)
    else:
        write_atomically(folder / schema_list.FILE_NAME, listing)
    for place in (INSTALLED, Path("build", SCHEMA), *shipped_files()):
        (folder / place).unlink(missing_ok=True)
    with suppress(OSError):  # the user's own scripts are there
        (folder / LUA_FOLDER).rmdir()
        (folder / LUA_FOLDER.parent).rmdir()


def _remove_server() -> None:
    if sys.platform == "win32":
        windows.run_at_login(None)
    watchdog.stop(pipes.default_folder())
    shutil.rmtree(pipes.default_folder(), ignore_errors=True)


def _server_command(model: Path | None, timeout: float) -> list[str]:
    python, *module = IMELM
    options = ["--pipes", str(pipes.default_folder()), "--timeout", str(timeout)]
    if sys.platform == "win32":
        python = str(Path(python).with_name("pythonw.exe"))  # it has no console
    else:
        options.append("--on-demand")
    return [python, *module, *(("--model", str(model.absolute())) if model else ()), "rime", "serve", *options]


def _installed_lua(command: Sequence[str]) -> bytes:
    """What the Lua needs to know of this machine."""
    use_language(language := system_language())
    if sys.platform == "win32":
        (folder := pipes.default_folder()).mkdir(parents=True, exist_ok=True)  # or it has no short name
        address_file = windows.ansi(str(folder)) + b"\\" + pipes.address_file(folder).name.encode()
        start = b'start "" ' + b" ".join(b'"%s"' % windows.ansi(word) for word in command)
    else:
        address_file = os.fsencode(pipes.address_file(pipes.default_folder()))
        start = os.fsencode(f"{shlex.join(command)} </dev/null >/dev/null 2>&1 &")
    values = {
        "address_file": address_file,
        "start": start,
        "language": language.encode(),
        "notice": tr("imelm is starting again. If this stays, run: imelm doctor").encode(),
    }
    lines = [f'  {name} = "{_lua_escaped(value)}",\n' for name, value in values.items()]
    return "".join([_heading(), "return {\n", *lines, "}\n"]).encode()


def _heading() -> str:
    return f"-- Written by `imelm rime install`, for the Python in {_lua_escaped(os.fsencode(sys.prefix))}\n"


def _lua_escaped(text: bytes) -> str:
    return "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03}" for byte in text)
