"""Keys and a context in, candidates out. Each call does only the work that the change needs."""

from collections.abc import Collection, Iterator, Sequence

from imelm.candidate import Candidate, Prediction, Segmentation
from imelm.candidates.search import Search
from imelm.candidates.segmentations import competing_segmentations
from imelm.lm.model import ModelPath, load_model
from imelm.lm.prediction import next_words
from imelm.lm.state_cache import PrefixTree
from imelm.pinyin.schemes import SCHEMES, Scheme
from imelm.search.cache_model import CacheModel
from imelm.search.continuations import continuation_scores
from imelm.search.decoder import Decoder
from imelm.search.hypothesis import Column
from imelm.search.lattice import load_lattice, load_spelling
from imelm.search.scoring import Scorer
from imelm.search.words import word_sources
from imelm.search.words.user_lexicon import UserLexicon
from imelm.tuning import Tuning


class Converter:
    """For one thread at a time."""

    def __init__(
        self,
        model: ModelPath = None,
        *,
        scheme: str | Scheme = "pinyin",
        fuzzy: Collection[str] = (),
        script: str = "simplified",
        user_lexicon: UserLexicon | None = None,
        tuning: Tuning = Tuning(),
    ) -> None:
        """Candidates are always in simplified script; `script` only lets in the readings of its region."""
        spelling = load_spelling(SCHEMES[scheme] if isinstance(scheme, str) else scheme, frozenset(fuzzy), tuning)
        self._model = load_model(model)  # second, since another thread may be loading it meanwhile
        self._script, self.tuning = script, tuning
        self.lattice = load_lattice(self._model.vocabulary, spelling, tuning)
        self._sources = word_sources(self.lattice, tuning, script, user_lexicon)
        self._tree = PrefixTree(self._model, tuning.context_tokens)
        self._before = self._after = ""
        self._search: Search | None = None  # made when it is first needed
        self._earlier_columns: Sequence[Column] = ()  # from before the context changed

    def set_context(self, before: str, after: str = "") -> None:
        """The text on each side of the cursor. If it changes, the keys are dropped. Nothing is read until needed."""
        before, after = before[-self.tuning.cache_length :], after[: self.tuning.following_length]
        if (before, after) != (self._before, self._after):
            if self._search and self._search.decoder.keys:
                self._earlier_columns = self._search.decoder.columns
            self._before, self._after, self._search = before, after, None

    def restart(self) -> None:
        """Drop the search, as when the user's words have changed."""
        self._search, self._earlier_columns = None, ()

    def set_keys(self, keys: str) -> None:
        """The result is that of typing these keys afresh."""
        if keys:
            self._ready().decoder.set_keys(keys)
        elif self._search and self._search.decoder.keys:
            self._search = None
        self._earlier_columns = ()

    def set_final_keys(self, keys: str) -> None:
        """`set_keys` when no key will follow. It skips the columns in mid-syllable, which is a third of the work."""
        self._ready().decoder.set_final_keys(keys)

    def edit_keys(self, keys: str) -> None:
        """`set_keys` for a typist who has edited the last keys, or has moved some of them into the context.

        Keys that lie far beyond the change are not searched again, so it is quick however many there are.
        """
        if keys:
            decoder = self._ready().decoder
            decoder.edit_keys(keys, self._earlier_columns or decoder.columns)
        self.set_keys(keys)

    def page(self) -> Iterator[Candidate]:
        """What a typist is offered, in order. Valid until the keys or the context change."""
        return self._ready().page()

    def sentences(self) -> list[Candidate]:
        """Every text that the search kept for all of the keys, best first."""
        return self._ready().sentences()

    def idle(self) -> bool:
        """Do a millisecond or two of the work that the next key is likely to need; return whether there is more.

        It changes no result.
        """
        return self._current().idle()

    def continuation_scores(self, candidates: Sequence[Candidate], followers: Sequence[str]) -> list[float]:
        """For each candidate of the present keys, the score of its text and then its follower, after the context.

        Scores compare if each follower stands for the same stretch of text, less what its candidate covers.
        """
        search = self._ready()
        return continuation_scores(
            candidates, followers, search.decoder.columns, self._tree, self.lattice, search.scorer
        )

    def untaught_leader(self) -> str:
        """What would be first if the user had taught nothing, and the context gave no lift."""
        search = self._ready()
        scorer = Scorer(self._tree, self.lattice, CacheModel("", self.tuning), self.tuning)
        sources = word_sources(self.lattice, self.tuning, self._script)
        decoder = Decoder(self._tree, self.lattice, scorer, self.tuning, sources)
        decoder.set_keys(search.decoder.keys)
        return search.rescorer.finalists(decoder.columns[-1], thorough=False)[0][1].text

    def segmentations(self) -> list[Segmentation]:
        """The likeliest ways to split the keys, best first. It costs as much as typing them several times."""
        search = self._ready()
        # Without listed or learned words, which would bring their own splits into a rival's.
        return competing_segmentations(
            search.decoder.columns[-1],
            self.lattice,
            search.rescorer,
            lambda: Decoder(self._tree, self.lattice, search.scorer, self.tuning),
        )

    def predict(self, limit: int, least: float = 0) -> list[Prediction]:
        """The likeliest next words, down to a probability of `least`."""
        self._ready()
        return next_words(self._tree, self.lattice.lexicon, self._before, limit, least)

    def _current(self) -> Search:
        if self._search is None:
            self._tree.move_root(self._before)
            self._search = Search(self._before, self._after, self._tree, self.lattice, self._sources, self.tuning)
        return self._search

    def _ready(self) -> Search:
        search = self._current()
        self._tree.finish_context()
        return search
