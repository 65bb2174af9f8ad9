"""Finds the rival splits for the "why" panel, with a search of its own that lives on a background thread."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from imelm.candidate import Candidate
from imelm.candidates.converter import Converter
from imelm.composer.sentence import keys_of, syllables_of, text_of, words_of
from imelm.composer.view import SearchInput
from imelm.pinyin.scripts import to_simplified
from imelm.user.learner import Learner
from imelm.user.settings import Settings
from imelm.user.store import UserStore

_MOST_KEYS = 24  # about what the panel has room for


class Split(NamedTuple):
    pieces: tuple[str, ...]  # the keys
    texts: list[str]  # for each piece, in the best sentence that splits them so
    behind: float  # nats, from the best of all


class Explanation(NamedTuple):
    splits: list[Split]
    habit: str | None


class Explainer:
    def __init__(self, model: Path | None, store_path: Path) -> None:
        self._model = model
        self._learner = Learner(UserStore(store_path))  # its own connection, so that no key waits for it
        self._converters: dict[object, Converter] = {}  # only the latest

    def explain(self, search: SearchInput, leader: Candidate | None, settings: Settings) -> Explanation:
        learner = self._learner
        learner.scheme, learner.script = settings.scheme, settings.script
        learner.refresh()
        scheme, fuzzy, script = options = settings.spelling, settings.fuzzy, settings.script
        if options not in self._converters:
            self._converters = {
                options: Converter(self._model, scheme=scheme, fuzzy=fuzzy, script=script, user_lexicon=learner)
            }
        converter = self._converters[options]
        tail = _last_words(search, leader, script) if leader else search
        converter.set_context(tail.context, tail.after)
        converter.set_keys(tail.keys)
        found, habit = converter.segmentations(), learner.habit(search.keys)
        splits = [
            Split(
                each.pieces,
                [syllable.text for syllable in syllables_of(each.best, tail.keys)],
                found[0].best.log_prob - each.best.log_prob,
            )
            for each in found
        ]
        return Explanation(splits, habit and habit.text)


def _last_words(search: SearchInput, leader: Candidate, script: str) -> SearchInput:
    """The start of a long composition becomes context, as the leader reads it; so the cost has a bound."""
    syllables, start = syllables_of(leader, search.keys), 0
    for word in words_of(syllables):
        if len(keys_of(syllables[(start := word.start) :])) <= _MOST_KEYS:
            break
    head = syllables[:start]
    context = search.context + to_simplified(text_of(head), script)
    return replace(search, context=context, keys=search.keys[len(keys_of(head)) :])
