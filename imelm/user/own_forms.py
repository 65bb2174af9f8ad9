"""The traditional forms that the user has picked: 台中 for 臺中, or a name as it is written."""

from collections.abc import Iterator, Mapping, Sequence

from imelm.candidate import Candidate, Choice
from imelm.pinyin.traditional import forms
from imelm.user.records import Update, Use, Word

_MOST_JOINED = 6  # words of the search that may together be one of the user's


class OwnForms:
    def __init__(self, learned: Mapping[tuple[str, str], str], script: str) -> None:
        """`learned` is by text and script."""
        self._learned, self._script = learned, script

    def of(self, candidate: Candidate, before: str = "") -> list[str]:
        return forms(list(self._words(candidate)), self._script, before, self._preferred)

    def add_picks(self, update: Update, choices: Sequence[Choice], names: Mapping[Word, str]) -> None:
        """The form of a name says nothing of its characters elsewhere: 于甄凱 leaves 於 as it is."""
        in_names = set("".join(name.text for name in names))
        picks = [pick for choice in choices if choice.picked and choice.learnable for pick in self._picks(choice)]
        picks = [(word, shown) for word, shown in picks if word.text not in in_names]
        for name, shown in names.items():
            splits = [name.text], list(name.text)  # the search may give it either way
            if any(shown != forms(words, self._script, "", self._preferred)[0] for words in splits):
                picks.append((name, shown))
        for word, shown in picks:
            update.forms[word.text, self._script] = shown
            update.uses += [Use(word)] * all(use.word != word for use in update.uses)

    def _picks(self, choice: Choice) -> Iterator[tuple[Word, str]]:
        """The words that were shown in another form than their first."""
        candidate, end = choice.candidate, 0
        first = self.of(candidate)[0]
        for text in self._words(candidate) if len(candidate.syllables) == len(choice.shown) else ():
            start, end = end, end + len(text)
            if choice.shown[start:end] != first[start:end] and len(text) <= _MOST_JOINED:
                yield Word(text, " ".join(candidate.syllables[start:end])), choice.shown[start:end]

    def _preferred(self, word: str) -> str | None:
        return self._learned.get((word, self._script))

    def _words(self, candidate: Candidate) -> Iterator[str]:
        """As the search split it, but that a word with a learned form is kept whole."""
        words, start = candidate.words or (candidate.text,), 0
        while start < len(words):
            ends = range(min(start + _MOST_JOINED, len(words)), start + 1, -1) if self._learned else ()
            end = next((end for end in ends if self._preferred("".join(words[start:end]))), start + 1)
            yield "".join(words[start:end])
            start = end
