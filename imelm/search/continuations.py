"""Scores for candidates that a known text follows, as when one word of a sentence is mended."""

import math
from collections.abc import Iterator, Sequence

from imelm.candidate import Candidate
from imelm.lm.state_cache import PrefixTree
from imelm.pinyin.spelling import Looseness, Match
from imelm.search.hypothesis import Column, pieces_of
from imelm.search.lattice import SEPARATOR, Lattice
from imelm.search.scoring import Scorer
from imelm.search.words.source import WordQuery


def continuation_scores(
    candidates: Sequence[Candidate],
    followers: Sequence[str],
    columns: Sequence[Column],
    tree: PrefixTree,
    lattice: Lattice,
    scorer: Scorer,
) -> list[float]:
    if not candidates:
        return []
    query, root = WordQuery(columns[-1].keys, columns, [], lattice), columns[0].hypotheses[0]
    words = [query.write(root, pieces_of(c), list(_matches(c, query.keys, lattice)), c.ends) for c in candidates]
    hypotheses = scorer.extend_by_words([word for word in words if word])  # all are, as the matches suit the pieces
    scores = []
    for candidate, hypothesis in zip(candidates, hypotheses, strict=True):
        # The search may know better: a word source may have lifted the text.
        column = columns[candidate.ends[-1]]
        known = [h.score for h in column.all if h.text == candidate.text]
        known += [own.log_prob for own in column.whole_words if own.text == candidate.text]
        scores.append(max([*known, hypothesis.score if hypothesis else -math.inf]))
    prefixes = [(hypothesis or root).prefix for hypothesis in hypotheses]
    encode = tree.model.vocabulary.encode
    sequences = [encode(text, after=prefix.token) for text, prefix in zip(followers, prefixes, strict=True)]
    return list((tree.continuation_log_probs(prefixes, sequences).sum(axis=1) + scores).tolist())


def _matches(candidate: Candidate, keys: str, lattice: Lattice) -> Iterator[Match]:
    """How the keys spell each of its syllables."""
    start = 0
    for piece, syllable, end in zip(pieces_of(candidate), candidate.syllables, candidate.ends, strict=True):
        arc = lattice.arc_for(keys[start:end].strip(SEPARATOR))
        suitable = (
            match for match in (arc.matches if arc else ()) if match.syllable == syllable and match.only in piece
        )
        yield next(suitable, Match(syllable, 0, Looseness.EXACT))
        start = end
