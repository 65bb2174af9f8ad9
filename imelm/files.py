"""Where the user's files live, and how they are written."""

import errno
import glob
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

_STALE = 60  # seconds since the last write to a partial file, after which nobody is writing it


def config_folder() -> Path:
    return platformdirs.user_config_path("imelm", appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path("imelm", appauthor=False)


def remove_token_caches() -> None:
    """Release 0.1.0 left there, in readable form, the text that a model was trained or adapted on."""
    with suppress(FileNotFoundError):
        shutil.rmtree(platformdirs.user_cache_path("imelm") / "tokens")


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """A kill or a full disk leaves the old file or the new one, never a part. Links and permissions stay."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "No such folder", str(path.parent))
    if not os.access(path if path.exists() else path.parent, os.W_OK):  # renaming would not ask the file
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    for stale in path.parent.glob(f".{glob.escape(path.name)}*.partial"):  # left by a kill
        with suppress(OSError):
            if time.time() - stale.stat().st_mtime > _STALE:
                stale.unlink()
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")  # another process may be writing too
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        try:
            partial.replace(path)
        except PermissionError as error:  # on Windows; it would name the partial file
            raise PermissionError(error.errno, "It is open in another program, or read-only", str(path)) from error
    finally:
        partial.unlink(missing_ok=True)
