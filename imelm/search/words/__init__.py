"""Words from outside the language model: sources propose them, and they are mixed into the beam."""

from imelm.search.lattice import Lattice
from imelm.search.words.listed import AbbreviatedPhrases, ListedWords
from imelm.search.words.names import PersonalNames
from imelm.search.words.source import WordSource
from imelm.search.words.user_lexicon import UserLexicon, UserWords
from imelm.tuning import Tuning


def word_sources(
    lattice: Lattice, tuning: Tuning, script: str, user_lexicon: UserLexicon | None = None
) -> list[WordSource]:
    """Every source that a search asks at each key. Those that come first have first call on its LSTM steps."""
    lexicon = lattice.lexicon
    sources: list[WordSource] = [] if user_lexicon is None else [UserWords(user_lexicon, tuning)]
    if script == "traditional":
        sources.append(ListedWords(lexicon.taiwan, tuning.taiwan_floor, tuning))
    return [
        *sources,
        ListedWords(lexicon.terms, tuning.term_floor, tuning),
        AbbreviatedPhrases(tuning),
        ListedWords(lexicon.lettered, tuning.lettered_floor, tuning, letters=True),
        ListedWords(PersonalNames(lexicon), tuning.name_floor, tuning),
    ]
