"""Latin words: how Chinese text uses them, how likely each is, and how it is capitalised."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import rjieba
from tqdm import tqdm

from imelm.han import HAN
from training.lexicon.counts import MIN_SOURCES, read_source
from training.lexicon.lists import read_table

# A Latin word in running text, not a piece of an address, a path or an identifier.
_LATIN_WORD = re.compile(r"(?<![A-Za-z0-9./_@=\-])[A-Za-z]{1,20}(?![A-Za-z/_@=]|\.[A-Za-z])")
_HAN_BEFORE, _HAN_AFTER = re.compile(f"({HAN}+) ?$"), re.compile(f" ?({HAN}+)")
_WINDOW = 6  # characters beside a Latin word that are enough to find the next word
_MOST_LETTERS = 3  # in a mixed word
_SPELLING = re.compile("[a-z]{2,20}")
_UNSEEN_SPELLING = re.compile("[a-z]{4,20}")  # a shorter word that the corpus lacks would only hide initials
_ENGLISH_SHARE = 0.2  # of the probability goes by English text, and the rest by Chinese text
_LEAST_ENGLISH = 1e-7  # the frequency of the rarest English word that is kept, and of a brand that nothing has counted
_LEAST_UNLISTED = 1e-6  # the same for one that no spelling dictionary has
# A plain word keeps capitals only if they outnumber its lower case by this factor. Its lower case is
# counted with some uses that the corpus has not shown (fewer for a brand), and with those of English text.
_CAPITALS_FACTOR = 2
_PLAIN_USES, _BRAND_USES = 30, 5


@dataclass
class LatinCounts:
    """By the form as it is capitalised."""

    words: Counter[str] = field(default_factory=Counter)
    among_han: Counter[str] = field(default_factory=Counter)  # so not capitalised for a title or a sentence's start
    mixed: Counter[tuple[str, str]] = field(default_factory=Counter)  # a few letters and the word on either side
    sources: Counter[str] = field(default_factory=Counter)  # by the form in lower case


def count_latin(paths: Sequence[Path]) -> LatinCounts:
    total = LatinCounts()
    for path in tqdm(paths, "Counting Latin words", unit="file", disable=None):
        counts = _count_text(read_source(path))
        total.words.update(counts.words)
        total.among_han.update(counts.among_han)
        total.mixed.update(counts.mixed)
        total.sources.update({form.lower() for form in (*counts.words, *map("".join, counts.mixed))})
    return total


def _count_text(text: str) -> LatinCounts:
    counts = LatinCounts()
    for found in _LATIN_WORD.finditer(text):
        form, (start, end) = found[0], found.span()
        before, after = (
            _HAN_BEFORE.search(text, max(start - _WINDOW, 0), start),
            _HAN_AFTER.match(text, end, end + _WINDOW),
        )
        counts.words[form] += 1
        if before and after:
            counts.among_han[form] += 1
        if before and len(form) <= _MOST_LETTERS and not text[end : end + 1].isdigit():
            counts.mixed[rjieba.cut(before[1], False)[-1], form] += 1
        if after and len(form) <= _MOST_LETTERS:
            counts.mixed[form, rjieba.cut(after[1], False)[0]] += 1
    return counts


def latin_words(counts: LatinCounts, folder: Path) -> dict[str, float]:
    """Each word as it is best capitalised, with its log-probability."""
    english, listed = _english(folder)
    brands = {name.lower(): name for name, _ in read_table(folder, "brands")}
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for form in counts.words:
        if _SPELLING.fullmatch(word := form.lower()) and counts.sources[word] >= MIN_SOURCES:
            forms[word][form] = counts.words[form]
    total, total_among_han = counts.words.total(), counts.among_han.total()

    def capitalised(word: str) -> str:
        usual = max(forms[word], key=lambda form: (counts.among_han[form], counts.words[form]), default=word)
        if listed.get(word) != word:
            return usual if counts.among_han[usual] >= MIN_SOURCES else brands.get(word) or listed.get(word, usual)
        capitals = sum(counts.among_han[form] for form in forms[word] if form != word)
        plain = counts.among_han[word] + (_BRAND_USES if word in brands else _PLAIN_USES)
        return usual if capitals > _CAPITALS_FACTOR * (plain + english.get(word, 0) * total_among_han) else word

    return {
        capitalised(word): math.log(
            (1 - _ENGLISH_SHARE) * forms[word].total() / total + _ENGLISH_SHARE * english.get(word, _LEAST_ENGLISH)
        )
        for word in sorted({*forms, *filter(_UNSEEN_SPELLING.fullmatch, [*english, *brands])})
    }


def _english(folder: Path) -> tuple[dict[str, float], dict[str, str]]:
    """By the word in lower case: its frequency in English, and its form in a spelling dictionary."""
    frequencies, listed = {}, {}
    for form, per_billion, dictionary_size in read_table(folder, "english-wordfreq"):
        if (frequency := int(per_billion) / 1e9) >= (_LEAST_ENGLISH if dictionary_size else _LEAST_UNLISTED):
            frequencies[form.lower()] = frequency
        if dictionary_size:
            listed[form.lower()] = form
    return frequencies, listed
