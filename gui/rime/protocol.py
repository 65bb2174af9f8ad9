"""Requests and replies as they travel: one line each. docs/rime-protocol.md describes them."""

from collections.abc import Iterable
from urllib.parse import unquote

VERSION = 1
LONGEST_REQUEST = 256  # bytes

Reply = list[tuple[str, str | int]]

_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in "%\t\n\r\0"}


def request_line(*words: str | int) -> bytes:
    return " ".join(map(str, words)).encode() + b"\n"


def reply_line(items: Iterable[tuple[str, str | int]]) -> bytes:
    texts = (f"{name}={value.translate(_ESCAPES) if isinstance(value, str) else int(value)}" for name, value in items)
    return "\t".join(texts).encode(errors="replace") + b"\n"


def parse_reply(line: bytes) -> dict[str, list[str]]:
    """The values of each name, in order."""
    reply: dict[str, list[str]] = {}
    for item in filter(None, line.decode().removesuffix("\n").split("\t")):
        name, _, value = item.partition("=")
        reply.setdefault(name, []).append(unquote(value))
    return reply
