"""Which words a commit teaches. Sentences are taken apart, so that no running text is kept."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from imelm.candidate import Candidate, Choice
from imelm.pinyin.lexicon import Lexicon
from imelm.tuning import Tuning
from imelm.user.store import Update, Word

_LONGEST_UNLISTED = 4  # characters; anything longer that no dictionary lists is a phrase of the user's text
_LONGEST_NAME = 6  # unless it was put together one character at a time
_GRAMMATICAL = -8.0  # a character that stands alone more often than this log-frequency is no part of a name


class _Piece(NamedTuple):
    word: Word
    corrected: bool
    alone: bool  # it was a choice by itself


class Teacher:
    def __init__(self, lexicon: Lexicon, known: Mapping[Word, int], tuning: Tuning) -> None:
        """`known` are the user's own words that the text may hold, with their uses."""
        self._lexicon, self._known, self._tuning = lexicon, known, tuning

    def lesson(self, choices: Sequence[Choice]) -> Update:
        lesson = Update(chosen=[choice.candidate.text for choice in choices])
        for learnable, run in groupby(choices, lambda choice: choice.learnable and _is_han(choice.candidate)):
            pieces = [piece for choice in run for piece in self._pieces(choice)] if learnable else []
            for name in set(self._names(pieces)):
                lesson.uses += [name] * self._tuning.correction_uses
            for word, corrected, _ in pieces:
                lesson.uses += [word] * (self._weight(word) if corrected else len(word.text) > 1)
        # A pick for the first keys of a sentence says nothing of what those keys should give alone.
        if len(choices) == 1 and choices[0].learnable and self.may_keep(choices[0].candidate):
            word = word_of(choices[0].candidate)
            lesson.choices.append((choices[0].keys, word, choices[0].picked))
            lesson.uses += [word] * (choices[0].picked and word not in lesson.uses)
        return lesson

    def is_listed(self, candidate: Candidate) -> bool:
        lengths = (1, *self._lexicon.word_lengths(candidate.text, candidate.syllables))
        return _is_han(candidate) and len(candidate.text) in lengths

    def may_keep(self, candidate: Candidate) -> bool:
        """Whether it is a Chinese word, and not a sentence."""
        word = word_of(candidate)
        if self.is_listed(candidate) or word in self._known:
            return True
        wordlike = len(word.text) <= 2 or not any(map(self._is_grammatical, word.text, candidate.syllables))
        return _is_han(candidate) and len(word.text) <= _LONGEST_UNLISTED and wordlike

    def _weight(self, word: Word) -> int:
        """A correction says more than an acceptance, unless it goes against a word that the user keeps using."""
        rivals = (uses for other, uses in self._known.items() if other.syllables == word.syllables and other != word)
        return 1 if max(rivals, default=0) >= self._tuning.settled_uses else self._tuning.correction_uses

    def _pieces(self, choice: Choice) -> Iterator[_Piece]:
        """Longest match first."""
        text, syllables, start = choice.candidate.text, choice.candidate.syllables, 0
        while start < len(text):
            own = (len(word.text) for word in self._known if text.startswith(word.text, start))
            end = start + max((1, *own, *self._lexicon.word_lengths(text[start:], syllables[start:])))
            word = Word(text[start:end], " ".join(syllables[start:end]))
            yield _Piece(word, word.text != choice.passed_over[start:end], word.text == text)
            start = end

    def _is_grammatical(self, character: str, syllable: str) -> bool:
        lexicon, reading = self._lexicon, self._lexicon.reading(character, syllable)
        return (
            reading is not None and lexicon.reading_frequency[reading] + lexicon.lone_log_prob[reading] > _GRAMMATICAL
        )

    def _names(self, pieces: Sequence[_Piece]) -> Iterator[Word]:
        """Corrected characters in a row, with whatever beside them could belong to the same name."""
        singles = [len(piece.word.text) == 1 for piece in pieces]
        plain = [
            single and not self._is_grammatical(*piece.word) for piece, single in zip(pieces, singles, strict=True)
        ]
        spelt_out = all(singles) and all(piece.alone for piece in pieces)
        if spelt_out and 1 < len(pieces) <= _LONGEST_UNLISTED and (all(plain) or any(p.corrected for p in pieces)):
            yield _joined(pieces)
            return
        own = [piece.corrected and len(piece.word.text) <= 2 for piece in pieces]
        fits = [a or b for a, b in zip(own, plain, strict=True)]
        for index in range(1, len(pieces) - 1):  # the 小 of 甄小琪
            fits[index] |= singles[index] and pieces[index].alone and fits[index - 1] and fits[index + 1]
        for fitting, group in groupby(range(len(pieces)), fits.__getitem__):
            places = list(group)
            if fitting and any(own[place] for place in places) and any(singles[place] for place in places):
                start, end = places[0], places[-1] + 1
                if end - start == 1 and start and len(pieces[start - 1].word.text) == 2 and pieces[start - 1].alone:
                    start -= plain[start]  # the 欧阳 of 欧阳铖
                if end - start > 1 and len((name := _joined(pieces[start:end])).text) <= _LONGEST_NAME:
                    yield name


def word_of(candidate: Candidate) -> Word:
    return Word(candidate.text, " ".join(candidate.syllables))


def _is_han(candidate: Candidate) -> bool:
    return len(candidate.text) == len(candidate.syllables) and not any(map(str.isascii, candidate.text))


def _joined(pieces: Sequence[_Piece]) -> Word:
    return Word("".join(piece.word.text for piece in pieces), " ".join(piece.word.syllables for piece in pieces))
