"""Keys that hold a capital stand for themselves. Which of the letters around it go with it is a matter of cost."""

import re

from imelm.pinyin.lexicon import Lexicon
from imelm.pinyin.spelling import Looseness, Match, Spelling
from imelm.tuning import Tuning

_ACRONYM = re.compile("[A-Z0-9]+")
_CAPITALISED = re.compile("[A-Z][a-z]+")
_LONE_LETTER = re.compile("[a-z][A-Z0-9]")


def verbatim_match(keys: str, lexicon: Lexicon, spelling: Spelling, tuning: Tuning) -> Match | None:
    """The keys as one part of a Latin word: API, Hello, Zhang, iPhone. Parts that touch are joined by the search."""
    costs = []
    capitalised = _CAPITALISED.fullmatch(keys)
    if (listed := lexicon.latin_word(keys.lower())) and (capitalised or keys == listed[0]):
        costs.append(-listed[1])
    if _ACRONYM.fullmatch(keys):
        costs.append(tuning.acronym_cost)
    elif capitalised:
        costs.append(tuning.acronym_cost + tuning.letter_cost * len(keys))
        costs.append(tuning.name_syllable_cost * spelling.name_syllables(keys.lower()))
    elif _LONE_LETTER.match(keys) and (rest := verbatim_match(keys[1:], lexicon, spelling, tuning)):
        costs.append(rest.cost + tuning.lone_letter_cost)
    return Match(keys, min(costs), Looseness.LATIN, verbatim=True) if costs else None
