"""Words that the corpus has and no dictionary lists: their parts stick together, and their neighbours vary."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import repeat
from pathlib import Path

from tqdm import tqdm

from imelm.han import HAN_RANGES
from imelm.lm.tokens import code_points
from training.lexicon.counts import MIN_SOURCES, Counts, read_source
from training.lexicon.dictionaries import HAN_WORD
from training.lexicon.occurrences import WordFinder

_MIN_COUNT = 10
_MAX_LENGTH = 6
_MIN_COHESION = 4.0  # nats by which a word must be likelier than its characters meeting by chance
_MIN_COMPOUND_COHESION = 6.0  # the same for two words
_MAX_NEIGHBOUR_SHARE = 0.5  # with one character beside it more often, it is part of something longer


def new_words(paths: Sequence[Path], counts: Counts, known: Collection[str]) -> dict[str, int]:
    found = _cohesive(counts, known)
    return {word: found[word] for word in free_standing(paths, list(found))}


def free_standing(paths: Sequence[Path], words: Sequence[str]) -> list[str]:
    """Those that are not just part of something longer."""
    finder = WordFinder(words)
    neighbours: Counter[tuple[int, bool, int]] = Counter()  # word, whether after it, code point
    for path in tqdm(paths, "Finding words", unit="file", disable=None):
        text = f"\n{read_source(path)}\n"
        points = code_points(text)
        for hits, starts in finder.find(text):
            for after, places in ((False, starts - 1), (True, starts + finder.lengths[hits])):
                neighbours.update(zip(hits.tolist(), repeat(after), points[places].tolist()))
    totals: Counter[tuple[int, bool]] = Counter()
    for (word, side, _), count in neighbours.items():
        totals[word, side] += count
    first, last = HAN_RANGES[-1]
    bound = {
        word
        for (word, side, point), count in neighbours.items()
        if first <= point <= last and count > _MAX_NEIGHBOUR_SHARE * totals[word, side]
    }
    return [word for index, word in enumerate(words) if index not in bound]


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
