"""Keys and a context in, candidates out. Each call does only the work that the change needs."""

from collections.abc import Collection, Iterator

from imelm.candidate import Candidate, Prediction, Segmentation
from imelm.candidates.page import page_order
from imelm.candidates.prefix_candidates import PrefixCandidates
from imelm.candidates.segmentations import competing_segmentations
from imelm.lm.model import ModelPath, load_model
from imelm.lm.prediction import next_words
from imelm.lm.ranking import character_log_probs
from imelm.lm.state_cache import PrefixTree
from imelm.pinyin.keys import shared_length
from imelm.search.cache_model import CacheModel
from imelm.search.decoder import Decoder
from imelm.search.lattice import load_lattice
from imelm.search.rescoring import Rescorer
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
        scheme: str = "pinyin",
        fuzzy: Collection[str] = (),
        script: str = "simplified",
        user_lexicon: UserLexicon | None = None,
        tuning: Tuning = Tuning(),
    ) -> None:
        """Candidates are always in simplified script; `script` only lets in the readings of its region."""
        self._model, self._script, self.tuning = load_model(model), script, tuning
        self.lattice = load_lattice(self._model, scheme, frozenset(fuzzy), tuning)
        self._sources = word_sources(self.lattice, tuning, script, user_lexicon)
        self._tree = PrefixTree(self._model, tuning.context_tokens)
        self._context = ""
        self._tree.set_context("")
        self.restart()

    def restart(self) -> None:
        """Drop the search, as when the taught words have changed."""
        self._tree.shrink(0)
        self._scorer = self._scorer_after(self._context)
        self._decoder = Decoder(self._tree, self.lattice, self._scorer, self.tuning, self._sources)
        self._rescorer = Rescorer(self._tree, self._scorer, self.tuning)
        self._prefixes = PrefixCandidates(self.lattice, self._tree.root.log_probs, self.tuning)

    def _scorer_after(self, context: str) -> Scorer:
        return Scorer(self._tree, self.lattice, CacheModel(context, self.tuning), self.tuning)

    def _untaught_decoder(self, scorer: Scorer) -> Decoder:
        return Decoder(
            self._tree, self.lattice, scorer, self.tuning, word_sources(self.lattice, self.tuning, self._script)
        )

    def set_context(self, text: str) -> None:
        """If the context changes, the keys are dropped."""
        text = text[-self.tuning.cache_length :]
        if text != self._context:
            self._context = text
            self._tree.set_context(text)
            self.restart()

    def set_keys(self, keys: str) -> None:
        decoder = self._decoder
        if decoder.keys and not keys:
            self.restart()
            return
        decoder.truncate(shared_length(decoder.keys, keys))
        for key in keys[len(decoder.keys) :]:
            decoder.push(key)

    def page(self) -> Iterator[Candidate]:
        """What a typist is offered, in order. Valid until the keys or the context change."""
        columns = self._decoder.columns
        finalists = self._rescorer.finalists(columns[-1], thorough=False)
        return page_order(columns, finalists, self._prefixes, self.lattice.lexicon, self.tuning)

    def sentences(self) -> list[Candidate]:
        """Every text that the search kept for all of the keys, best first."""
        column = self._decoder.columns[-1]
        return [h.candidate(column.keys, score) for score, h in self._rescorer.finalists(column, thorough=True)]

    def untaught_leader(self) -> str:
        """What would be first if the user had taught nothing, and the context gave no lift."""
        decoder = self._untaught_decoder(self._scorer_after(""))
        for key in self._decoder.keys:
            decoder.push(key)
        return self._rescorer.finalists(decoder.columns[-1], thorough=False)[0][1].text

    def segmentations(self) -> list[Segmentation]:
        """The likeliest ways to split the keys, best first. It costs as much as typing them several times."""
        # Without the user's words, which would bring their own splits into a rival's.
        return competing_segmentations(
            self._decoder.columns[-1], self.lattice, self._rescorer, lambda: self._untaught_decoder(self._scorer)
        )

    def character_log_probs(self, text: str) -> list[float]:
        [[(_, terms)]] = character_log_probs(self._model, self.lattice.lexicon, [text], self._tree.root)
        return list(terms.tolist())

    def predict(self, limit: int, least: float = 0) -> list[Prediction]:
        """The likeliest next words, down to a probability of `least`."""
        return next_words(self._tree, self.lattice.lexicon, self._context, limit, least)
