"""Beam search over the lattice, one column of hypotheses for each key."""

import math
from collections.abc import Sequence
from dataclasses import replace

from imelm.lm.state_cache import PrefixTree
from imelm.lm.top_k import best_indices
from imelm.pinyin.keys import shared_length
from imelm.search import lookahead
from imelm.search.boundaries import likely_boundaries
from imelm.search.expansion import Expansion, prune
from imelm.search.grafting import graft, joints
from imelm.search.hypothesis import Column, Hypothesis, Step, WordHypothesis, by_score
from imelm.search.lattice import SEPARATOR, Arc, ArcPair, Lattice
from imelm.search.lookahead import LookAheadTokens
from imelm.search.scoring import Scorer
from imelm.search.words.mixing import mix_in_words
from imelm.search.words.source import WordQuery, WordSource
from imelm.tuning import Beam, Tuning

_Arcs = list[tuple[int, Arc]]  # each with the column that it starts from


class Decoder:
    def __init__(
        self, tree: PrefixTree, lattice: Lattice, scorer: Scorer, tuning: Tuning, sources: Sequence[WordSource] = ()
    ) -> None:
        """The root of the `tree` is the end of the context."""
        self._tree, self._lattice, self._scorer, self._tuning, self._sources = tree, lattice, scorer, tuning, sources
        self.columns = [Column("", [Hypothesis(0, tree.root)], [], syllable_count=0)]
        self._peeked: dict[str, Column] = {}

    @property
    def keys(self) -> str:
        return self.columns[-1].keys

    def set_keys(self, keys: str) -> None:
        """Keep the columns that the keys share with the last ones, and search the rest."""
        length = shared_length(self.keys, keys)
        if length < len(self.keys):
            while not self.columns[length].all:  # grafting leaves gaps
                length -= 1
            self.columns, self._peeked = self.columns[: length + 1], {}
        for key in keys[length:]:
            self.columns.append(self.peek(key))
            self._peeked = {}

    def set_final_keys(self, keys: str) -> None:
        """`set_keys` when no key will follow, and so no page is needed in mid-syllable."""
        self.columns, self._peeked = self.columns[:1], {}
        boundaries = likely_boundaries(keys, self._lattice, self._tuning.boundary_margin)
        for end, key in enumerate(keys, 1):
            self.columns.append(self.peek(key) if end in boundaries else Column(keys[:end], [], []))
            self._peeked = {}

    def edit_keys(self, keys: str, old: Sequence[Column]) -> None:
        """`set_keys`, but what the `old` columns found for keys far beyond the change is kept."""
        for joint in joints(old[-1], keys, self._tuning) if not self.keys.startswith(keys) else ():
            self.set_keys(keys[: joint.end + len(keys) - len(old[-1].keys)])
            if self.columns[-1].hypotheses:
                self.columns, self._peeked = self.columns + graft(self.columns[-1], joint, old), {}
                break
        self.set_keys(keys)

    def peek(self, key: str) -> Column:
        """The column that this key would add."""
        if key not in self._peeked:
            self._tree.trim(self._tuning.kept_steps)
            keys, lattice = self.keys + key, self._lattice
            if key == SEPARATOR:
                self._peeked[key] = self._close(keys)
            else:
                self._peeked[key] = self._search(keys, list(lattice.arcs_to(keys)), list(lattice.arc_pairs_to(keys)))
        return self._peeked[key]

    def push_arc(self, piece: str) -> None:
        """Push keys that must be read as one arc."""
        start, keys = len(self.keys), self.keys + piece
        self.columns[-1].hypotheses = self._close(self.keys).hypotheses
        self.columns += [Column(keys[:end], [], []) for end in range(start + 1, len(keys))]
        self.columns.append(self._search(keys, [(start, self._lattice.arc(piece))], []))

    def _close(self, keys: str) -> Column:
        """The last column with its last arcs ended, finished or not."""
        last = self.columns[-1]
        beam = self._tuning.beam(abbreviating=last.all[0].abbreviates, key_count=len(keys))
        return replace(last, keys=keys, hypotheses=self._prune(last.all, beam), unfinished=[])

    def _search(self, keys: str, arcs: _Arcs, arc_pairs: list[ArcPair]) -> Column:
        """The column for `keys`, from the arcs that end at the last of them."""
        live = self._best_first(arcs)
        beam, lookahead_width = self._widths(keys, live)
        expansion = Expansion(self._scorer, self._tuning, beam)
        tokens = self._advance_lookahead(arcs)

        # The most promising arc goes first: its best score spares most of the others their LSTM steps.
        self._expand(expansion, live[:1])
        words = self._completed_words(keys, tokens, expansion)
        self._expand(expansion, live[1:], words)
        for pair in arc_pairs:
            self._expand_pair(expansion, pair)

        found = expansion.hypotheses(len(keys))
        found += self._lost_words(words, found)
        found = found or [self._raw_keys(keys)]
        query = WordQuery(keys, self.columns, found, self._lattice)
        whole_words, listed_words = mix_in_words(self._sources, query, self._scorer, self._tuning)

        floor = max(map(by_score, found)) - beam.margin
        tokens = lookahead.join([*expansion.word_starts, tokens])
        return Column(
            keys,
            self._prune([h for h in found if h.score > floor and not h.unfinished], beam),
            self._prune([h for h in found if h.score > floor and h.unfinished], beam),
            tokens.pruned(expansion.best - self._tuning.lookahead_margin, lookahead_width),
            min([self.columns[start].syllable_count + 1 for start, arc in arcs if arc.exact], default=math.inf),
            whole_words,
            listed_words,
        )

    def _best_first(self, arcs: _Arcs) -> _Arcs:
        """Those that have a hypothesis to follow."""
        live = [(start, arc) for start, arc in arcs if self.columns[start].hypotheses]
        return sorted(live, key=lambda item: -self.columns[item[0]].hypotheses[0].score - item[1].typical)

    def _widths(self, keys: str, live: _Arcs) -> tuple[Beam, int]:
        """The beam, and how many look-ahead tokens to keep. Both widen when the best path is abbreviated."""
        tuning = self._tuning
        if not live:
            return tuning.full_beam, tuning.full_beam.lookahead_width
        start, arc = live[0]
        beam = tuning.beam(
            abbreviating=self.columns[start].hypotheses[0].abbreviates, key_count=len(keys), exact=arc.exact
        )
        return beam, (tuning.initials_beam if arc.abbreviates else beam).lookahead_width

    def _expand(self, expansion: Expansion, arcs: _Arcs, words: Sequence[WordHypothesis] = ()) -> None:
        """The LSTM steps that the arcs need are taken in one batch, with those that the `words` will."""
        groups = [expansion.prune_by_bound(self.columns[start].hypotheses, arc) for start, arc in arcs]
        prefixes = [parent.prefix for parents in groups for parent in parents]
        self._tree.step(prefixes + [self._scorer.last_prefix(word) for word in words])
        for parents, (start, arc) in zip(groups, arcs, strict=True):
            expansion.add(parents, arc, start)

    def _expand_pair(self, expansion: Expansion, pair: ArcPair) -> None:
        """No column lies between the two arcs, so the first gets a beam of its own."""
        reach = pair.first.typical + pair.second.typical + self._tuning.arc_pair_margin
        if parents := [h for h in self.columns[pair.start].hypotheses if h.score + reach > expansion.best]:
            halfway = Expansion(self._scorer, self._tuning, expansion.beam)
            halfway.add(parents, pair.first)
            expansion.add(self._prune(halfway.hypotheses(pair.middle), expansion.beam), pair.second)

    def _advance_lookahead(self, arcs: _Arcs) -> LookAheadTokens:
        groups = []
        for start, arc in arcs:
            column = self.columns[start]
            if arc.whole and len(column.lookahead.nodes):
                looseness = column.hypotheses[0].looseness if arc.abbreviates and column.hypotheses else 0
                discount = self._scorer.abbreviation_discount(looseness)
                groups.append(column.lookahead.advanced(self._lattice.lexicon, arc.runs, start, discount))
        return lookahead.join(groups)

    def _completed_words(self, keys: str, tokens: LookAheadTokens, expansion: Expansion) -> list[WordHypothesis]:
        """The words that the last key completes and that look good enough to ask the LSTM about."""
        if not len(tokens.nodes):
            return []
        scores = tokens.scores + self._lattice.lexicon.end_log_prob(tokens.nodes)
        floor = max(expansion.best, scores.item(scores.argmax())) - expansion.beam.word_hypothesis_margin
        indices = best_indices(scores, floor, self._tuning.word_hypotheses).tolist()
        return [self._trace_back(keys, tokens, index) for index in indices]

    def _trace_back(self, keys: str, tokens: LookAheadTokens, index: int) -> WordHypothesis:
        lexicon = self._lattice.lexicon
        readings, end, steps = lexicon.path(tokens.nodes.item(index)), len(keys), []
        for reading in reversed(readings):
            start, index = tokens.back_pointer(index)
            piece = keys[start:end].rstrip(SEPARATOR)
            match = self._lattice.arc(piece).whole[lexicon.syllable_of(reading)]
            steps.append(Step(match, reading, start + len(piece)))
            tokens, end = self.columns[start].lookahead, start
        text = "".join([lexicon.characters[reading] for reading in readings])
        return WordHypothesis(self.columns[end].hypotheses[index], text, steps[::-1])

    def _lost_words(self, words: list[WordHypothesis], found: list[Hypothesis]) -> list[Hypothesis]:
        """Those that the beam has not found by itself, scored exactly."""
        texts = {hypothesis.text for hypothesis in found if not hypothesis.unfinished}
        lost = [self._scorer.extend_by_word(word) for word in words if word.parent.text + word.text not in texts]
        return [hypothesis for hypothesis in lost if hypothesis]

    def _raw_keys(self, keys: str) -> Hypothesis:
        """The keys that nothing explains, as they are, so that there is always a path."""
        column = next(column for column in reversed(self.columns) if column.all)
        return self._scorer.extend_raw(max(column.all, key=by_score), keys[len(column.keys) :], len(keys))

    def _prune(self, found: list[Hypothesis], beam: Beam) -> list[Hypothesis]:
        return prune(found, beam, self._tuning.recombination_length)
