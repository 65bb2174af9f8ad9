"""The search and its pages at one place in the text, and the work that can be done there between keys."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import islice, tee

from imelm.candidate import Candidate
from imelm.candidates.page import page_order
from imelm.candidates.prefix_candidates import PrefixCandidates
from imelm.lm.state_cache import PrefixTree
from imelm.search.cache_model import CacheModel
from imelm.search.confidence import Confidence
from imelm.search.decoder import Decoder
from imelm.search.following_text import FollowingText
from imelm.search.hypothesis import Column
from imelm.search.lattice import Lattice
from imelm.search.next_keys import next_key_shares
from imelm.search.rescoring import Rescorer
from imelm.search.scoring import Scorer
from imelm.search.words.source import WordSource
from imelm.tuning import Tuning


class Search:
    def __init__(
        self, before: str, after: str, tree: PrefixTree, lattice: Lattice, sources: Sequence[WordSource], tuning: Tuning
    ) -> None:
        """The root of the `tree` is the end of the text `before`; it need not have been read yet."""
        self._tree, self._lattice, self._tuning = tree, lattice, tuning
        self._following = FollowingText(after, tree, tuning)
        self.scorer = Scorer(tree, lattice, CacheModel(before, tuning), tuning)
        self.decoder = Decoder(tree, lattice, self.scorer, tuning, sources)
        self.rescorer = Rescorer(tree, self.scorer, self._following, tuning)
        self._prefixes = PrefixCandidates(lattice, tree.root, tuning)
        self._pages: dict[Column, Iterator[Candidate]] = {}  # of the present keys, and of those searched in advance
        self._idle_at: Column | None = None
        self._idle_work: Iterator[bool] = iter(())

    def sentences(self) -> list[Candidate]:
        column = self.decoder.columns[-1]
        finalists = self.rescorer.finalists(column, thorough=True)
        confidence = Confidence(column.keys, finalists, self._tuning.calibration)
        return [confidence.added_to(hypothesis.candidate(column.keys, score)) for score, hypothesis in finalists]

    def page(self) -> Iterator[Candidate]:
        column = self.decoder.columns[-1]
        self._pages = {kept: page for kept, page in self._pages.items() if kept.keys.startswith(column.keys)}
        return self._page(self.decoder.columns)

    def _page(self, columns: Sequence[Column]) -> Iterator[Candidate]:
        column, tuning = columns[-1], self._tuning
        if column not in self._pages:
            finalists = self.rescorer.finalists(column, thorough=False)
            page = page_order(columns, finalists, self._prefixes, self._lattice.lexicon, tuning, bool(self._following))
            # A copy of a `tee` starts from the beginning, and shares whatever has been computed.
            self._pages[column] = tee(map(Confidence(column.keys, finalists, tuning.calibration).added_to, page), 1)[0]
        return copy(self._pages[column])

    def idle(self) -> bool:
        if self._idle_at is not self.decoder.columns[-1]:
            self._idle_at, self._idle_work = self.decoder.columns[-1], self._work_ahead()
        return next(self._idle_work, False)

    def _work_ahead(self) -> Iterator[bool]:
        """Read the context, step the beam, and search the likeliest next keys. It yields after each slice."""
        tree, tuning, columns = self._tree, self._tuning, list(self.decoder.columns)
        while not tree.root.stepped:
            tree.read_context(tuning.idle_tokens)
            yield True
        top = max(hypothesis.score for hypothesis in columns[-1].all)
        tree.step([h.prefix for h in columns[-1].hypotheses if h.score > top - tuning.idle_margin])
        for key, share in next_key_shares(columns, self._lattice)[: tuning.idle_keys]:
            if share < tuning.idle_key_share:
                break
            yield True
            column = self.decoder.peek(key)
            yield True
            list(islice(self._page([*columns, column]), tuning.idle_candidates))
