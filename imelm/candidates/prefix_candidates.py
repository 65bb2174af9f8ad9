"""Words and characters for the first keys, in the order in which a typist looks for them."""

from collections.abc import Iterator
from dataclasses import replace
from heapq import merge
from itertools import chain, islice, tee
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from imelm.candidate import Candidate
from imelm.pinyin.spelling import LONGEST_CODE, Looseness, Match
from imelm.search.decoder import Decoder
from imelm.search.hypothesis import Hypothesis, past_apostrophes
from imelm.search.lookahead import Trails, best_trails, continue_trails

_WIDTH = 512  # openings of words followed for one split of the keys
_GUESSED_WORDS = 14  # of one length before the characters; initials would otherwise bury them
_OBSCURE_COST = 100  # nats; puts a word that is hardly ever used behind every one that is
_FIRST_CHARACTERS = 14  # after these come the unlikely words that the keys spell in full
_GUIDED_SYLLABLES = 10  # no listed word is longer
_by_score = attrgetter("log_prob")


class _Span(NamedTuple):
    end: int
    keys: str
    match: Match  # or any other that reads the keys as loosely


class _Split:
    """One way to cut the first keys into syllables, and what the lexicon has for it."""

    def __init__(self, decoder: Decoder, parent: "_Split | None", span: _Span) -> None:
        lattice, lexicon = decoder.lattice, decoder.lexicon
        matches = lattice.alternatives(span.keys, span.match)
        self.spans: tuple[_Span, ...] = (*parent.spans, span) if parent else (span,)
        self.looseness: int = span.match.looseness | (parent.looseness if parent else 0)
        self.children: dict[_Span, _Split] = {}
        if parent:
            trails = continue_trails(lexicon, parent.trails, lattice.runs(matches))
            scores = trails.scores + lexicon.end_log_prob(trails.nodes)
            scores[~lexicon.everyday(trails.nodes)] -= _OBSCURE_COST
        else:
            trails = _first_characters(decoder, matches)
            scores = trails.scores + lattice.lone_offsets[trails.nodes]
        self.trails: Trails = best_trails(trails, -np.inf, _WIDTH)
        order = np.argsort(-scores)[: np.count_nonzero(scores > -np.inf)]
        self._nodes, self._scores = trails.nodes[order], scores[order]
        self._decoder = decoder
        self._made: list[Candidate] = []

    def candidates(self) -> Iterator[Candidate]:
        """Best first, each made when it is first asked for."""
        lexicon = self._decoder.lexicon
        for index in range(len(self._nodes)):
            if index == len(self._made):
                path = lexicon.path(self._nodes.item(index))
                text = "".join([lexicon.characters[reading] for reading in path])
                syllables, ends = (tuple(map(lexicon.syllable_of, path)), tuple([span.end for span in self.spans]))
                corrected = bool(self.looseness & Looseness.RESPELT)
                self._made.append(Candidate(text, self._scores.item(index), syllables, ends, corrected))
            if not (self.looseness & Looseness.GUESSED and lexicon.is_crude(self._made[index].text)):
                yield self._made[index]


def _first_characters(decoder: Decoder, matches: list[Match]) -> Trails:
    lattice = decoder.lattice
    groups = [lattice.options(match) for match in matches]
    readings = np.concatenate(groups)
    costs = np.array([match.cost for match in matches], np.float32).repeat([len(group) for group in groups])
    scores = decoder.tree.root.log_probs[lattice.tokens[readings]] + lattice.hopes[readings] - costs
    return Trails(readings, scores, readings)


