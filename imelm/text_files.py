"""Bytes to text, for every reader of users' files."""

import codecs
import io
from collections.abc import Iterator
from typing import IO, NamedTuple

from imelm.errors import InputError
from imelm.translation import Notice

# With Big5 among these, short GBK files are misread; so that one must be named.
_DETECTED = ["utf_8", "utf_16", "gb18030"]
_SAMPLE = 1 << 20  # bytes of a stream from which its encoding is told


class Decoded(NamedTuple):
    text: str  # without a byte-order mark
    encoding: str


def decode(data: bytes, name: object, encoding: str | None = None) -> Decoded:
    """`name` places the data in an error message."""
    encoding = encoding or _encoding_of(data, name)
    return Decoded("".join(read_lines(io.BytesIO(data), name, encoding, newline="")), encoding)


def read_lines(
    stream: IO[bytes], name: object, encoding: str | None = None, *, longest: int = -1, newline: str | None = None
) -> Iterator[str]:
    """Lines as they arrive, each with its line feed; one over `longest` comes in pieces."""
    buffered = io.BufferedReader(stream, _SAMPLE)  # type: ignore[type-var]  # it takes any stream with `readinto`
    encoding = encoding or _encoding_of(buffered.peek(), name)
    try:
        lines = io.TextIOWrapper(buffered, codecs.lookup(encoding).name, newline=newline)
        while line := lines.readline(longest):
            yield line.replace("\ufeff", "")  # joined files have byte-order marks in the middle too
    except LookupError as error:
        raise InputError(Notice("there is no encoding called {!r}", encoding)) from error
    except UnicodeError as error:
        raise InputError(Notice("{} is not {} text; name its encoding with --encoding", name, encoding)) from error


def _encoding_of(data: bytes, name: object) -> str:
    from charset_normalizer import from_bytes  # slow to import

    if (match := from_bytes(data, cp_isolation=_DETECTED).best()) is None:
        raise InputError(Notice("{} is not UTF-8, UTF-16 or GBK text; name its encoding with --encoding", name))
    return match.encoding
