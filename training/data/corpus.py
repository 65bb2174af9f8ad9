"""A user's Chinese text as one array of tokens, two bytes each, that knows where words start."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
import rjieba
from joblib import Parallel, cpu_count, delayed
from numpy.typing import NDArray
from tqdm import tqdm

from imelm.errors import InputError
from imelm.files import remove_token_caches
from imelm.han import HAN_RANGES
from imelm.lm.tokens import CLASSES, FIRST_HAN, PUNCTUATION, RARE, START, Tokens, Vocabulary
from training.data.fingerprint import fingerprint
from training.data.text_files import find_text_files, read_lines

# The array holds ids of every Han character, whatever the model knows. They leave the top bit free.
ALL_TOKENS = Vocabulary(
    [*CLASSES, *PUNCTUATION, *(chr(point) for first, last in HAN_RANGES for point in range(first, last + 1))]
)
WORD_START = 0x8000
TOKEN_ID = WORD_START - 1

FEWEST_CHARACTERS = 1_000
_CHUNK = 200_000  # characters or tokens handled at once, which bounds memory
_BYTES_PER_WORKER = 1_000_000  # less text than this is done before another process has started


@dataclass(frozen=True)
class Corpus:
    train: Tokens  # mapped from a file with no name; ids in ALL_TOKENS, plus WORD_START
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


def load_corpus(
    paths: Sequence[Path], encoding: str | None = None, say: Callable[[str], None] = print, processes: int = 1
) -> Corpus:
    """Tokenise on all cores, or on a share of them if that many `processes` are doing the same.

    The tokens spell out the user's text, so they go to files that vanish with the process, even if it is killed.
    """
    remove_token_caches()
    files = find_text_files(paths, say)
    workers = min(cpu_count() // processes, sum(file.stat().st_size for file in files) // _BYTES_PER_WORKER)
    shown = tqdm(files, "Tokenising", unit="file", disable=None, leave=False)
    jobs = (delayed(_tokenise_chunk)(file, *chunk) for file in shown for chunk in _chunks(file, encoding))
    with TemporaryFile() as train_file, TemporaryFile() as valid_file:
        by_file = groupby(Parallel(max(1, workers), return_as="generator")(jobs), itemgetter(0))
        characters = sum(_append(map(itemgetter(1), chunks), train_file, valid_file) for _, chunks in by_file)
        if characters < FEWEST_CHARACTERS:
            raise InputError(
                f"too little text in {', '.join(map(str, paths))}: {characters:,} Chinese characters, "
                f"and training takes at least {FEWEST_CHARACTERS:,}"
            )
        train, valid = (np.asarray(np.memmap(file, np.uint16, "r")) for file in (train_file, valid_file))
    counts = np.zeros(len(ALL_TOKENS), np.int64)
    for start in range(0, len(train), _CHUNK):
        counts += np.bincount(train[start : start + _CHUNK] & TOKEN_ID, minlength=len(counts))
    return Corpus(train, valid, counts, fingerprint([hashlib.sha256(part.data).hexdigest() for part in (train, valid)]))


def _append(chunks: Iterable[Tokens], train: IO[bytes], valid: IO[bytes]) -> int:
    """Write a file's tokens, its end to `valid` and the rest to `train`. Returns its Han characters."""
    opening, begin = np.array([START | WORD_START], np.uint16).tobytes(), train.tell()
    train.write(opening)
    count, characters, last = 0, 0, START
    for tokens in chunks:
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


def _chunks(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Pieces of a file, each with the character before it."""
    lines: list[str] = []
    size, before = 0, "\n"
    for line in read_lines(path, encoding, _CHUNK):
        lines.append(line.strip() + "\n" * line.endswith("\n"))
        size += len(line)
        if size >= _CHUNK:
            yield (text := "".join(lines)), before
            lines, size, before = [], 0, text[-1:] or before
    yield "".join(lines), before


def _tokenise_chunk(file: Path, text: str, before: str) -> tuple[Path, Tokens]:
    """A run of letters or line ends is one token, even if it began in the chunk before."""
    after = ALL_TOKENS.encode(before, line_end=START)
    return file, tokenise(text, after=int(after[0]) if len(after) else START)


def tokenise(text: str, after: int = START) -> Tokens:
    """The engine's tokens for one document a line, with WORD_START set where jieba starts a word."""
    tokens, offsets = ALL_TOKENS.align(text, after=after, line_end=START)
    starts = np.zeros(len(text) + 1, np.uint16)
    starts[0] = starts[np.fromiter(map(len, rjieba.cut(text, hmm=True)), np.intp).cumsum()] = WORD_START
    return tokens | starts[offsets]
