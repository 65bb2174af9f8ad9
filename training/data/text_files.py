"""Reading a user's text files, plain or compressed."""

import bz2
import codecs
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from imelm.errors import InputError

OPENERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def read_lines(path: Path, encoding: str, longest: int = -1) -> Iterator[str]:
    """Lines that end in a line feed, however they were saved; one over `longest` comes in pieces."""
    try:
        codecs.lookup(encoding)
        with OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding=encoding) as file:
            while line := file.readline(longest):
                if "\0" in line:
                    raise UnicodeError("it holds NUL characters")
                yield line.replace("\ufeff", "")  # joined files have byte order marks in the middle too
    except LookupError as error:
        raise InputError(f"--encoding: {encoding!r} is not a known text encoding") from error
    except UnicodeError as error:
        reason = error.reason if isinstance(error, UnicodeDecodeError) else error
        raise InputError(
            f"{path} is not {encoding} text ({reason}); name its encoding, as in --encoding gb18030 or utf-16"
        ) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
