"""The keys since the last Space, or the last mark that no address holds, and what has come of them.

If they turn out to be an address or a file name, they are put back in place of what they wrote.
"""

from dataclasses import dataclass, field

from imelm.user.edit import Undo


@dataclass(slots=True)
class RecentKeys:
    keys: str = ""  # the key in hand included
    complete: bool = True  # false if the record began after a choice, whose keys it lacks
    kept: int = 0  # the first keys, which went into the text as they were
    written: str = ""  # what the Composer has committed for the others
    learned: list[Undo | None] = field(default_factory=list)  # from those commits
    follows_latin_word: bool = False  # so a space goes between them, if these turn out to be one too

    def take_space(self, text: str) -> str:
        """The space that goes before this text, if it is the first that they write and is a Latin word."""
        if not (self.follows_latin_word and not self.written and text[:1].isascii() and text[:1].isalpha()):
            return ""
        self.follows_latin_word = False
        return " "
