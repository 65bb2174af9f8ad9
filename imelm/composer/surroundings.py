"""What the Composer knows of the application's text, and what it is about to write there."""

from dataclasses import dataclass

from imelm.composer.view import MAX_CONTEXT


@dataclass(slots=True)
class Surroundings:
    before: str = ""  # the cursor, with the commit already in it
    after: str = ""
    commit: str = ""  # not yet handed to the front end

    @property
    def ends_in_latin(self) -> bool:
        return self.before[-1:].isascii() and self.before[-1:].isalnum()

    def write(self, text: str) -> None:
        self.commit += text
        self.follow(text)

    def follow(self, text: str) -> None:
        """The application inserts this by itself."""
        self.before = (self.before + text)[-MAX_CONTEXT:]

    def take_commit(self) -> str:
        commit, self.commit = self.commit, ""
        return commit
