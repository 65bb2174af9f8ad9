"""A source is a function from a `Query` to `Offer`s."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from imelm.candidate import Candidate

LEADERS = 2  # only the first candidates bring others, so that those do not crowd the page


class Kind(Enum):
    CONVERTED = auto()  # by the language model; the only kind that is learned
    SHORTCUT = auto()
    EMOJI = auto()
    CLOCK = auto()


class Query(NamedTuple):
    keys: str
    leaders: Sequence[Candidate]  # the converter's first candidates


class Offer(NamedTuple):
    """Text for all of the keys."""

    text: str
    kind: Kind
    place: int  # how many of the converter's candidates go before it


Source = Callable[[Query], Iterable[Offer]]
