"""What the Composer knows of the application's text, and what it is about to change there."""

from dataclasses import dataclass

from imelm.composer.view import MAX_CONTEXT

_TELLING_LENGTH = 16  # characters; so many seldom stand before two places in one text


@dataclass(slots=True)
class Surroundings:
    before: str = ""  # the cursor, with the changes below already in it
    after: str = ""
    # Not yet handed to the front end.
    erased: int = 0
    commit: str = ""

    @property
    def ends_in_latin(self) -> bool:
        return self.before[-1:].isascii() and self.before[-1:].isalnum()

    def is_same_place(self, before: str) -> bool:
        """Some applications report only the cursor's paragraph, or only the last stretch of their text."""
        shorter, longer = sorted((before, self.before), key=len)
        is_paragraph = f"\n{longer}".endswith(f"\n{shorter}") and bool(shorter)
        return is_paragraph or (longer.endswith(shorter) and len(shorter) >= _TELLING_LENGTH)

    def write(self, text: str) -> None:
        self.commit += text
        self.follow(text)

    def follow(self, text: str) -> None:
        """The application inserts this by itself."""
        self.before = (self.before + text)[-MAX_CONTEXT:]

    def erase(self, count: int) -> None:
        if count:
            self.erased += max(count - len(self.commit), 0)
            self.before, self.commit = self.before[:-count], self.commit[:-count]

    def take_changes(self) -> tuple[int, str]:
        changes, self.erased, self.commit = (self.erased, self.commit), 0, ""
        return changes
