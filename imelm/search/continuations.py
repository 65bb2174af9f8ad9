"""Scores for candidates that a known text follows, as when one word of a sentence is mended."""

from collections.abc import Sequence

from imelm.candidate import Candidate
from imelm.lm.state_cache import PrefixTree
from imelm.pinyin.spelling import Looseness, Match
from imelm.search.hypothesis import Column, Step, WordHypothesis, pieces_of
from imelm.search.lattice import NO_READING, SEPARATOR, Lattice
from imelm.search.scoring import Scorer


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
    words = [WordHypothesis(columns[0].hypotheses[0], c.text, _steps(c, columns[-1].keys, lattice)) for c in candidates]
    tree.step([scorer.last_prefix(word) for word in words])
    scores, prefixes = [], []
    for word in words:
        hypothesis, column = scorer.extend_by_word(word), columns[word.steps[-1].end]
        # The search may know better: a word source may have lifted the text.
        known = [h.score for h in column.all if h.text == word.text]
        known += [listed.log_prob for listed in column.whole_words if listed.text == word.text]
        scores.append(max([*known, hypothesis.score if hypothesis else -float("inf")]))
        prefixes.append(hypothesis.prefix if hypothesis else tree.root)
    encode = tree.model.vocabulary.encode
    sequences = [encode(text, after=prefix.token) for text, prefix in zip(followers, prefixes, strict=True)]
    return list((tree.continuation_log_probs(prefixes, sequences).sum(axis=1) + scores).tolist())


def _steps(candidate: Candidate, keys: str, lattice: Lattice) -> list[Step]:
    steps, start = [], 0
    for piece, syllable, end in zip(pieces_of(candidate), candidate.syllables, candidate.ends, strict=True):
        arc = lattice.arc_for(keys[start:end].strip(SEPARATOR))
        matches = (match for match in (arc.matches if arc else ()) if match.syllable == syllable)
        match = next(matches, Match(syllable, 0, Looseness.EXACT))
        reading = lattice.lexicon.reading(piece, syllable) if len(piece) == 1 else None
        steps.append(Step(match, NO_READING, end, piece) if reading is None else Step(match, reading, end))
        start = end
    return steps
