"""Which of several texts is the likeliest, and how natural one is."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from imelm.api.checks import MAX_TEXT, check_string, check_text, checked_candidates
from imelm.lm.model import ModelPath, load_model
from imelm.lm.ranking import read_context, score_texts
from imelm.pinyin.lexicon import load_lexicon
from imelm.pinyin.scripts import to_simplified
from imelm.tuning import Ranking


@dataclass(frozen=True, slots=True)
class Ranked:
    text: str
    log_prob: float  # nats
    score: float  # what the order goes by; unlike `log_prob`, it does not favour the shorter text
    surprises: Sequence[float] = field(repr=False, compare=False)  # each character's share of minus `log_prob`

    @property
    def perplexity(self) -> float:
        """Per character."""
        return math.exp(-self.log_prob / len(self.text))


def rank(
    candidates: Iterable[str],
    context: str = "",
    *,
    complete: bool = True,
    model: ModelPath = None,
    progress: Callable[[int], object] = lambda done: None,
) -> list[Ranked]:
    """The candidates as what follows the context, best first; ties keep their order.

    With `complete=False` they are openings that may go on, and the score is the log-probability alone.
    `progress` is called with the number of candidates finished since its last call.
    """
    scored = _scored(checked_candidates(candidates), context, model, complete, progress)
    return sorted(scored, key=lambda ranked: -ranked.score)


def perplexity(text: str, context: str = "", *, model: ModelPath = None) -> float:
    """Per character: lower is more natural."""
    check_text(text, "the text")
    return rank([text], context, model=model)[0].perplexity


def surprises(texts: Iterable[str], context: str = "", *, model: ModelPath = None) -> list[list[float]]:
    """For each text in turn, minus the log-probability of each character. They sum to minus its `log_prob`."""
    return [list(each.surprises) for each in _scored(checked_candidates(texts), context, model)]


def _scored(
    texts: list[str],
    context: str,
    model: ModelPath,
    complete: bool = False,
    progress: Callable[[int], object] = lambda done: None,
) -> list[Ranked]:
    """In the order given."""
    check_string(context, "context")
    network, tuning, scored = load_model(model), Ranking(), {}
    start = read_context(network, to_simplified(context[-MAX_TEXT:]), tuning.context_tokens)
    with closing(score_texts(network, load_lexicon(), list(map(to_simplified, texts)), start)) as batches:
        for batch in batches:
            for index, terms in batch:
                log_prob = math.fsum(terms.characters.tolist())
                score = log_prob + terms.stop + tuning.length_bonus * terms.length if complete else log_prob
                scored[index] = Ranked(texts[index], log_prob, score, array("d", (-terms.characters).tobytes()))
            progress(len(batch))
    return [scored[index] for index in range(len(texts))]
