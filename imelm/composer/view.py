"""What a front end shows and does after a key."""

from dataclasses import dataclass, field

from imelm.candidate import Candidate
from imelm.translation import NO_NOTICE, Notice

MAX_CONTEXT = 1000  # characters before the cursor; a front end need send no more


@dataclass(frozen=True, slots=True)
class Search:
    """What the model is being asked, in the script that it knows."""

    context: str = ""
    keys: str = ""
    text: str = ""  # of the highlighted candidate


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
