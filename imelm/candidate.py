"""The plain values that conversion returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Candidate:
    """Text for the keys, or for the first of them."""

    text: str
    log_prob: float  # the decoder's whole score, in nats
    syllables: tuple[str, ...]  # rightly spelt, ü as v: one for each Han character or Latin word
    ends: tuple[int, ...]  # how many keys are used up after each syllable
    corrected: bool = False  # a slip or a fuzzy sound was mended, so show `syllables`
    words: tuple[str, ...] = ()  # the text as the search split it into words; empty if it is all one
    confidence: tuple[float, ...] = ()  # for each character, the probability that it is the one meant
    note: str = ""  # to show beside it, such as the pinyin of a character that was looked up


@dataclass(frozen=True, slots=True)
class Choice:
    """A candidate that the typist took."""

    candidate: Candidate  # in simplified script, as it is learned
    shown: str
    keys: str
    passed_over: str  # the text of the first candidate
    picked: bool  # the typist went for it, and did not merely accept what the model had put first
    learnable: bool = True  # not an emoji, a date or a shortcut


@dataclass(frozen=True, slots=True)
class Segmentation:
    """One way to split the keys, with the best sentence that splits them so."""

    pieces: tuple[str, ...]  # the keys as typed, without apostrophes
    best: Candidate


@dataclass(frozen=True, slots=True)
class Prediction:
    """A word that may come next."""

    text: str
    probability: float
