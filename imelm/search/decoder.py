"""Beam search over the lattice, one column of hypotheses for each key."""

import math
from dataclasses import replace
from operator import attrgetter, itemgetter

import numpy as np

from imelm.lm.state_cache import PrefixTree
from imelm.lm.top_k import best_indices
from imelm.pinyin.spelling import Looseness, Match
from imelm.search import lookahead
from imelm.search.cache_model import Recall
from imelm.search.hypothesis import Column, Hypothesis, Revival
from imelm.search.lattice import Arc, Lattice
from imelm.search.lookahead import Trails
from imelm.search.scoring import Scorer
from imelm.search.user_lexicon import Taught, TaughtWords
from imelm.tuning import Beam, Tuning

_KEPT_COLUMNS = 48  # further back, LSTM states are freed, so memory stays flat in a long composition
_UNTOLD_KEYS = 2  # too few to tell whether the typist spells in full
_by_score = attrgetter("score")

Finalist = tuple[float, Hypothesis]  # with its whole score
_Option = tuple[float, Hypothesis, Match, int]  # a rough score, the parent, and how and as what it goes on


class Decoder:
    def __init__(
        self, tree: PrefixTree, lattice: Lattice, tuning: Tuning, context: str, taught: Taught | None = None
    ) -> None:
        """The root of the `tree` is the end of the `context`."""
        self.tree, self.lattice, self.lexicon, self.tuning = tree, lattice, lattice.lexicon, tuning
        self._recall = Recall(context, tuning)
        self._scorer = Scorer(tree, lattice, self._recall, tuning)
        self._taught = None if taught is None else TaughtWords(taught, lattice, self._scorer, tuning)
        self._beam = tuning.full_beam  # for the key in hand
        self.keys = ""
        self.columns = [Column([Hypothesis(0, tree.root)], [], syllable_count=0)]

    @property
    def good_pinyin(self) -> bool:
        return self.columns[-1].syllable_count < math.inf

    def truncate(self, length: int) -> None:
        """Go back to the first `length` keys."""
        if length < len(self.keys):
            self.tree.shrink(self.columns[length + 1].tree_size)
            del self.columns[length + 1 :]
            self.keys = self.keys[:length]

    def push(self, key: str) -> None:
        self.keys += key
        size, last = len(self.tree), self.columns[-1]
        if key == "'":  # it ends the syllable, finished or not
            self._beam = self._beam_after(last.all[0])
            column = replace(last, hypotheses=self._prune(last.all), unfinished=[])
        else:
            column = self._search(list(self.lattice.arcs_to(self.keys)))
        column.tree_size = size
        self.columns.append(column)
        if len(self.columns) > _KEPT_COLUMNS:
            old = self.columns[-_KEPT_COLUMNS]
            for hypothesis in old.all:
                hypothesis.prefix.forget()

    def push_whole(self, piece: str) -> None:
        """Push keys that must be read as one syllable or Latin word."""
        start, last = len(self.keys), self.columns[-1]
        last.hypotheses = self._prune(last.all)
        self.keys += piece
        self.columns += [Column([], []) for _ in piece[1:]]
        self.columns.append(self._search([(start, self.lattice.arc(piece))], mend_swaps=False))

    def _search(self, arcs: list[tuple[int, Arc]], *, mend_swaps: bool = True) -> Column:
        tuning = self.tuning
        live = [(start, arc) for start, arc in arcs if self.columns[start].hypotheses]
        live.sort(key=lambda item: -self.columns[item[0]].hypotheses[0].score - item[1].typical)
        self._beam = self._beam_after(self.columns[live[0][0]].hypotheses[0]) if live else tuning.full_beam
        options: list[_Option] = []
        opened: list[Trails] = []
        # The most promising arc goes first: its best score spares most of the others their steps.
        best = -math.inf
        for start, arc in live[:1]:
            best = self._expand(self._hopeful(start, arc, best), start, arc, best, options, opened)
        others = [(self._hopeful(start, arc, best), start, arc) for start, arc in live[1:]]
        continued = self._continue_trails(arcs)
        words = self._revive(continued, best)
        prefixes = [parent.prefix for parents, _, _ in others for parent in parents]
        self.tree.step(prefixes + [self._scorer.last_prefix(word) for word in words])
        for parents, start, arc in others:
            if parents:
                best = self._expand(parents, start, arc, best, options, opened)
        if mend_swaps:
            best = self._mend_swaps(best, options)
        found = self._extend(options, best, len(self.keys))
        texts = {h.text for h in found if h.match.looseness != Looseness.UNFINISHED}
        found += filter(
            None, [self._scorer.spell_out(word) for word in words if word.parent.text + word.text not in texts]
        )
        if not found:
            start = next(i for i in reversed(range(len(self.columns))) if self.columns[i].all)
            parent = max(self.columns[start].all, key=_by_score)
            found.append(self._scorer.extend_raw(parent, self.keys[start:], len(self.keys)))
        taught = self._taught.apply(self.keys, self.columns, found) if self._taught else ()
        floor = max(map(_by_score, found)) - self._beam.margin
        found = [hypothesis for hypothesis in found if hypothesis.score > floor]
        # Trails that start at a first initial are as many as among later ones.
        trail_width = (tuning.initials_beam if live and live[0][1].abbreviates else self._beam).trail_width
        trails = lookahead.join([*opened, continued])
        return Column(
            self._prune([h for h in found if h.match.looseness != Looseness.UNFINISHED]),
            self._prune([h for h in found if h.match.looseness == Looseness.UNFINISHED]),
            lookahead.best_trails(trails, best - tuning.trail_margin, trail_width),
            min([self.columns[start].syllable_count + 1 for start, arc in arcs if arc.exact], default=math.inf),
            taught,
        )

    def _beam_after(self, leader: Hypothesis) -> Beam:
        abbreviating = leader.looseness & Looseness.INITIAL or len(self.keys) <= _UNTOLD_KEYS
        return self.tuning.initials_beam if abbreviating else self.tuning.full_beam

    def _extend(self, options: list[_Option], best: float, end: int) -> list[Hypothesis]:
        options.sort(key=itemgetter(0), reverse=True)
        extended = [
            self._scorer.extend(parent, match, reading, end)
            for score, parent, match, reading in options[: self._beam.options]
            if score > best - self._beam.margin
        ]
        return [hypothesis for hypothesis in extended if hypothesis]

    def _mend_swaps(self, best: float, options: list[_Option]) -> float:
        """Add options for two syllables that swapped letters where they meet; no single arc holds that."""
        tuning = self.tuning
        for start, *codes in self.lattice.spelling.swaps(self.keys):
            first, second = map(self.lattice.arc, codes)
            hope = first.typical + second.typical + tuning.swap_margin - tuning.slip_cost
            parents = [h for h in self.columns[start].hypotheses if h.score + hope > best]
            if parents:
                halves: list[_Option] = []
                top = self._expand(parents, start, first, -math.inf, halves, [])
                slip = tuning.slip_cost, Looseness.CORRECTED
                halves = [(s, h, Match(m.syllable, *slip), r) for s, h, m, r in halves if not m.looseness]
                if parents := self._prune(self._extend(halves, top, start + len(codes[0]))):
                    best = self._expand(parents, start, second, best, options, [])
        return best

    def _hopeful(self, start: int, arc: Arc, best: float) -> list[Hypothesis]:
        """The hypotheses that the arc might take to within the margin of the best score."""
        hypotheses = self.columns[start].hypotheses
        hope = min(self._beam.margin - arc.least_cost, self._beam.arc_margin + arc.typical)
        if arc.abbreviates:
            hope += self._scorer.relief(hypotheses[0].looseness)
        return [h for h in hypotheses if h.score + hope > best]

    def _expand(
        self, parents: list[Hypothesis], start: int, arc: Arc, best: float, options: list[_Option], opened: list[Trails]
    ) -> float:
        """Roughly score every option of the arc after every parent; add the good ones; return the best yet."""
        tuning = self.tuning
        self.tree.step([parent.prefix for parent in parents])
        scores = np.array([parent.prefix.log_probs.take(arc.tokens) for parent in parents])  # [parent, option]
        scores += arc.hopes
        self._recall.raise_to_floors(scores, arc)
        before = [p.score + self._scorer.relief(p.looseness) if arc.abbreviates else p.score for p in parents]
        scores += np.array(before, np.float32)[:, None]
        flat = scores.ravel()
        top = flat.item(flat.argmax())
        best = max(best, top)
        if top > best - self._beam.margin:
            for index in best_indices(flat, best - self._beam.margin, self._beam.options).tolist():
                row, option = divmod(index, len(arc.tokens))
                match = arc.matches[arc.slots.item(option)]
                options.append((flat.item(index), parents[row], match, arc.readings.item(option)))
        if arc.whole and top > best - tuning.trail_margin:
            opened.append(lookahead.open_trails(arc, start, scores))
        return best

    def _continue_trails(self, arcs: list[tuple[int, Arc]]) -> Trails:
        groups = []
        for start, arc in arcs:
            column = self.columns[start]
            if arc.whole and len(column.trails.nodes):
                relief = (
                    self._scorer.relief(column.hypotheses[0].looseness) if arc.abbreviates and column.hypotheses else 0
                )
                groups.append(lookahead.continue_trails(self.lexicon, column.trails, arc.runs, start, relief))
        return lookahead.join(groups)

    def _revive(self, trails: Trails, best: float) -> list[Revival]:
        """The words that the last key completes and that look good enough to ask the LSTM about."""
        if not len(trails.nodes):
            return []
        scores = trails.scores + self.lexicon.end_log_prob(trails.nodes)
        floor = max(best, scores.item(scores.argmax())) - self._beam.revival_margin
        return [self._trace(trails, i) for i in best_indices(scores, floor, self.tuning.revivals).tolist()]

    def _trace(self, trails: Trails, index: int) -> Revival:
        readings, end, steps = self.lexicon.path(trails.nodes.item(index)), len(self.keys), []
        for reading in reversed(readings):
            start, index = divmod(trails.links.item(index), 1 << lookahead.LINK_BITS)
            keys = self.keys[start:end].rstrip("'")
            steps.append((self.lattice.arc(keys).whole[self.lexicon.syllable_of(reading)], reading, start + len(keys)))
            trails, end = self.columns[start].trails, start
        text = "".join([self.lexicon.characters[reading] for reading in readings])
        return Revival(self.columns[end].hypotheses[index], text, steps[::-1])

    def _prune(self, found: list[Hypothesis]) -> list[Hypothesis]:
        tuning = self.tuning
        kept: dict[str, Hypothesis] = {}
        endings: dict[str, float] = {}
        for hypothesis in sorted(found, key=_by_score, reverse=True):
            leader = endings.setdefault(hypothesis.text[-tuning.twin_length :], hypothesis.score)
            if len(kept) < self._beam.width and hypothesis.score >= leader - self._beam.twin_margin:
                kept.setdefault(hypothesis.text, hypothesis)
        return list(kept.values())

    def finalists(self, *, thorough: bool) -> list[Finalist]:
        """Texts for all the keys, best first.

        Whether a text could stop here takes a step to learn. Unless `thorough`, only close rivals are asked.
        """
        column, tuning = self.columns[-1], self.tuning
        doubt = tuning.doubt / max(column.syllable_count, 1)
        ranked = [
            (h.score + self._scorer.phrase_bonus(h) - doubt * bool(h.looseness & ~Looseness.FUZZY), h)
            for h in column.all
        ]
        ranked.sort(key=itemgetter(0), reverse=True)
        top, leader = ranked[0]
        margin = (
            self._beam_after(leader.parent) if len(leader.text) > 1 and leader.parent else tuning.full_beam
        ).finish_margin
        asked = ranked if thorough else [item for item in ranked if item[0] > top - margin]
        # Texts that end alike would get much the same answer.
        if thorough or (len({h.text[-2:] for _, h in asked}) > 1 and not self._in_mid_syllable(leader)):
            if all(h and h.match.looseness == Looseness.INITIAL for h in (leader, leader.parent)):
                self.tree.step([h.prefix for h in column.hypotheses])  # the next initial needs them; one batch does
            endings = self._scorer.endings([hypothesis for _, hypothesis in asked])
            endings += [min(endings)] * (len(ranked) - len(asked))
            ranked = [(score + ending, h) for (score, h), ending in zip(ranked, endings, strict=True)]
            ranked.sort(key=itemgetter(0), reverse=True)
        texts: dict[str, Finalist] = {}
        for item in ranked:
            texts.setdefault(item[1].text, item)
        return list(texts.values())

    def _in_mid_syllable(self, leader: Hypothesis) -> bool:
        """Whether a typist who has spelt in full so far is likely to go on with the last syllable."""
        before = leader.parent
        if not before or not before.parent or before.looseness & Looseness.INITIAL:
            return False
        longer = [h.score + h.match.cost for h in self.columns[-1].unfinished]
        return leader.match.looseness == Looseness.INITIAL or max(longer, default=-math.inf) > leader.score
