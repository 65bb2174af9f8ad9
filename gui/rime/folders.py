"""Where each of Rime's front ends keeps the user's files."""

import sys
from pathlib import Path
from typing import NamedTuple

import platformdirs


class FrontEnd(NamedTuple):
    name: str
    folder: Path
    deploy: str  # how to make it read its files again
    program: Path | None = None  # shows that it is installed, before its first run has made the folder


def found_front_ends() -> list[FrontEnd]:
    return [each for each in _known() if each.folder.is_dir() or (each.program and each.program.exists())]


def has_lua_plugin() -> bool:
    """On Linux, where it is a package of its own."""
    return any(any(Path("/usr").glob(f"{folder}/rime-plugins/librime-lua.so")) for folder in ("lib*", "lib/*"))


def how_to_get_rime() -> str:
    if sys.platform == "linux":
        return "install Fcitx5's Rime (on Debian or Ubuntu: sudo apt install fcitx5-rime librime-plugin-lua)"
    return f"install {'Weasel' if sys.platform == 'win32' else 'Squirrel'} from https://rime.im and use it once"


def _known() -> list[FrontEnd]:
    if sys.platform == "win32":
        from gui.rime.windows import weasel_folder

        return [FrontEnd("Weasel", weasel_folder(), "right-click its 中 in the taskbar and choose 重新部署")]
    home, in_its_menu = Path.home(), "choose Deploy (重新部署) in Rime's menu"
    if sys.platform == "darwin":
        return [
            FrontEnd("Squirrel", home / "Library/Rime", in_its_menu, Path("/Library/Input Methods/Squirrel.app")),
            FrontEnd("Fcitx5", home / ".local/share/fcitx5/rime", in_its_menu),
        ]
    data, config = platformdirs.user_data_path(), platformdirs.user_config_path()
    return [
        FrontEnd("Fcitx5", data / "fcitx5/rime", in_its_menu, Path("/usr/share/fcitx5/addon/rime.conf")),
        FrontEnd("IBus Rime", config / "ibus/rime", in_its_menu),
    ]
