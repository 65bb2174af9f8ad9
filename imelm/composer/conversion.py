"""Joins the converter, the user's words and script, and the other sources of candidates into one menu."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from imelm.candidate import Candidate
from imelm.candidates.converter import Converter
from imelm.candidates.sources import clock, english, numbers, symbols
from imelm.candidates.sources.shortcuts import Shortcuts
from imelm.candidates.sources.source import LEADERS, Kind, Offer, Query, Source
from imelm.composer.menu import Entry, Menu
from imelm.lm.model import ModelPath
from imelm.pinyin.scripts import to_simplified
from imelm.pinyin.spelling import Spelling
from imelm.tuning import Letters
from imelm.user.learner import Learner
from imelm.user.settings import Settings

Sides = tuple[str, str]  # the text before and after the keys
_IN_USERS_SCRIPT = (Kind.CLOCK, Kind.NUMBER, Kind.SYMBOL_GROUP)  # the other offers are written as they come


class Conversion:
    def __init__(self, model: ModelPath, learner: Learner, settings: Settings) -> None:
        self._model, self._learner = model, learner
        self._searched_with: object = None
        self.apply(settings)

    def apply(self, settings: Settings) -> None:
        self._settings = settings
        self._learner.scheme, self._learner.script = settings.scheme, settings.script
        if self._searched_with != (searched_with := (settings.spelling, settings.fuzzy, settings.script)):
            self._searched_with = searched_with
            self.converter = self._new_converter()
            self._for_mending: tuple[Converter, Converter] | None = None
        self._sources: list[Source] = [Shortcuts(settings.shortcut_texts), numbers.years, clock.clock]
        self._sources += english.completions, symbols.symbols, *[symbols.emoji] * settings.emoji

    def _new_converter(self) -> Converter:
        settings = self._settings
        return Converter(
            self._model,
            scheme=settings.spelling,
            fuzzy=settings.fuzzy,
            script=settings.script,
            user_lexicon=self._learner,
        )

    def mending_converters(self) -> tuple[Converter, Converter]:
        """Two more, so that mending leaves the search of the whole composition as it is."""
        self._for_mending = self._for_mending or (self._new_converter(), self._new_converter())
        return self._for_mending

    def restart(self) -> None:
        """The user's words have changed."""
        for converter in (self.converter, *(self._for_mending or ())):
            converter.restart()

    @property
    def spelling(self) -> Spelling:
        return self.converter.lattice.spelling

    def is_latin_word(self, keys: str) -> bool:
        """Whether the keys are a common Latin word."""
        found = self.converter.lattice.lexicon.latin_word(keys.lower())
        return found is not None and found[1] > Letters.known_word

    def simplified(self, sides: Sides) -> Sides:
        """As the model reads them."""
        return to_simplified(sides[0], self._settings.script), to_simplified(sides[1], self._settings.script)

    def set_input(self, sides: Sides, keys: str = "") -> str:
        """Returns the text before the keys as the model reads it."""
        before, after = self.simplified(sides)
        self.converter.set_context(before, after)
        self.converter.edit_keys(keys)
        return before

    def menu(self, sides: Sides, keys: str, offers: Sequence[Offer] = ()) -> Menu:
        before = self.set_input(sides, keys)
        candidates = self._learner.arrange(keys, self.converter.page())
        query = Query.of(keys, list(islice(candidates, LEADERS)))
        entries = self._merged(chain(query.leaders, candidates), [*offers, *self._offers(query)], keys, before)
        return Menu(entries, self._settings.page_size)

    def menu_of(self, offers: Iterable[Offer], keys: str) -> Menu:
        return Menu((self._entry(offer, keys) for offer in offers), self._settings.page_size)

    def entries(self, candidate: Candidate, before: str) -> Iterator[Entry]:
        """One for each way to write it in the user's script."""
        for text in self._learner.forms(candidate, before):
            yield Entry(candidate if text == candidate.text else replace(candidate, text=text), candidate)

    def shown(self, candidate: Candidate, before: str) -> str:
        """The likeliest of those."""
        return self._learner.forms(candidate, before)[0]

    def prediction(self, sides: Sides) -> str:
        before = self.set_input(sides)
        words = self.converter.predict(1, self.converter.tuning.prediction_threshold)
        if not words or self._learner.hides(words[0].text) or self.simplified(sides)[1].startswith(words[0].text):
            return ""
        return self.shown(Candidate(words[0].text, 0, (), ()), before)

    def _offers(self, query: Query) -> list[Offer]:
        offers = [offer for source in self._sources for offer in source(query) if not self._learner.hides(offer.text)]
        useful = any(offer.kind is Kind.CLOCK for offer in offers)  # then an emoji would only crowd the page
        return [offer for offer in offers if not (useful and offer.kind is Kind.EMOJI)]

    def _merged(self, candidates: Iterable[Candidate], offers: list[Offer], keys: str, before: str) -> Iterator[Entry]:
        waiting = sorted(offers, key=lambda offer: offer.place)
        for place, candidate in enumerate(candidates):
            while waiting and waiting[0].place <= place:
                yield self._entry(waiting.pop(0), keys)
            yield from self.entries(candidate, before)
        yield from (self._entry(offer, keys) for offer in waiting)

    def _entry(self, offer: Offer, keys: str) -> Entry:
        shown = candidate = Candidate(offer.text, 0, (keys,), (len(keys),), note=offer.note)
        if offer.kind in _IN_USERS_SCRIPT:
            text = self.shown(candidate, "")
            if offer.kind is Kind.NUMBER and self._settings.script != "simplified":  # as the banks there write 3
                text = re.sub("[叁叄參]", "參" if self._settings.script == "traditional" else "叁", text)
            shown = replace(candidate, text=text)
        return Entry(shown, candidate, offer.kind)
