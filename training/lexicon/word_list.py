"""Lays entries out as the trie that `imelm.pinyin.word_list` reads."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import chain

import marisa_trie

from imelm.pinyin.word_list import FIRST_CODE, LEVELS_PER_NAT, PIECE_TABLE, SPELLING_END, SYLLABLE_TABLE
from training.lexicon.cedict import Spoken

SpeltEntry = tuple[Sequence[str], Spoken, float]  # pieces, a syllable for each, and a log-probability


def build_word_list(entries: Collection[SpeltEntry]) -> bytes:
    """The commonest syllables, and the commonest pieces of each, get the codes that take one byte."""
    uses = Counter(chain.from_iterable(zip(pieces, spoken, strict=True) for pieces, spoken, _ in entries))
    syllable_uses: Counter[str] = Counter()
    piece_codes: dict[str, dict[str, str]] = defaultdict(dict)
    for (piece, syllable), count in uses.most_common():
        syllable_uses[syllable] += count
        piece_codes[syllable][piece] = chr(FIRST_CODE + len(piece_codes[syllable]))
    codes = {syllable: chr(code) for code, (syllable, _) in enumerate(syllable_uses.most_common(), FIRST_CODE)}

    def key(pieces: Sequence[str], spoken: Spoken, log_prob: float) -> str:
        text = [piece_codes[syllable][piece] for piece, syllable in zip(pieces, spoken, strict=True)]
        return "".join([*map(codes.__getitem__, reversed(spoken)), SPELLING_END, _level(log_prob), *text])

    tables = [PIECE_TABLE + codes[syllable] + "\t".join(pieces) for syllable, pieces in piece_codes.items()]
    keys = chain([SYLLABLE_TABLE + "\t".join(codes)], tables, (key(*entry) for entry in entries))
    return bytes(marisa_trie.Trie(keys).tobytes())


def build_latin_list(words: Mapping[str, float]) -> bytes:
    """`words` are as they are capitalised, with their log-probabilities."""
    keys = [word.lower() for word in words]
    keys += [f"{w.lower()}{SPELLING_END}{_level(log_prob)}{w * (not w.islower())}" for w, log_prob in words.items()]
    return bytes(marisa_trie.Trie(keys).tobytes())


def _level(log_prob: float) -> str:
    return chr(FIRST_CODE + round(-log_prob * LEVELS_PER_NAT))
