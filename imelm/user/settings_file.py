"""The TOML file in which every front end finds the settings."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from imelm.errors import InputError, SettingsError
from imelm.files import config_folder, write_atomically
from imelm.text_files import decode
from imelm.user.settings import Settings

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

# Until a file with a fault can be read, nobody knows that it does not forbid learning.
UNTIL_READ = Settings(learning=False)
_PATIENCE = 10  # seconds to wait for another process that is saving


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def load_settings(path: Path) -> Settings:
    """The defaults, if there is no file."""
    return _parsed(_text(path), path)


def save_settings(path: Path, changes: Mapping[str, object]) -> None:
    """Change these values and keep the rest of the file, comments too. A file with a fault is not touched."""
    with _editing(path) as (settings, document):
        replace(settings, **changes)  # type: ignore[arg-type]  # it checks the values itself
        document.update(changes)


def add_shortcuts(path: Path, shortcuts: Iterable[tuple[str, str]]) -> int:
    """Each is keys and a text, which goes after those that the keys have already. Returns how many were new."""
    with _editing(path) as (settings, document):
        texts: dict[str, dict[str, None]] = {}
        for keys, text in shortcuts:
            texts.setdefault(keys, dict.fromkeys(settings.shortcut_texts(keys)))[text] = None
        new = {keys: len(own) - len(set(settings.shortcut_texts(keys))) for keys, own in texts.items()}
        changed = {keys: list(own) if len(own) > 1 else next(iter(own)) for keys, own in texts.items() if new[keys]}
        _update_table(document, "shortcuts", changed)
    return sum(new.values())


def _update_table(document: "TOMLDocument", name: str, values: Mapping[str, object]) -> None:
    """tomlkit adds keys one by one in quadratic time, but parses them in linear time."""
    import tomlkit

    table = document.setdefault(name, tomlkit.table())
    if not isinstance(table, tomlkit.items.Table) or table.is_super_table():  # it is inline, or has dotted keys
        table.update(values)
        return
    added = "".join(tomlkit.dumps({key: value}) for key, value in values.items() if key not in table)
    table.update({key: value for key, value in values.items() if key in table})
    document[name] = tomlkit.parse("\n".join(filter(None, [f"[{name}]", table.as_string().strip(), added])))[name]


@contextmanager
def _editing(path: Path) -> Iterator[tuple[Settings, "TOMLDocument"]]:
    """Under a lock, so that what another process saves meanwhile is not written over."""
    import tomlkit  # these two are slow to import, and seldom needed
    from filelock import FileLock

    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=_PATIENCE):
            text = _text(path)
            settings, document = _parsed(text, path), tomlkit.parse(text)
            yield settings, document
            _parsed(text := document.as_string(), path)
            write_atomically(path, text.encode(), private=True)  # shortcuts are addresses and the like
    except OSError as error:
        raise SettingsError(f"{path} could not be saved: {error.strerror or error}") from error


def _parsed(text: str, path: Path) -> Settings:
    try:
        values = tomllib.loads(text)
        if unknown := values.keys() - {setting.name for setting in fields(Settings)}:
            raise SettingsError(f"there is no setting called {min(unknown)!r}")
        return Settings(**values)
    except ValueError as error:
        raise SettingsError(f"{path}: {error}") from error


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), path).text
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise SettingsError(f"{path} cannot be read as text; save it as UTF-8") from error
