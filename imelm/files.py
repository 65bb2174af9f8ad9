"""Where the user's files live, and how they are written."""

import errno
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs


def config_folder() -> Path:
    return platformdirs.user_config_path("imelm", appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path("imelm", appauthor=False)


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """A kill or a full disk leaves the old file or the new one, never a part. Links and permissions stay."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "No such folder", str(path.parent))
    if not os.access(path if path.exists() else path.parent, os.W_OK):  # renaming would not ask the file
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    with TemporaryDirectory(prefix=".imelm-", dir=path.parent) as folder:
        partial = Path(folder, path.name)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        elif private:
            partial.chmod(0o600)
        partial.replace(path)
