"""What a commit changes in the store. Sentences are taken apart, so that no running text is kept."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from imelm.candidate import Candidate, Choice
from imelm.pinyin.lexicon import load_lexicon
from imelm.tuning import Tuning
from imelm.user.records import IDEOGRAPH, Update, Use, WholeChoice, Word, is_word, latin_word

_LONGEST_UNLISTED = 4  # characters; anything longer that no dictionary lists is a phrase of the user's text
_LONGEST_NAME = 6  # unless it was put together one character at a time, or the search offered it as one word
_LONGEST_INSIDE = 8  # of the user's own words, when a sentence is taken apart
_TOKEN = re.compile("[A-Za-z]+|.", re.DOTALL)


class _Piece(NamedTuple):
    word: Word
    shown: str  # in the user's script
    corrected: bool
    alone: bool  # it was a choice by itself


class UpdateBuilder:
    def __init__(self, known: Mapping[Word, int], tuning: Tuning) -> None:
        """`known` are the weights of the user's own words for the `readings_in` the text."""
        self._lexicon, self._known, self._tuning = load_lexicon(), known, tuning

    def build(self, choices: Sequence[Choice], scheme: str) -> tuple[Update, dict[Word, str]]:
        """With it comes how each name that was put together was shown."""
        update = Update(chosen=[choice.candidate.text for choice in choices])
        names: dict[Word, str] = {}
        pieces = [piece for choice in choices for piece in self._pieces(choice)]
        for run in (list(filter(None, group)) for _, group in groupby(pieces, bool)):
            names.update(map(_joined, self._names(run)))
            update.uses += [Use(piece.word, self._bonus(piece.word)) for piece in run if piece.corrected]
            update.uses += [Use(piece.word) for piece in run if not piece.corrected and len(piece.word.text) > 1]
        update.uses += [Use(name, self._tuning.correction_uses - 1) for name in names]
        # A pick for the first keys of a sentence says nothing of what those keys should give alone.
        if len(choices) == 1 and (choice := choices[0]).learnable and self.may_keep(choice.candidate):
            word = word_of(choice.candidate)
            update.whole_choice = WholeChoice(scheme, choice.keys, word, choice.picked)
            if choice.picked and all(use.word != word for use in update.uses):
                update.uses.append(Use(word))
        return update, names

    def is_own(self, candidate: Candidate) -> bool:
        """Whether the store has it, and the lexicon does not."""
        return word_of(candidate) in self._known and not self._is_listed(candidate)

    def _is_listed(self, candidate: Candidate) -> bool:
        lengths = (1, *self._lexicon.word_lengths(candidate.text, candidate.syllables))
        return _is_han(candidate) and len(candidate.text) in lengths

    def may_keep(self, candidate: Candidate) -> bool:
        """Whether it is a word, and not a sentence."""
        if word_of(candidate) in self._known or self._is_listed(candidate):
            return True
        text = candidate.text
        if len(candidate.words) <= 1:  # the search has it as a name or a listed term
            return _is_han(candidate) and len(text) <= _LONGEST_NAME
        wordlike = len(text) <= 2 or not any(map(self._is_grammatical, text, candidate.syllables))
        return _is_han(candidate) and len(text) <= _LONGEST_UNLISTED and wordlike

    def _bonus(self, word: Word) -> int:
        """A correction says more than an acceptance, unless it goes against a word that the user keeps using."""
        rivals = (
            weight for rival, weight in self._known.items() if rival.syllables == word.syllables and rival != word
        )
        return 0 if max(rivals, default=0) >= self._tuning.settled_uses else self._tuning.correction_uses - 1

    def _pieces(self, choice: Choice) -> Iterator[_Piece | None]:
        """Longest match first. None stands for whatever is not Chinese."""
        candidate, start = choice.candidate, 0
        text, syllables = candidate.text, _by_character(candidate) if choice.learnable else []
        if not syllables:
            yield None
            return
        words = candidate.words or (text,)
        ends = dict(pairwise(accumulate(map(len, words), initial=0)))
        while start < len(text):
            if not syllables[start]:
                yield None
                start += 1
                continue
            reach = start + [*syllables[start:], ""].index("")
            own = (word for word in self._known if text.startswith(word.text, start, reach))
            lengths = [1, *(len(word.text) for word in own)]
            lengths += self._lexicon.word_lengths(text[start:reach], syllables[start:reach])
            if ends.get(start, reach + 1) <= min(reach, start + _LONGEST_NAME):
                lengths.append(ends[start] - start)
            end = start + max(lengths)
            word = Word(text[start:end], " ".join(syllables[start:end]))
            yield _Piece(word, choice.shown[start:end], word.text != choice.passed_over[start:end], word.text == text)
            start = end

    def _is_grammatical(self, character: str, syllable: str) -> bool:
        lexicon, reading = self._lexicon, self._lexicon.reading(character, syllable)
        return (
            reading is not None
            and lexicon.reading_frequency[reading] + lexicon.lone_log_prob[reading] > self._tuning.grammatical_frequency
        )

    def _names(self, pieces: Sequence[_Piece]) -> Iterator[Sequence[_Piece]]:
        """Corrected characters in a row, with whatever beside them could belong to the same name."""
        singles = [len(piece.word.text) == 1 for piece in pieces]
        plain = [
            single and not self._is_grammatical(*piece.word) for piece, single in zip(pieces, singles, strict=True)
        ]
        spelt_out = all(singles) and all(piece.alone for piece in pieces)
        if spelt_out and 1 < len(pieces) <= _LONGEST_UNLISTED and (all(plain) or any(p.corrected for p in pieces)):
            yield pieces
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
                if end - start > 1 and sum(len(piece.word.text) for piece in pieces[start:end]) <= _LONGEST_NAME:
                    yield pieces[start:end]


def word_of(candidate: Candidate) -> Word:
    text = candidate.text
    return latin_word(text) if text.isascii() and text.isalpha() else Word(text, " ".join(candidate.syllables))


def readings_in(candidates: Sequence[Candidate]) -> set[tuple[str, ...]]:
    """The runs of syllables that could be one of the user's words."""
    return {
        syllables[start : start + length]
        for syllables in (tuple(word_of(candidate).syllables.split()) for candidate in candidates)
        for start in range(len(syllables))
        for length in (*range(1, _LONGEST_INSIDE + 1), *([] if start else [len(syllables)]))
    }


def _is_han(candidate: Candidate) -> bool:
    return is_word(*word_of(candidate)) and all(map(IDEOGRAPH.match, candidate.text))


def _by_character(candidate: Candidate) -> list[str]:
    """The syllable of each Han character, and "" for any other; nothing if they cannot be matched up."""
    left, syllables = list(reversed(candidate.syllables)), []
    for token in _TOKEN.findall(candidate.text):
        if IDEOGRAPH.match(token):
            syllables.append(left.pop() if left else "?")
            continue
        syllables += [""] * len(token)
        typed = ""
        while left and token.isascii() and token.isalpha() and len(typed) < len(token):
            typed += left.pop()
    return [] if left or not re.fullmatch("[a-z]*", "".join(syllables)) else syllables


def _joined(pieces: Sequence[_Piece]) -> tuple[Word, str]:
    texts, syllables = zip(*(piece.word for piece in pieces), strict=True)
    return Word("".join(texts), " ".join(syllables)), "".join(piece.shown for piece in pieces)
