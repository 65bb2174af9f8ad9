"""Joins the converter, the user's words and script, and the other sources of candidates into one menu."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from imelm.candidate import Candidate
from imelm.candidates.converter import Converter
from imelm.candidates.sources import clock, emoji, shortcuts
from imelm.candidates.sources.source import LEADERS, Kind, Offer, Query, Source
from imelm.composer.menu import Entry, Menu
from imelm.lm.model import ModelPath
from imelm.pinyin.scripts import forms, to_simplified
from imelm.user.learner import Learner
from imelm.user.settings import Settings


class Conversion:
    def __init__(self, model: ModelPath, learner: Learner, settings: Settings) -> None:
        self._model, self._learner = model, learner
        self._searched_with: object = None
        self.context = ""  # as the model reads it
        self.apply(settings)

    def apply(self, settings: Settings) -> None:
        self._settings = settings
        if self._searched_with != (spelling := (settings.scheme, settings.fuzzy)):
            self._searched_with = spelling
            self.converter = Converter(
                self._model, scheme=settings.scheme, fuzzy=settings.fuzzy, user_lexicon=self._learner
            )
        self._sources: list[Source] = [shortcuts.Shortcuts(settings.shortcut_texts), clock.offers]
        self._sources += [emoji.offers] * settings.emoji

    def set_input(self, before: str, keys: str = "") -> None:
        self.context = to_simplified(before, self._settings.script)
        self.converter.set_context(self.context)
        self.converter.set_keys(keys)

    def menu(self, before: str, keys: str) -> Menu:
        self.set_input(before, keys)
        candidates = self._learner.arrange(keys, self.converter.page())
        query = Query(keys, list(islice(candidates, LEADERS)))
        offers = self._offers(query)
        entries = self._entries(chain(query.leaders, candidates), offers, keys)
        return Menu(entries, self._settings.page_size)

    def prediction(self, before: str) -> str:
        self.set_input(before)
        words = self.converter.predict(1, self.converter.tuning.prediction_threshold)
        if not words or self._learner.hides(words[0].text):
            return ""
        return forms(words[0].text, self._settings.script, self.context)[0]

    def _offers(self, query: Query) -> list[Offer]:
        offers = [offer for source in self._sources for offer in source(query) if not self._learner.hides(offer.text)]
        useful = any(offer.kind is Kind.CLOCK for offer in offers)  # then an emoji would only crowd the page
        return [offer for offer in offers if not (useful and offer.kind is Kind.EMOJI)]

    def _entries(self, candidates: Iterable[Candidate], offers: list[Offer], keys: str) -> Iterator[Entry]:
        script, before, score = self._settings.script, self.context, 0.0
        for place, candidate in enumerate(chain(candidates, [None])):
            for offer in (offer for offer in offers if offer.place == place):
                text = offer.text if offer.kind is Kind.SHORTCUT else forms(offer.text, script)[0]
                offered = Candidate(text, score, (keys,), (len(keys),))
                yield Entry(offered, offered, offer.kind)
            if candidate:
                score = candidate.log_prob
                for text in forms(candidate.text, script, before):
                    yield Entry(candidate if text == candidate.text else replace(candidate, text=text), candidate)