class Openings:
    """Keeps its work from key to key, since the first keys seldom change."""

    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._first: dict[_Span, _Split] = {}
        self._reach = 0  # the last answer depended on this many keys, and on no later one
        self._basis: object = None
        self._answer: Iterator[Candidate] = iter(())

    def candidates(self, guide: Hypothesis | None) -> Iterator[Candidate]:
        """Likely words, longest first; every character; the unlikely words. A text may come twice.

        The keys are read loosely only where the `guide` sentence reads them so.
        """
        keys, guided = self._decoder.keys, self._guided_spans(guide)
        taught = [end for end in sorted({len(keys), *guided} - {0}) if self._decoder.columns[end].taught]

        def basis() -> object:
            return (keys[: self._reach], taught, [span for start, span in guided.items() if start < self._reach])

        if len(keys) < self._reach or basis() != self._basis:
            by_end: dict[int, list[_Split]] = {end: [] for end in taught}
            for split in self._splits(None, 0, guided):
                by_end.setdefault(split.spans[-1].end, []).append(split)
            self._reach = max(by_end, default=0) + LONGEST_CODE + 1
            self._basis, self._answer = basis(), _in_order(self._decoder, by_end, guided)
        self._answer, copy = tee(self._answer)
        return copy

    def _guided_spans(self, guide: Hypothesis | None) -> dict[int, _Span]:
        keys, start = self._decoder.keys, 0
        spans: dict[int, _Span] = {}
        for step in guide.path() if guide else ():
            if step.match.looseness == Looseness.LATIN or len(spans) == _GUIDED_SYLLABLES:
                break
            start = past_apostrophes(keys, start)
            piece = keys[start : step.end]
            # One match stands for all its alternatives, so that their split is made once.
            match = self._decoder.lattice.alternatives(piece, step.match)[0]
            spans[start] = _Span(past_apostrophes(keys, step.end), piece, match)
            start = step.end
        return spans

    def _splits(self, parent: _Split | None, start: int, guided: dict[int, _Span]) -> Iterator[_Split]:
        keys, codes = self._decoder.keys, self._decoder.lattice.spelling.codes
        spans = {guided[start]} if start in guided else set()
        for stop in range(start + 1, min(start + LONGEST_CODE, len(keys)) + 1):
            if keys[start:stop] in codes:
                end = past_apostrophes(keys, stop)
                # A cut is no use if what follows it cannot be read: xia|n.
                following = (keys[end : end + length] for length in range(1, LONGEST_CODE + 1))
                if end == len(keys) or end in guided or not codes.keys().isdisjoint(following):
                    spans.add(_Span(end, keys[start:stop], codes[keys[start:stop]]))
        known = parent.children if parent else self._first
        for span in sorted(spans):
            split = known.get(span) or known.setdefault(span, _Split(self._decoder, parent, span))
            yield split
            if len(split.trails.nodes):
                yield from self._splits(split, span.end, guided)


def _in_order(decoder: Decoder, by_end: dict[int, list[_Split]], guided: dict[int, _Span]) -> Iterator[Candidate]:
    ends = sorted(by_end, reverse=True)
    with_characters = [end for end in ends if any(len(split.spans) == 1 for split in by_end[end])]
    # After a syllable that is all of the keys, the guide's first one is what the typist most likely means.
    with_characters.sort(key=lambda end: end != len(decoder.keys) and (0 not in guided or end != guided[0].end))
    sooner: list[Iterator[Candidate]] = []
    later: list[Iterator[Candidate]] = []
    for end in (end for end in ends if end not in with_characters):
        words, column = _merged(decoder, by_end[end], end), decoder.columns[end]
        guessed = any(split.looseness & Looseness.GUESSED for split in by_end[end])
        if guided and end != len(decoder.keys) and end not in guided and not column.taught:
            (later if guessed else sooner).append(words)  # they cut a syllable of the guide in two
            continue
        best = max((h.score for h in column.hypotheses[:1] + column.unfinished[:1]), default=-_OBSCURE_COST)
        for word in islice(words, _GUESSED_WORDS if guessed else None):
            if word.log_prob < best - decoder.tuning.word_margin:
                words = chain([word], words)
                break
            yield word
        (later if guessed or end < len(decoder.keys) else sooner).append(words)
    characters = chain.from_iterable(_merged(decoder, by_end[end], end) for end in with_characters)
    yield from chain(islice(characters, _FIRST_CHARACTERS), *sooner, characters, *later)


def _merged(decoder: Decoder, splits: list[_Split], end: int) -> Iterator[Candidate]:
    taught = [replace(word, ends=(*word.ends[:-1], end)) for word in decoder.columns[end].taught]
    return merge(taught, *(split.candidates() for split in splits), key=_by_score, reverse=True)
