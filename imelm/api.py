"""The functions that programs call. Each may be called from several threads at once."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import chain

from imelm.candidate import Candidate, Prediction
from imelm.candidates.converter import Converter
from imelm.errors import InputError
from imelm.lm.model import ModelPath, load_model
from imelm.lm.ranking import character_log_probs
from imelm.lm.state_cache import Prefix, PrefixTree
from imelm.pinyin.keys import normalise_keys
from imelm.pinyin.lexicon import load_lexicon
from imelm.search.words.user_lexicon import UserLexicon
from imelm.tuning import Tuning
from imelm.user.settings import Settings

MAX_TEXT = 10_000  # characters in one candidate
MAX_CANDIDATES = 1_000_000
MAX_TOTAL = 20_000_000  # characters in one call
MAX_KEYS = 1_000
MAX_LIMIT = 200
RANK_CONTEXT = 512  # tokens; the model was trained on 96 at a time


@dataclass(frozen=True, slots=True)
class Ranked:
    text: str
    log_prob: float  # nats

    @property
    def perplexity(self) -> float:
        """Per character."""
        return math.exp(-self.log_prob / len(self.text))


def rank(
    candidates: Iterable[str],
    context: str = "",
    *,
    model: ModelPath = None,
    progress: Callable[[int], object] = lambda done: None,
) -> list[Ranked]:
    """The candidates by their probability after the context, best first; ties keep their order.

    `progress` is called with the number of candidates finished since its last call.
    """
    texts = checked_candidates(candidates)
    scores = [0.0] * len(texts)
    for batch in character_log_probs(load_model(model), load_lexicon(), texts, _after(context, model)):
        for index, terms in batch:
            scores[index] = math.fsum(terms.tolist())
        progress(len(batch))
    return sorted(map(Ranked, texts, scores), key=lambda ranked: -ranked.log_prob)


def perplexity(text: str, context: str = "", *, model: ModelPath = None) -> float:
    """Per character: lower is more natural."""
    _check_text(text, "the text")
    return rank([text], context, model=model)[0].perplexity


def surprises(texts: Iterable[str], context: str = "", *, model: ModelPath = None) -> list[list[float]]:
    """For each text in turn, minus the log-probability of each character. They sum to minus its `log_prob`."""
    batches = character_log_probs(load_model(model), load_lexicon(), checked_candidates(texts), _after(context, model))
    return [(-terms).tolist() for _, terms in sorted(dict(chain.from_iterable(batches)).items())]


def convert(
    keys: str,
    context: str = "",
    limit: int = 10,
    *,
    model: ModelPath = None,
    scheme: str = "pinyin",
    fuzzy: Collection[str] = (),
) -> list[Candidate]:
    """At most `limit` texts for all of the keys, best first; fewer when the rest are far behind."""
    return converting(context, limit, model=model, settings=Settings(scheme=scheme, fuzzy=fuzzy))(keys)


def converting(
    context: str, limit: int, *, model: ModelPath, settings: Settings | None = None, taught: UserLexicon | None = None
) -> Callable[[str], list[Candidate]]:
    """`convert` for many inputs in one thread, with the context fed once."""
    _check_string(context, "context")
    _check_limit(limit)
    settings, tuning = settings or Settings(), Tuning().for_n_best(limit)
    converter = Converter(model, scheme=settings.scheme, fuzzy=settings.fuzzy, user_lexicon=taught, tuning=tuning)
    converter.set_context(context)

    def convert_one(keys: str) -> list[Candidate]:
        _check_string(keys, "keys")
        if len(keys) > MAX_KEYS:
            raise InputError(f"{len(keys):,} keys are too many; the limit is {MAX_KEYS:,}")
        if not (keys := normalise_keys(keys, converter.lattice.spelling.scheme.letters)):
            raise InputError("there are no keys to convert")
        converter.set_keys(keys)
        return converter.sentences()[:limit]

    return convert_one


def predict(context: str, limit: int = 5, *, model: ModelPath = None) -> list[Prediction]:
    """The words likeliest to come next, best first."""
    _check_string(context, "context")
    _check_limit(limit)
    converter = Converter(model)
    converter.set_context(context)
    return converter.predict(limit)


def _after(context: str, model: ModelPath) -> Prefix:
    _check_string(context, "context")
    tree = PrefixTree(load_model(model), RANK_CONTEXT)
    tree.set_context(context[-MAX_TEXT:])
    return tree.root


def checked_candidates(candidates: Iterable[str]) -> list[str]:
    if isinstance(candidates, str | bytes):
        raise TypeError("candidates must be a list of strings, not one string; write rank([text])")
    if not isinstance(candidates, Iterable):
        raise TypeError(f"candidates must be an iterable of strings, not {type(candidates).__name__}")
    texts, total = [], 0
    for index, text in enumerate(candidates):
        _check_text(text, f"candidate {index}")
        texts.append(text)
        total += len(text)
        if index == MAX_CANDIDATES or total > MAX_TOTAL:
            raise InputError(f"too much to rank; the limit is {MAX_CANDIDATES:,} texts and {MAX_TOTAL:,} characters")
    return texts


def _check_text(text: str, name: str) -> None:
    _check_string(text, name)
    if not text:
        raise InputError(f"{name} is empty, and empty text has no perplexity")
    if len(text) > MAX_TEXT:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {MAX_TEXT:,}")


def _check_string(value: object, name: str) -> None:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")


def _check_limit(limit: object) -> None:
    if not isinstance(limit, int) or not 1 <= limit <= MAX_LIMIT:
        raise InputError(f"limit must be a whole number from 1 to {MAX_LIMIT}, not {limit!r}")
