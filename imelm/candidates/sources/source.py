"""A source is a function from a `Query` to `Offer`s."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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

    def readings(self) -> Iterator[tuple[int, Candidate]]:
        """The leaders that read all of the keys as they are, each with the place after it."""
        for place, leader in enumerate(self.leaders, 1):
            if leader.ends[-1] == len(self.keys) and not leader.corrected:
                yield place, leader

    def sounds(self) -> list[str]:
        """How those leaders are pronounced, as `she'shi'du`. None if the keys are too few to be more than initials."""
        spelt = (leader.syllables for _, leader in self.readings() if len(self.keys) > len(leader.syllables))
        return list(dict.fromkeys(map("'".join, spelt)))


class Offer(NamedTuple):
    """Text for all of the keys."""

    text: str
    kind: Kind
    place: int = 0  # how many of the converter's candidates go before it
    note: str = ""


Source = Callable[[Query], Iterable[Offer]]
