"""The score of a hypothesis, in nats, one character at a time.

score = log P(text | context) + log P(syllables | text) + log P(keys | syllables) + evidence from words
"""

import math

import numpy as np

from imelm.lm.model import Floats
from imelm.lm.state_cache import Prefix, PrefixTree
from imelm.lm.tokens import FIRST_HAN, LATIN, RARE, START
from imelm.pinyin.spelling import Looseness, Match
from imelm.search.cache_model import CacheModel
from imelm.search.hypothesis import Hypothesis, Step, WordHypothesis
from imelm.search.lattice import NO_READING, Arc, Lattice
from imelm.tuning import Tuning


class Scorer:
    def __init__(self, tree: PrefixTree, lattice: Lattice, cache: CacheModel, tuning: Tuning) -> None:
        self._tree, self._lexicon, self._cache, self._tuning = tree, lattice.lexicon, cache, tuning
        # One entry at a time, a memoryview is read several times faster than an array.
        self._tokens, self._rarity = lattice.tokens.data, lattice.rarity.data
        self._reading_prior, self._frequency = (
            self._lexicon.reading_log_prob.data,
            self._lexicon.reading_frequency.data,
        )

    def abbreviation_discount(self, looseness: int) -> float:
        """Off the cost of an initial: someone who has used one is likely to use more."""
        seen = looseness & Looseness.INITIAL
        return self._tuning.first_initial_cost - self._tuning.initial_cost if seen else 0

    def spelling_cost(self, looseness: int, match: Match) -> float:
        """After a path of this looseness."""
        return (
            match.cost - self.abbreviation_discount(looseness) if match.looseness == Looseness.INITIAL else match.cost
        )

    def rough_scores(self, parents: list[Hypothesis], arc: Arc) -> Floats:
        """[parent, option]: about what `extend` would give, without the evidence from words."""
        self._tree.step([parent.prefix for parent in parents])
        scores: Floats = np.array([parent.prefix.log_probs.take(arc.tokens) for parent in parents])
        scores += arc.upper_bounds
        self._cache.raise_to_floors(scores, arc)
        before = [p.score + self.abbreviation_discount(p.looseness) if arc.abbreviates else p.score for p in parents]
        scores += np.array(before, np.float32)[:, None]
        return scores

    def extend(self, parent: Hypothesis, match: Match, reading: int, end: int) -> Hypothesis | None:
        """The parent, which has been stepped, and one more character or Latin word.

        None if that would be a guess at a crude word.
        """
        if reading == NO_READING:
            return self._extend_latin(parent, match, end)
        character, token = self._lexicon.characters[reading], self._tokens[reading]
        text, looseness = parent.text + character, parent.looseness | match.looseness
        language = parent.prefix.log_probs.item(token) + self._rarity[reading]
        score = parent.score + language + self._cache.lift(parent.text, character, language)
        score -= self.spelling_cost(parent.looseness, match)

        before = evidence = -math.inf
        if parent.reading != NO_READING:
            before, evidence = self._lexicon.pair_evidence(parent.reading, reading)
        if before > -math.inf:  # either neighbour may vouch for a reading
            score += max(before, parent.evidence) - parent.applied_reading_score
        reading_score = evidence if evidence > -math.inf else self._reading_prior[reading]

        as_words, open_words, word_length = self._words(parent, reading)
        score += reading_score + self._tuning.word_weight * (as_words - parent.as_words + self._tuning.character_bonus)
        prefix = self._tree.child(parent.prefix, token)
        child = Hypothesis(
            score,
            prefix,
            text,
            parent,
            match,
            end,
            looseness,
            reading,
            evidence,
            reading_score,
            as_words,
            open_words,
            word_length,
        )
        crude = self._lexicon.crude_ending(text) if looseness & Looseness.GUESSED else 0
        if crude and any(step.match.looseness & Looseness.GUESSED for step in child.path()[-crude:]):
            return None
        return child

    def _words(self, parent: Hypothesis, reading: int) -> tuple[float, list[tuple[int, float, int]], int]:
        """One step of a Viterbi search for the likeliest split into words."""
        opening = parent.as_words + self._frequency[reading]
        best, best_length, open_words = opening - self._tuning.lone_character_cost, 1, [(reading, opening, 1)]
        for node, log_prob, length in parent.open_words:
            if found := self._lexicon.child(node, reading):
                node, step, end = found
                open_words.append((node, log_prob + step, length + 1))
                if log_prob + step + end > best:
                    best, best_length = log_prob + step + end, length + 1
        return best, open_words, best_length

    def _extend_latin(self, parent: Hypothesis, match: Match, end: int) -> Hypothesis:
        language = parent.prefix.log_probs.item(LATIN)
        if parent.prefix.token == START:  # training windows start at Chinese words, so the model expects one
            language = max(language, self._tuning.latin_log_prob)
        score = (
            parent.score + language - match.cost + self._tuning.word_weight * (self._tuning.latin_log_prob - match.cost)
        )
        prefix, looseness = self._tree.child(parent.prefix, LATIN), parent.looseness | Looseness.LATIN
        last, text = parent.match, parent.text + match.syllable
        if last.looseness == Looseness.LATIN and parent.parent and last.verbatim + match.verbatim:
            # Parts that touch are one word, just as it was typed: getUserName.
            word = "".join([part.syllable if part.verbatim else part.syllable.lower() for part in (last, match)])
            text = parent.text.removesuffix(last.syllable) + word
            parent, match = parent.parent, Match(word, last.cost + match.cost, Looseness.LATIN, verbatim=True)
        elif last.looseness == Looseness.LATIN:
            text, score = f"{parent.text} {match.syllable}", score - self._tuning.space_cost
        return Hypothesis(score, prefix, text, parent, match, end, looseness)

    def extend_raw(self, parent: Hypothesis, key: str, end: int) -> Hypothesis:
        """A key as it is. It needs no step, and makes sure that there is always a path."""
        match, looseness = (Match(key, self._tuning.raw_cost, Looseness.LATIN), parent.looseness | Looseness.LATIN)
        prefix = self._tree.child(parent.prefix, LATIN)
        return Hypothesis(parent.score - match.cost, prefix, parent.text + key, parent, match, end, looseness)

    def last_prefix(self, word: WordHypothesis) -> Prefix:
        """Stepping this, in a batch with others, leaves `extend_by_word` no step to take."""
        prefix = word.parent.prefix
        for step in word.steps[:-1]:
            for token in self._step_tokens(step, prefix):
                prefix = self._tree.child(prefix, token)
        return prefix

    def extend_by_words(self, words: list[WordHypothesis]) -> list[Hypothesis | None]:
        """Their steps are taken together."""
        self._tree.step(map(self.last_prefix, words))
        return list(map(self.extend_by_word, words))

    def extend_by_word(self, word: WordHypothesis) -> Hypothesis | None:
        hypothesis: Hypothesis | None = word.parent
        for step in word.steps:
            if hypothesis:
                self._tree.step([hypothesis.prefix])
                match, reading, end, text = step
                hypothesis = (
                    self._extend_by_text(hypothesis, step) if text else self.extend(hypothesis, match, reading, end)
                )
        return hypothesis

    def _extend_by_text(self, parent: Hypothesis, step: Step) -> Hypothesis:
        prefix, score = parent.prefix, parent.score - self.spelling_cost(parent.looseness, step.match)
        for token in self._step_tokens(step, prefix):
            self._tree.step([prefix])
            score += prefix.log_probs.item(token)
            prefix = self._tree.child(prefix, token)
        looseness = parent.looseness | step.match.looseness
        return Hypothesis(score, prefix, parent.text + step.text, parent, step.match, step.end, looseness)

    def _step_tokens(self, step: Step, before: Prefix) -> list[int]:
        if step.text:
            return list(self._tree.model.vocabulary.encode(step.text, after=before.token).tolist())
        return [self._tokens[step.reading]]

    def endings(self, hypotheses: list[Hypothesis]) -> list[float]:
        """For each, the log-probability that the typist would stop there. The first is the likeliest."""
        tuning = self._tuning
        decay = tuning.word_end_decay ** (len(hypotheses[0].path()) - 1)
        weight = max(tuning.word_end_weight * decay, tuning.least_word_end_weight)
        self._tree.step([hypothesis.prefix for hypothesis in hypotheses])
        breaks = np.exp(np.array([hypothesis.prefix.log_probs[:FIRST_HAN] for hypothesis in hypotheses]))
        breaks[:, RARE] = breaks[:, LATIN] = 0
        word_ends = [1 if h.reading == NO_READING else h.prefix.word_end for h in hypotheses]
        return [
            math.log(stop + weight * word_end + 1e-9)
            for stop, word_end in zip(breaks.sum(axis=1).tolist(), word_ends, strict=True)
        ]
