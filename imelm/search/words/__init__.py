"""Words from outside the language model: sources propose them, and they are mixed into the beam."""

from imelm.search.lattice import Lattice
from imelm.search.words.source import WordSource
from imelm.search.words.user_lexicon import UserLexicon, UserWords
from imelm.tuning import Tuning


def word_sources(
    lattice: Lattice, tuning: Tuning, script: str, user_lexicon: UserLexicon | None = None
) -> list[WordSource]:
    """Every source that a search asks at each key."""
    return [] if user_lexicon is None else [UserWords(user_lexicon)]
