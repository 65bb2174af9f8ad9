"""Which words a commit teaches. Sentences are taken apart, so that no running text is kept."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from imelm.candidate import Candidate
from imelm.composer.composition import Choice
from imelm.lexicon import Lexicon
from imelm.user.store import Lesson, Word

LONGEST_NEW_WORD = 4  # characters; anything longer that no dictionary lists is a phrase of the user's text
_PICKED_USES = 10  # what was picked was needed, and says more than what was merely accepted


class _Piece(NamedTuple):
    word: Word
    picked: bool


def lesson_from(choices: Sequence[Choice], lexicon: Lexicon, known: Sequence[Word] = ()) -> Lesson:
    """`known` are words of the user's own that the text may hold."""
    lesson = Lesson()
    for learnable, group in groupby(choices, lambda choice: choice.learnable and is_han(choice.candidate)):
        run = list(group)
        if not learnable:
            continue
        pieces = [
            _Piece(word, choice.picked) for choice in run for word in _split(choice.candidate, lexicon, known)
        ]
        whole = _joined([word for word, _ in pieces])
        if len(run) > 1 and len(whole.text) <= LONGEST_NEW_WORD:
            lesson.uses += [whole] * _PICKED_USES
        else:
            lesson.uses += [name for name in _names(pieces) for _ in range(_PICKED_USES)]
        for word, picked in pieces:
            lesson.uses += [word] * (_PICKED_USES if picked else len(word.text) > 1)
    # A pick for the first keys of a sentence says nothing of what those keys should give alone.
    if len(choices) == 1 and choices[0].learnable and is_word(choices[0].candidate, lexicon):
        word = word_of(choices[0].candidate)
        lesson.choices.append((choices[0].keys, word, choices[0].picked))
        if word not in lesson.uses and choices[0].picked:
            lesson.uses.append(word)
    return lesson


def word_of(candidate: Candidate) -> Word:
    return Word(candidate.text, " ".join(candidate.syllables))


def is_han(candidate: Candidate) -> bool:
    return len(candidate.text) == len(candidate.syllables) and not any(map(str.isascii, candidate.text))


def is_listed(candidate: Candidate, lexicon: Lexicon) -> bool:
    length = len(candidate.text)
    return is_han(candidate) and (
        length == 1 or length in lexicon.word_lengths(candidate.text, candidate.syllables)
    )


def is_word(candidate: Candidate, lexicon: Lexicon) -> bool:
    """Whether it may be stored whole."""
    return is_han(candidate) and (len(candidate.text) <= LONGEST_NEW_WORD or is_listed(candidate, lexicon))


def _split(candidate: Candidate, lexicon: Lexicon, known: Sequence[Word]) -> Iterator[Word]:
    """Longest match first."""
    text, syllables = candidate.text, candidate.syllables
    while text:
        own = (len(word.text) for word in known if text.startswith(word.text))
        length = max((1, *own, *lexicon.word_lengths(text, syllables)))
        yield Word(text[:length], " ".join(syllables[:length]))
        text, syllables = text[length:], syllables[length:]


def _names(pieces: Sequence[_Piece]) -> Iterator[Word]:
    """Single characters picked in a row inside a sentence, and with the next one, which often comes right."""
    start = 0
    for built, group in groupby(pieces, lambda piece: piece.picked and len(piece.word.text) == 1):
        words = [piece.word for piece in group]
        start += len(words)
        if built:
            following = [piece.word for piece in pieces[start : start + 1] if len(piece.word.text) == 1]
            for name in {_joined(words), _joined(words + following)}:
                if 1 < len(name.text) <= LONGEST_NEW_WORD:
                    yield name


def _joined(words: Sequence[Word]) -> Word:
    return Word("".join(word.text for word in words), " ".join(word.syllables for word in words))
