"""Counts of characters and words in a corpus."""

import lzma
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, fields
from itertools import pairwise
from pathlib import Path

import numpy as np
import rjieba
from tqdm import tqdm

from imelm.errors import InputError
from imelm.lm.tokens import code_points
from training.lexicon.dictionaries import HAN_WORD

_LISTED_FREQUENCY = 3  # enough for jieba to keep a set phrase whole, too little to take from common words
MIN_SOURCES = 3  # a word that fewer sources use is a name in one story, or a crawler's boilerplate


@dataclass
class Counts:
    characters: Counter[str] = field(default_factory=Counter)
    character_pairs: Counter[str] = field(default_factory=Counter)
    words: Counter[str] = field(default_factory=Counter)  # single characters that stand alone, too
    word_pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    sources: Counter[str] = field(default_factory=Counter)  # files that hold a word or a pair


def count_corpus(paths: Sequence[Path], listed: Collection[str]) -> Counts:
    """Each file is one source. Segmentation knows the `listed` words beside jieba's own."""
    total = Counts()
    with ProcessPoolExecutor(initializer=_teach_segmenter, initargs=(list(listed),)) as pool:
        for counts in tqdm(pool.map(_count_file, paths), "Counting", len(paths), unit="file", disable=None):
            for part in fields(Counts):
                getattr(total, part.name).update(getattr(counts, part.name))
    return total


def _teach_segmenter(words: list[str]) -> None:
    for word in words:
        if not rjieba.has_word(word):
            rjieba.add_word(word, _LISTED_FREQUENCY, None)


def read_source(path: Path) -> str:
    try:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
            return str(file.read())
    except (UnicodeError, lzma.LZMAError, EOFError) as error:
        raise InputError(f"{path} is not UTF-8 text, plain or xz: {error}") from error


def _count_file(path: Path) -> Counts:
    text = read_source(path)
    words = rjieba.cut(text, True)
    counts = Counts(Counter(text), _character_pairs(text), Counter(words))
    for pair, count in Counter(pairwise(words)).items():
        if count > 1 and HAN_WORD.fullmatch("".join(pair)):
            counts.word_pairs[pair] = count
    counts.sources.update({*counts.words, *map("".join, counts.word_pairs)})
    return counts


def _character_pairs(text: str) -> Counter[str]:
    points = code_points(text).astype(np.int64)
    pairs, counts = np.unique(points[:-1] | points[1:] << 32, return_counts=True)
    return Counter(dict(zip(pairs.astype("<i8").view("<U2").tolist(), counts.tolist(), strict=True)))
