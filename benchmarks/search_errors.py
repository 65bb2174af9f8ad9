"""Tells a search error, where the right text outscores the winner, from a model error."""

import math
from pathlib import Path

import numpy as np

from benchmarks.typing_sets import Row
from imelm.candidates.converter import Converter
from imelm.lm.model import load_model
from imelm.lm.tokens import code_points
from imelm.pinyin.lexicon import Indices
from imelm.pinyin.spelling import Match
from imelm.search.lattice import Lattice
from imelm.tuning import Beam, Tuning

_WIDE = Tuning().searching(Beam(24, 96, margin=25, recombination_margin=math.inf, arc_margin=25))


class _Narrowed(Lattice):
    """Offers only the characters of one text, so that a wide search for it is cheap."""

    text = ""

    def options(self, match: Match) -> Indices:
        readings = super().options(match)
        return readings[np.isin(self.lexicon.reading_points[readings], code_points(self.text))]


class Judge:
    def __init__(self, model: Path | None) -> None:
        self._free, self._forced = Converter(model), Converter(model, tuning=_WIDE)
        usual = self._free.lattice
        self._lattice = _Narrowed(usual.lexicon, load_model(model).vocabulary, usual.spelling, _WIDE)
        self._forced.lattice = self._lattice

    def is_search_error(self, row: Row, winner: str) -> bool:
        self._lattice.text = row.text
        self._lattice.arc.cache_clear()
        return _score(self._forced, row, row.text) > _score(self._free, row, winner) > -math.inf


def _score(converter: Converter, row: Row, text: str) -> float:
    converter.set_context(row.context, row.after)
    converter.restart()
    converter.set_keys(row.keys)
    return next((found.log_prob for found in converter.sentences() if found.text == text), -math.inf)
