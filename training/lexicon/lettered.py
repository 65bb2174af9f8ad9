"""Words that hold letters: U盘, 卡拉OK."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from imelm.han import HAN
from training.lexicon.latin import LatinCounts
from training.lexicon.lists import read_table
from training.lexicon.new_words import free_standing
from training.lexicon.readings import Readings, in_a_row
from training.lexicon.word_list import SpeltEntry

_MIXED_USES = 12  # at least, and in this many sources:
_MIXED_SOURCES = 5
_USES_PER_SOURCE = 10  # at most are believed
_LETTER_COHESION, _WORD_COHESION = 4.5, 7.0  # nats by which a word is likelier beside one letter, or several
_LISTED_MIXED_USES = 30  # what being in CC-CEDICT counts for


def mixed_words(paths: Sequence[Path], latin: LatinCounts, word_counts: Counter[str]) -> dict[str, float]:
    """Letters and a word that stick together in the corpus, in each common capitalisation, with their uses."""
    letter_uses: Counter[str] = Counter()
    for form, count in latin.words.items():
        letter_uses[form.lower()] += count
    all_forms: Counter[str] = Counter()
    for pair, count in latin.mixed.items():
        all_forms["".join(pair).lower()] += count
    total = word_counts.total()
    uses: dict[str, float] = {}
    for pair, count in latin.mixed.items():
        (letters, word), text = sorted(pair), "".join(pair)
        sources = latin.sources[text.lower()]
        cohesion = math.log(count / letter_uses[letters.lower()] * total / (word_counts[word] + count))
        cohesive = cohesion >= (_LETTER_COHESION if len(letters) == 1 else _WORD_COHESION)
        if cohesive and count >= _MIXED_USES and sources >= _MIXED_SOURCES:
            uses[text] = count * min(_USES_PER_SOURCE * sources / all_forms[text.lower()], 1)
    return {text: uses[text] for text in free_standing(paths, list(uses))}


def lettered_entries(folder: Path, mixed: Mapping[str, float], readings: Readings, total: int) -> Iterator[SpeltEntry]:
    """A word with a digit is left out, since a digit chooses a candidate. `total` is the corpus's number of words."""
    listed = {text: mixed.get(text, 0) + _LISTED_MIXED_USES for text, *_ in read_table(folder, "cedict-mixed")}
    for text, uses in {**mixed, **listed}.items():
        parts = (
            {tuple(part.upper()): 1.0} if part.isalpha() and part.isascii() else readings.of_word(part)
            for part in re.findall(f"{HAN}+|.", text)
        )
        for spoken, share in in_a_row(parts).items():
            yield text, spoken, math.log(uses * share / total)
