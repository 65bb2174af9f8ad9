"""Words by the readings that they have only in Taiwan: 垃圾 as lese."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from training.lexicon import cedict
from training.lexicon.cedict import Spoken
from training.lexicon.readings import Readings
from training.lexicon.word_list import SpeltEntry

_ONE_SENSE = 0.02  # of a character's uses, when Taiwan reads it differently in one sense only


def taiwan_entries(
    words: Mapping[tuple[str, Spoken], float], readings: Readings, singles: Counter[str]
) -> Iterator[SpeltEntry]:
    """Characters and `words` as Taiwan reads them, each as likely as it is in the corpus."""
    holders: dict[str, list[tuple[str, Spoken]]] = defaultdict(list)
    for text, spoken in words:
        for character in set(text):
            holders[character].append((text, spoken))
    uses: dict[tuple[str, Spoken], float] = {}
    for part, mainland, there, general in cedict.taiwan_readings():
        if len(part) == 1:
            share = readings.alone.get(part, {}).get(mainland[0], 0) * (1 if general else _ONE_SENSE)
            uses[part, there] = share * singles[part]
        for text, spoken in holders[part[0]]:
            start = text.find(part)
            if start >= 0 and spoken[start : start + len(part)] == mainland and (general or text == part):
                uses[text, (*spoken[:start], *there, *spoken[start + len(part) :])] = words[text, spoken]
    total = singles.total()
    return (
        (text, spoken, math.log(count / total))
        for (text, spoken), count in uses.items()
        if count and (text, spoken) not in words
    )
