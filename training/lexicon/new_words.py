"""Words that the corpus has and no dictionary lists: their parts stick together, and their neighbours vary."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from imelm.han import HAN_RANGES
from imelm.lm.tokens import code_points
from training.lexicon.counts import MIN_SOURCES, Counts, read_source
from training.lexicon.dictionaries import HAN_WORD

_MIN_COUNT = 10
_MAX_LENGTH = 6
_MIN_COHESION = 4.0  # nats by which a word must be likelier than its characters meeting by chance
_MIN_COMPOUND_COHESION = 6.0  # the same for two words
_MAX_NEIGHBOUR_SHARE = 0.5  # with one character beside it more often, it is part of something longer
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def new_words(paths: Sequence[Path], counts: Counts, known: Collection[str]) -> dict[str, int]:
    found = _cohesive(counts, known)
    words = list(found)
    neighbours: Counter[tuple[int, bool, int]] = Counter()
    with ProcessPoolExecutor() as pool:
        files = pool.map(partial(_neighbours, words), paths)
        for part in tqdm(files, "Finding words", len(paths), unit="file", disable=None):
            neighbours.update(part)
    totals: Counter[tuple[int, bool]] = Counter()
    for (word, side, _), count in neighbours.items():
        totals[word, side] += count
    first, last = HAN_RANGES[-1]
    for (word, side, point), count in neighbours.items():
        if first <= point <= last and count > _MAX_NEIGHBOUR_SHARE * totals[word, side]:
            found.pop(words[word], None)
    return found


def _cohesive(counts: Counts, known: Collection[str]) -> dict[str, int]:
    """What jieba guessed to be words (微信), and pairs of words that stick (区块 + 链)."""

    def cohesion(count: int, parts: Sequence[str], part_counts: Counter[str], total: int) -> float:
        return math.log(count / total) - sum(math.log(part_counts[part] / total) for part in parts)

    def unlisted(word: str, count: int) -> bool:
        common = count >= _MIN_COUNT and counts.sources[word] >= MIN_SOURCES
        return common and len(word) <= _MAX_LENGTH and word not in known and bool(HAN_WORD.fullmatch(word))

    characters, words = counts.characters.total(), counts.words.total()
    found = {
        word: count
        for word, count in counts.words.items()
        if unlisted(word, count)
        and cohesion(count, word, counts.characters, characters) >= _MIN_COHESION * (len(word) - 1)
    }
    for pair, count in counts.word_pairs.items():
        word = "".join(pair)
        if unlisted(word, count) and cohesion(count, pair, counts.words, words) >= _MIN_COMPOUND_COHESION:
            found[word] = found.get(word, 0) + count
    return found


def _neighbours(words: list[str], path: Path) -> Counter[tuple[int, bool, int]]:
    """How often each word, by index, has each code point before it (False) or after it (True)."""
    points = code_points("\n" + read_source(path) + "\n" * _MAX_LENGTH).astype(np.uint64)
    padded = np.array(words, f"<U{_MAX_LENGTH}").view(np.uint32).reshape(-1, _MAX_LENGTH).astype(np.uint64)
    lengths = np.count_nonzero(padded, axis=1)
    # Only where some word's first two characters stand is it worth looking further.
    pairs = points[:-_MAX_LENGTH] * 9973 + points[1 : 1 - _MAX_LENGTH]
    starts = np.flatnonzero(np.isin(pairs, padded[:, 0] * 9973 + padded[:, 1], kind="table"))
    found: Counter[tuple[int, bool, int]] = Counter()
    text_hashes: NDArray[np.uint64] = points[starts]
    word_hashes: NDArray[np.uint64] = padded[:, 0]
    for length in range(2, _MAX_LENGTH + 1):
        text_hashes = text_hashes * _HASH_FACTOR + points[starts + length - 1]
        word_hashes = word_hashes * _HASH_FACTOR + padded[:, length - 1]
        ids = np.flatnonzero(lengths == length)
        if len(ids):
            ids = ids[word_hashes[ids].argsort()]
            nearest = ids.take(word_hashes[ids].searchsorted(text_hashes), mode="clip")
            hits = word_hashes[nearest] == text_hashes
            for after, offset in ((False, -1), (True, length)):
                beside = points[starts[hits] + offset].tolist()
                found.update((word, after, point) for word, point in zip(nearest[hits].tolist(), beside, strict=True))
    return found
