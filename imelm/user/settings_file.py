"""The TOML file in which every front end finds the settings."""

import tomllib
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path

from imelm.errors import SettingsError
from imelm.files import config_folder, write_atomically
from imelm.user.settings import Settings

# Until a file with a fault can be read, nobody knows that it does not forbid learning.
UNTIL_READ = Settings(learning=False)


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def load_settings(path: Path) -> Settings:
    """The defaults, if there is no file."""
    try:
        values = tomllib.loads(_text(path))
        if unknown := values.keys() - {setting.name for setting in fields(Settings)}:
            raise SettingsError(f"there is no setting called {min(unknown)!r}")
        return Settings(**values)
    except (OSError, ValueError) as error:
        raise SettingsError(f"{path}: {error}") from error


def save_settings(path: Path, changes: Mapping[str, object]) -> None:
    """Change these values and keep the rest of the file, comments too. A file with a fault is not touched."""
    import tomlkit  # slow to import, and seldom needed

    replace(load_settings(path), **changes)  # type: ignore[arg-type]  # it checks the values itself
    document = tomlkit.parse(_text(path))
    document.update(changes)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, document.as_string().encode())
    except OSError as error:
        raise SettingsError(f"{path} could not be saved: {error.strerror}") from error


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig") if path.exists() else ""
