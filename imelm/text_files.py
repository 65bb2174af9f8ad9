"""Bytes to text, for every reader of users' files."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from imelm.errors import InputError
from imelm.translation import Notice

# With Big5 among these, short GBK files are misread; so that one must be named.
_DETECTED = ["utf_8", "utf_16", "gb18030"]
_UNMARKED = ["utf_16_le", "utf_16_be"]  # nearly any bytes pass for these, so they are tried only where a NUL hints
_SAMPLE = 1 << 18  # bytes of a stream from which its encoding is told
_LONGEST_CHARACTER = 4  # bytes
_ASCII = bytes(range(0x80))
_MOST_DAMAGE = 0.2  # of the other bytes, for UTF-8; most of those in GBK text are not valid in it
_MARK = "\ufeff"


class Decoded(NamedTuple):
    text: str  # without the byte-order mark
    encoding: str
    mark: str  # the byte-order mark, if the file had one

    def encode(self, text: str) -> bytes:
        """Other text, as this file was saved."""
        return (self.mark + text).encode(self.encoding)


def decode(data: bytes, name: object, encoding: str | None = None) -> Decoded:
    """Line ends stay as they are. `name` places the data in an error message."""
    encoding = encoding or _encoding_of([data], name)
    with _explained(name, encoding):
        # These two would swallow the mark, and the first would write it back in this machine's byte order.
        order = "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
        encoding = codecs.lookup(encoding).name
        encoding = {"utf-16": order, "utf-8-sig": "utf-8"}.get(encoding, encoding)
        text = data.decode(encoding)
    return Decoded(text.removeprefix(_MARK), encoding, _MARK * text.startswith(_MARK))


def read_lines(
    stream: IO[bytes], name: object, encoding: str | None = None, *, longest: int = -1, newline: str | None = None
) -> Iterator[str]:
    """Lines as they arrive, each with its line feed; one over `longest` comes in pieces. The stream stays open."""
    lines = io.TextIOWrapper(_AsUtf8(stream, name, encoding), "utf-8", newline=newline)  # type: ignore[type-var]
    while line := lines.readline(longest):
        yield line


class _AsUtf8(io.BufferedIOBase):
    """The encoding is told from the first bytes that are not plain ASCII, since those before them tell nothing."""

    def __init__(self, stream: IO[bytes], name: object, encoding: str | None) -> None:
        self._read = getattr(stream, "read1", stream.read)  # takes what a pipe has, and does not wait for more
        self._name, self._encoding = name, encoding
        self._decoder: codecs.IncrementalDecoder | None = None

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1) -> bytes:
        data: bytes = self._read(_SAMPLE)
        if not self._encoding:
            if data.isascii() and b"\0" not in data:
                return data
            while len(data) < _SAMPLE and not data.endswith((b"\n", b"\n\0")) and (more := self._read(_SAMPLE)):
                data += more
            cuts = range(_LONGEST_CHARACTER if len(data) >= _SAMPLE else 1)  # a full sample may end in mid-character
            self._encoding = _encoding_of([data[: len(data) - cut] for cut in cuts], self._name)
        with _explained(self._name, self._encoding):
            if not self._decoder:
                "".encode(self._encoding)  # refuses a codec that is not for text, such as zip
                self._decoder = codecs.getincrementaldecoder(self._encoding)()
            # Joined files have byte-order marks in the middle too.
            text = self._decoder.decode(data, final=not data).replace(_MARK, "")
            return text.encode() if text or not data else self.read1()


def _encoding_of(samples: list[bytes], name: object) -> str:
    """The samples are the same bytes, cut at different places."""
    # The library takes some UTF-8 for GBK: that with many emoji, and that with one bad byte, which is to be refused.
    whole = samples[0]
    bad_bytes = len(whole) - len(whole.decode(errors="ignore").encode())
    if b"\0" not in whole and bad_bytes <= len(whole.translate(None, _ASCII)) * _MOST_DAMAGE:
        return "utf-8"
    from charset_normalizer import from_bytes  # slow to import

    for sample in samples:
        if (match := from_bytes(sample, cp_isolation=_DETECTED + _UNMARKED * (b"\0" in sample)).best()) is not None:
            return match.encoding
    raise InputError(Notice("{} is not UTF-8, UTF-16 or GBK text; name its encoding with --encoding", name))


@contextmanager
def _explained(name: object, encoding: str) -> Iterator[None]:
    try:
        yield
    except LookupError as error:
        raise InputError(Notice("there is no encoding called {!r}", encoding)) from error
    except UnicodeError as error:
        raise InputError(Notice("{} is not {} text; name its encoding with --encoding", name, encoding)) from error
