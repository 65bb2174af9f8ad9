"""The stated limits, and the checks that refuse bad arguments by name."""

from collections.abc import Iterable

from imelm.errors import InputError

MAX_TEXT = 10_000  # characters in one candidate
MAX_CANDIDATES = 1_000_000
MAX_TOTAL = 20_000_000  # characters in one call
MAX_KEYS = 1_000
MAX_LIMIT = 200


def checked_candidates(candidates: Iterable[str]) -> list[str]:
    check_iterable(candidates, "candidates")
    texts, total = [], 0
    for index, text in enumerate(candidates):
        check_text(text, f"candidate {index}")
        texts.append(text)
        total += len(text)
        if index == MAX_CANDIDATES or total > MAX_TOTAL:
            raise InputError(f"too much to rank; the limit is {MAX_CANDIDATES:,} texts and {MAX_TOTAL:,} characters")
    return texts


def check_iterable(values: object, name: str) -> None:
    if isinstance(values, str | bytes):
        raise TypeError(f"{name} must be a list of strings, not one string; put it in brackets")
    if not isinstance(values, Iterable):
        raise TypeError(f"{name} must be an iterable of strings, not {type(values).__name__}")


def check_text(text: str, name: str) -> None:
    check_string(text, name)
    if not text:
        raise InputError(f"{name} is empty, and empty text has no perplexity")
    if len(text) > MAX_TEXT:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {MAX_TEXT:,}")


def check_string(value: object, name: str) -> None:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")


def check_limit(limit: object) -> None:
    if not isinstance(limit, int) or not 1 <= limit <= MAX_LIMIT:
        raise InputError(f"limit must be a whole number from 1 to {MAX_LIMIT}, not {limit!r}")
