"""Finding and reading a user's text files, plain or compressed."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from imelm import text_files
from imelm.errors import InputError

OPENERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".rst", ".org")


def read_lines(path: Path, encoding: str | None, longest: int = -1) -> Iterator[str]:
    """Lines that end in a line feed, however they were saved; one over `longest` comes in pieces."""
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            yield from text_files.read_lines(file, path, encoding, longest=longest)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def find_text_files(paths: Sequence[Path], say: Callable[[str], None]) -> list[Path]:
    """A file is taken as named. A folder gives its text files at any depth, less the hidden ones."""
    found = []
    for path in paths:
        if path.is_file():
            found.append(path)
            continue
        if not path.is_dir():
            raise InputError(f"{path} is not a file or a folder" if path.exists() else f"{path} does not exist")
        visible = [file for file in sorted(path.rglob("*")) if _is_visible_file(file, path)]
        texts = [file for file in visible if _is_text(file)]
        if not texts:
            kinds = ", ".join(_TEXT_SUFFIXES[1:])
            raise InputError(f"{path} holds no text files ({kinds}); name a file of another kind by itself")
        if others := [file for file in visible if not _is_text(file)]:
            say(f"Skipping {len(others)} in {path} not named as text files, such as {others[0].name}.")
        found += texts
    return list({file.resolve(): file for file in found}.values())


def _is_visible_file(file: Path, folder: Path) -> bool:
    return file.is_file() and not any(part.startswith(".") for part in file.relative_to(folder).parts)


def _is_text(file: Path) -> bool:
    unpacked = file.with_suffix("") if file.suffix.lower() in OPENERS else file
    return unpacked.suffix.lower() in _TEXT_SUFFIXES
