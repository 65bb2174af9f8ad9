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


@dataclass(frozen=True, slots=True)
class Segmentation:
    """One way to split the keys, with the best sentence that splits them so."""

    pieces: tuple[str, ...]  # the keys as typed, without apostrophes
    best: Candidate
    probability: float  # this split's share among all that the search kept


@dataclass(frozen=True, slots=True)
class Prediction:
    """A word that may come next."""

    text: str
    probability: float
