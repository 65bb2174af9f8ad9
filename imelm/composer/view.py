"""What a front end shows and does after a key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from imelm.candidate import Candidate
from imelm.translation import NO_NOTICE, Notice

MAX_CONTEXT = 1000  # characters on either side of the cursor; a front end need send no more


@dataclass(frozen=True, slots=True)
class SearchInput:
    """What the model is being asked, in the script that it knows."""

    context: str = ""
    keys: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True)
class View:
    preedit: str = ""  # text chosen so far, then the keys split into syllables
    candidates: list[Candidate] = field(default_factory=list)  # the page shown
    commit: str = ""  # text to insert now
    handled: bool = True  # if not, the application gets the key, after the commit
    caret: int = 0  # in the preedit
    typed: str = ""  # the preedit without the splits: what Enter would commit
    typed_caret: int = 0
    highlight: int = 0  # on the page
    page: int = 0
    more_pages: bool = False
    prediction: str = ""  # the next word, which Tab takes
    notice: Notice = NO_NOTICE  # something to tell the user, once
    labels: Sequence[str] = ()  # the key that chooses each place on the page
    erase: int = 0  # characters before the cursor to delete first, if the front end has set `can_erase`
    sentence: str = ""  # the best text for the whole composition
    confidence: Sequence[float] = ()  # for each character of the sentence
    focus: tuple[int, int] | None = None  # the part of the sentence being mended; candidates replace from its start
    changed_settings: Mapping[str, Any] = field(default_factory=dict)  # by this key
