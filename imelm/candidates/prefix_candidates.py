"""Words and characters for the first keys, in the order in which a typist looks for them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import merge
from itertools import chain, count, islice, tee
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from imelm.candidate import Candidate
from imelm.lm.model import Floats
from imelm.lm.state_cache import Prefix
from imelm.pinyin.spelling import LONGEST_CODE, Looseness, Match
from imelm.search.hypothesis import Column, Hypothesis, past_apostrophes
from imelm.search.lattice import Lattice
from imelm.search.lookahead import LookAheadTokens
from imelm.search.words.mixing import OBSCURE_COST
from imelm.tuning import Tuning

_GUIDED_SYLLABLES = 10  # no listed word is longer
_by_score = attrgetter("log_prob")


class _Span(NamedTuple):
    end: int
    keys: str
    match: Match  # or any other that reads the keys as loosely


class _Split:
    """One way to cut the first keys into syllables, and what the lexicon has for it."""

    def __init__(self, parent: "_Split | None", span: _Span, lattice: Lattice, log_probs: Floats, width: int) -> None:
        self._lexicon = lexicon = lattice.lexicon
        matches = lattice.alternatives(span.keys, span.match)
        self.spans: tuple[_Span, ...] = (*parent.spans, span) if parent else (span,)
        self.looseness: int = span.match.looseness | (parent.looseness if parent else 0)
        self.children: dict[_Span, _Split] = {}
        if parent:
            tokens = parent.tokens.advanced(lexicon, lattice.runs(matches))
            scores = tokens.scores + lexicon.end_log_prob(tokens.nodes)
            scores[~lexicon.everyday(tokens.nodes)] -= OBSCURE_COST
        else:
            tokens = _first_characters(matches, lattice, log_probs)
            scores = tokens.scores + lattice.lone_offsets[tokens.nodes]
            scores[~lexicon.standard[tokens.nodes]] -= OBSCURE_COST
        self.tokens: LookAheadTokens = tokens.pruned(-np.inf, width)
        order = np.argsort(-scores)[: np.count_nonzero(scores > -np.inf)]
        self._nodes, self._scores = tokens.nodes[order], scores[order]
        self._made: list[Candidate] = []

    def candidates(self) -> Iterator[Candidate]:
        """Best first, each made when it is first asked for."""
        lexicon = self._lexicon
        for index in range(len(self._nodes)):
            if index == len(self._made):
                path = lexicon.path(self._nodes.item(index))
                text = "".join([lexicon.characters[reading] for reading in path])
                syllables, ends = (tuple(map(lexicon.syllable_of, path)), tuple([span.end for span in self.spans]))
                corrected = bool(self.looseness & Looseness.RESPELT)
                self._made.append(Candidate(text, self._scores.item(index), syllables, ends, corrected))
            if not (self.looseness & Looseness.GUESSED and lexicon.is_crude(self._made[index].text)):
                yield self._made[index]


def _first_characters(matches: list[Match], lattice: Lattice, log_probs: Floats) -> LookAheadTokens:
    groups = [lattice.options(match) for match in matches]
    readings = np.concatenate(groups)
    costs = np.array([match.cost for match in matches], np.float32).repeat([len(group) for group in groups])
    scores = log_probs[lattice.tokens[readings]] + lattice.upper_bounds[readings] - costs
    return LookAheadTokens(readings, scores, readings)


class PrefixCandidates:
    """Keeps its work from key to key, since the first keys seldom change."""

    def __init__(self, lattice: Lattice, context: Prefix, tuning: Tuning) -> None:
        self._lattice, self._context, self._tuning = lattice, context, tuning
        self._first: dict[_Span, _Split] = {}
        self._reach = 0  # the last answer depended on this many keys, and on no later one
        self._basis: object = None
        self._answer: Iterator[Candidate] = iter(())

    def candidates(self, columns: Sequence[Column], guide: Hypothesis | None) -> Iterator[Candidate]:
        """Likely words, longest first; every character; the unlikely words. A text may come twice.

        The keys are read loosely only where the `guide` sentence reads them so.
        """
        keys = columns[-1].keys
        guided = self._guided_spans(keys, guide)
        proposed = [end for end in sorted({len(keys), *guided} - {0}) if _proposed(columns, end)]

        def basis() -> object:
            return (keys[: self._reach], proposed, [span for start, span in guided.items() if start < self._reach])

        if len(keys) < self._reach or basis() != self._basis:
            by_end: dict[int, list[_Split]] = {end: [] for end in proposed}
            for split in self._splits(keys, None, 0, guided):
                by_end.setdefault(split.spans[-1].end, []).append(split)
            self._reach = max(by_end, default=0) + LONGEST_CODE + 1
            self._basis, self._answer = basis(), _in_order(list(columns), by_end, guided, self._tuning)
        self._answer, copy = tee(self._answer)
        return copy

    def _guided_spans(self, keys: str, guide: Hypothesis | None) -> dict[int, _Span]:
        start = 0
        spans: dict[int, _Span] = {}
        for step in guide.path() if guide else ():
            if step.match.looseness == Looseness.LATIN or len(spans) == _GUIDED_SYLLABLES:
                break
            start = past_apostrophes(keys, start)
            piece = keys[start : step.end]
            # One match stands for all its alternatives, so that their split is made once.
            match = self._lattice.alternatives(piece, step.match)[0]
            spans[start] = _Span(past_apostrophes(keys, step.end), piece, match)
            start = step.end
        return spans

    def _splits(self, keys: str, parent: _Split | None, start: int, guided: dict[int, _Span]) -> Iterator[_Split]:
        codes = self._lattice.spelling.codes
        spans = {guided[start]} if start in guided else set()
        for stop in range(start + 1, min(start + LONGEST_CODE, len(keys)) + 1):
            if keys[start:stop] in codes:
                end = past_apostrophes(keys, stop)
                # A cut is no use if what follows it cannot be read: xia|n.
                following = (keys[end : end + length] for length in range(1, LONGEST_CODE + 1))
                if end == len(keys) or end in guided or not codes.keys().isdisjoint(following):
                    spans.add(_Span(end, keys[start:stop], codes[keys[start:stop]]))
        if short := self._lattice.spelling.short_forms.get(keys[start:]):
            spans.add(_Span(len(keys), keys[start:], short))
        known = parent.children if parent else self._first
        for span in sorted(spans):
            if span not in known:
                known[span] = _Split(parent, span, self._lattice, self._context.log_probs, self._tuning.prefix_width)
            split = known[span]
            yield split
            if len(split.tokens.nodes):
                yield from self._splits(keys, split, span.end, guided)


def _in_order(
    columns: Sequence[Column], by_end: dict[int, list[_Split]], guided: dict[int, _Span], tuning: Tuning
) -> Iterator[Candidate]:
    key_count = len(columns[-1].keys)
    ends = sorted(by_end, reverse=True)
    with_characters = [end for end in ends if any(len(split.spans) == 1 for split in by_end[end])]
    # After a syllable that is all of the keys, the guide's first one is what the typist most likely means.
    with_characters.sort(key=lambda end: end != key_count and (0 not in guided or end != guided[0].end))
    sooner: list[Iterator[Candidate]] = []
    later: list[Iterator[Candidate]] = []
    for end in (end for end in ends if end not in with_characters):
        words, column = _merged(columns, end, by_end[end]), columns[end]
        guessed = any(split.looseness & Looseness.GUESSED for split in by_end[end])
        if guided and end != key_count and end not in guided and not column.whole_words:
            (later if guessed else sooner).append(words)  # they cut a syllable of the guide in two
            continue
        best = max((h.score for h in column.hypotheses[:1] + column.unfinished[:1]), default=-OBSCURE_COST)
        for word in islice(words, tuning.guessed_words if guessed else None):
            if word.log_prob < best - tuning.word_margin:
                words = chain([word], words)
                break
            yield word
        (later if guessed or end < key_count else sooner).append(words)
    alone = with_characters[:1] == [key_count]
    stride = tuning.rival_character_stride_alone if alone else tuning.rival_character_stride
    groups = [_merged(columns, end, by_end[end]) for end in with_characters]
    characters = _interleaved(groups, stride, tuning.rival_character_delay)
    yield from chain(islice(characters, tuning.first_characters), *sooner, characters, *later)


def _interleaved(groups: list[Iterator[Candidate]], stride: int, delay: int) -> Iterator[Candidate]:
    """The first group, with one of each other group at every `stride`, so that a wrong split buries nothing.

    Characters outside the standard list come after all the others.
    """
    places = chain([count()], (count(stride * delay, stride) for _ in groups))
    placed = map(zip, places, groups)
    return (candidate for _, candidate in merge(*placed, key=lambda item: (item[1].log_prob < -OBSCURE_COST, item[0])))


def _proposed(columns: Sequence[Column], end: int) -> list[Candidate]:
    """Most syllables spell some entry, so one is offered for just the first keys only if it is the best for them."""
    column, listed = columns[end], columns[end].listed_words
    if end < len(columns) - 1:
        listed = [word for word in listed[:1] if all(word.log_prob >= h.score for h in column.hypotheses[:1])]
    return sorted([*column.whole_words, *listed], key=_by_score, reverse=True)


def _merged(columns: Sequence[Column], end: int, splits: list[_Split]) -> Iterator[Candidate]:
    proposed = [replace(word, ends=(*word.ends[:-1], end)) for word in _proposed(columns, end)]
    return merge(proposed, *(split.candidates() for split in splits), key=_by_score, reverse=True)
