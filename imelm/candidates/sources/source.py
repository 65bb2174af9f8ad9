"""A source is a function from a `Query` to `Offer`s."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from imelm.candidate import Candidate

LEADERS = 3  # only the first candidates bring others, so that those do not crowd the page


class Kind(Enum):
    CONVERTED = auto()  # by the language model; the only kind that is learned
    AS_TYPED = auto()
    SHORTCUT = auto()
    EMOJI = auto()
    SYMBOL = auto()
    SYMBOL_GROUP = auto()  # choosing it types its note, which are the keys of the group
    CLOCK = auto()
    NUMBER = auto()
    ENGLISH = auto()
    CHARACTER = auto()


class Query(NamedTuple):
    keys: str
    leaders: Sequence[Candidate]  # the converter's first candidates
    words: dict[str, int]  # the leaders that spell out all of the keys, each with the place after it
    sounds: list[str]  # how those are pronounced, as `she'shi'du`

    @classmethod
    def of(cls, keys: str, leaders: Sequence[Candidate]) -> "Query":
        whole = [c for c in leaders if c.ends[-1] == len(keys) > len(c.syllables) and not c.corrected]
        sounds = dict.fromkeys(["'".join(leader.syllables) for leader in whole])
        return cls(keys, leaders, {leader.text: leaders.index(leader) + 1 for leader in whole}, list(sounds))


class Offer(NamedTuple):
    """Text for all of the keys."""

    text: str
    kind: Kind
    place: int = 0  # how many of the converter's candidates go before it
    note: str = ""


Source = Callable[[Query], Iterable[Offer]]
