"""Lays out the readings and the words in use as the arrays that `imelm.pinyin.lexicon` reads."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from imelm.pinyin.lexicon import FORMAT_VERSION, READING_BITS
from training.lexicon.cedict import Spoken
from training.lexicon.dictionaries import EVERYDAY, standard_readings
from training.lexicon.evidence import Evidence, Reading

Arrays = dict[str, NDArray[Any]]


def build_arrays(words: Mapping[tuple[str, Spoken], float], everyday: Collection[str], evidence: Evidence) -> bytes:
    # By syllable, so that the readings of an initial are one run; then commonest first.
    order = sorted(evidence.reading_counts, key=lambda r: (r[1], -evidence.reading_counts[r], r[0]))
    ids = {reading: index for index, reading in enumerate(order)}
    syllables = {syllable: index for index, syllable in enumerate(sorted({s for _, s in order}))}
    standard = standard_readings()
    arrays: Arrays = {
        "format": np.array([FORMAT_VERSION], np.uint16),
        "syllables": _lines(syllables),
        "reading_character": np.array([ord(character) for character, _ in order], np.uint32),
        "reading_syllable": np.array([syllables[syllable] for _, syllable in order], np.uint16),
        "reading_standard": np.array([character in standard for character, _ in order]),
        "reading_log_prob": np.log([evidence.unaided[c][s] for c, s in order], dtype=np.float32),
        "reading_lone_log_prob": np.log([evidence.lone[character] for character, _ in order], dtype=np.float32),
        "reading_count": np.array([evidence.reading_counts[reading] for reading in order], np.float32),
        "crude_words": _lines(EVERYDAY["crude"].split()),
    }
    return save(arrays | _pair_arrays(evidence, ids) | _trie_arrays(words, everyday, evidence, ids))


def _pair_arrays(evidence: Evidence, ids: Mapping[Reading, int]) -> Arrays:
    rows = sorted((ids[a] << READING_BITS | ids[b], left, right) for a, b, left, right in evidence.pairs())
    return {
        "pair_key": np.array([row[0] for row in rows], np.uint32),
        "pair_log_prob": np.array([row[1:] for row in rows], np.float32).reshape(-1, 2),
    }


def _trie_arrays(
    words: Mapping[tuple[str, Spoken], float], everyday: Collection[str], evidence: Evidence, ids: Mapping[Reading, int]
) -> Arrays:
    """One node for each opening of a word, breadth first; the first nodes are the readings themselves."""
    characters = [character for character, _ in ids]
    mass: dict[tuple[int, ...], float] = defaultdict(float)
    whole: dict[tuple[int, ...], float] = {}
    for (word, spoken), count in words.items():
        path = tuple(ids[reading] for reading in zip(word, spoken, strict=True))
        whole[path] = count
        for length in range(2, len(path) + 1):
            mass[path[:length]] += count
    openings = sorted(mass, key=lambda path: (len(path), path))
    node: dict[tuple[int, ...], int] = {(index,): index for index in ids.values()}
    node |= {path: index for index, path in enumerate(openings, len(ids))}
    mass |= {(index,): evidence.reading_counts[reading] for reading, index in ids.items()}
    return {
        "node_key": np.array([node[path[:-1]] << READING_BITS | path[-1] for path in openings], np.int64),
        "node_everyday": np.array(["".join([characters[r] for r in path]) in everyday for path in openings], bool),
        "node_log_prob": np.array([math.log(mass[path] / mass[path[:-1]]) for path in openings], np.float16),
        "node_end_log_prob": np.array(
            [math.log(whole[path] / mass[path]) if path in whole else -math.inf for path in openings], np.float16
        ),
    }


def _lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)
