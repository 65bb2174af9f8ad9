"""A user's Chinese text as one cached array of tokens, two bytes each, that knows where words start."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
import platformdirs
import rjieba
from filelock import FileLock
from numpy.typing import NDArray
from tqdm import tqdm

from imelm.errors import InputError
from imelm.han import HAN_RANGES
from imelm.lm.tokens import CLASSES, FIRST_HAN, PUNCTUATION, RARE, START, Tokens, Vocabulary
from training.data.text_files import OPENERS, read_lines
from training.trainer.run import fingerprint, write_json

# The array holds ids of every Han character, so one cache serves any model. They leave the top bit free.
ALL_TOKENS = Vocabulary(
    [*CLASSES, *PUNCTUATION, *(chr(point) for first, last in HAN_RANGES for point in range(first, last + 1))]
)
WORD_START = 0x8000
TOKEN_ID = WORD_START - 1

FEWEST_CHARACTERS = 1_000
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".rst", ".org")
_CHUNK = 200_000  # characters or tokens handled at once, which bounds memory
_CACHE_VERSION = 1  # raise it when the same text would give other tokens


@dataclass(frozen=True)
class Corpus:
    train: Tokens  # mapped from the cache; ids in ALL_TOKENS, plus WORD_START
    valid: Tokens
    counts: NDArray[np.int64]  # of each id in `train`
    fingerprint: str

    def commonest_tokens(self, size: int) -> list[str]:
        """A vocabulary. A character seen once is left out, so that `<rare>` has something to learn from."""
        han = FIRST_HAN + np.argsort(-self.counts[FIRST_HAN:], kind="stable")[: size - FIRST_HAN]
        return [ALL_TOKENS.tokens[token] for token in chain(range(FIRST_HAN), han[self.counts[han] > 1])]


def ids_in(vocabulary: Sequence[str]) -> NDArray[np.int64]:
    """For each id in ALL_TOKENS, the id that a model with this vocabulary uses."""
    ids = {token: index for index, token in enumerate(vocabulary)}
    return np.array([ids.get(token, RARE) for token in ALL_TOKENS.tokens], np.int64)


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


def load_corpus(paths: Sequence[Path], encoding: str, say: Callable[[str], None]) -> Corpus:
    """The same paths always use one cache entry, which is rebuilt when their content changes."""
    files = find_text_files(paths, say)
    folder = platformdirs.user_cache_path("imelm") / "tokens" / fingerprint([str(path.resolve()) for path in paths])
    folder.mkdir(0o700, parents=True, exist_ok=True)  # the tokens spell out the user's text
    index, train, valid = folder / "index.json", folder / "train.u16", folder / "valid.u16"
    source = {"version": _CACHE_VERSION, "encoding": encoding, "files": [_digest(file) for file in files]}
    with FileLock(folder / ".lock"):
        if not (index.exists() and train.exists() and valid.exists() and json.loads(index.read_bytes()) == source):
            for stale in (index, train, valid):
                stale.unlink(missing_ok=True)  # never written over: another run may have them mapped
            with train.open("w+b") as train_file, valid.open("wb") as valid_file:
                shown = tqdm(files, "Tokenising", unit="file", disable=None, leave=False)
                characters = sum(_append(file, encoding, train_file, valid_file) for file in shown)
            if characters < FEWEST_CHARACTERS:
                raise InputError(
                    f"too little text in {', '.join(map(str, paths))}: {characters:,} Chinese characters, "
                    f"and training takes at least {FEWEST_CHARACTERS:,}"
                )
            write_json(index, source)
        tokens, held_out = np.memmap(train, np.uint16, "r"), np.memmap(valid, np.uint16, "r")
        digests = [_digest(train), _digest(valid)]
    counts = np.zeros(len(ALL_TOKENS), np.int64)
    for start in range(0, len(tokens), _CHUNK):
        counts += np.bincount(tokens[start : start + _CHUNK] & TOKEN_ID, minlength=len(counts))
    return Corpus(np.asarray(tokens), np.asarray(held_out), counts, fingerprint(digests))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _append(path: Path, encoding: str, train: BinaryIO, valid: BinaryIO) -> int:
    """Write a file's tokens, its end to `valid` and the rest to `train`. Returns its Han characters."""
    opening, begin = np.array([START | WORD_START], np.uint16).tobytes(), train.tell()
    train.write(opening)
    count, characters, last = 0, 0, START
    for text in _chunks(path, encoding):
        tokens = tokenise(text, after=last)
        train.write(tokens.tobytes())
        count += len(tokens)
        characters += int(np.count_nonzero((tokens & TOKEN_ID) >= FIRST_HAN))
        last = int(tokens[-1] & TOKEN_ID) if len(tokens) else last
    if characters:
        count -= last == START  # a final line end opens no document
        # The last 1% of a large file; of a small one more, or its perplexity would be mostly noise.
        held_out = min(20_000, max(count // 100, min(1_000, -(-count // 10))))
        begin += 2 * (1 + count - held_out)
        train.seek(begin)
        valid.write(opening + train.read(2 * held_out))
    train.truncate(begin)
    train.seek(0, os.SEEK_END)
    return characters


def _chunks(path: Path, encoding: str) -> Iterator[str]:
    lines: list[str] = []
    size = 0
    for line in read_lines(path, encoding, _CHUNK):
        lines.append(line.strip() + "\n" * line.endswith("\n"))
        size += len(line)
        if size >= _CHUNK:
            yield "".join(lines)
            lines, size = [], 0
    yield "".join(lines)


def tokenise(text: str, after: int = START) -> Tokens:
    """The engine's tokens for one document a line, with WORD_START set where jieba starts a word."""
    tokens, offsets = ALL_TOKENS.align(text, after=after, line_end=START)
    starts = np.zeros(len(text) + 1, np.uint16)
    starts[0] = starts[np.fromiter(map(len, rjieba.cut(text, hmm=True)), np.intp).cumsum()] = WORD_START
    return tokens | starts[offsets]
