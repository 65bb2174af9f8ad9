"""The large, unchanging parts, loaded once and shared by every caller and thread."""

import os
from functools import lru_cache
from pathlib import Path
from threading import RLock

from imelm.assets import SHIPPED_MODEL
from imelm.lattice import Lattice
from imelm.lexicon import Lexicon
from imelm.model import Model
from imelm.spelling import Spelling
from imelm.tuning import Tuning

ModelPath = str | os.PathLike[str] | None

_loading = RLock()  # so that threads which start together load one copy


def load_model(path: ModelPath = None) -> Model:
    file = Path(SHIPPED_MODEL if path is None else path).absolute()
    with _loading:
        return _model(file, file.stat().st_mtime_ns if file.is_file() else 0)


def load_lexicon() -> Lexicon:
    with _loading:
        return _lexicon()


def load_lattice(model: Model, scheme: str, fuzzy: frozenset[str], tuning: Tuning) -> Lattice:
    with _loading:
        return _lattice(model, scheme, fuzzy, tuning)


@lru_cache(2)
def _model(path: Path, modified: int) -> Model:
    """`modified` is part of the key, so that a model which was trained again is loaded again."""
    return Model(path)


_lexicon = lru_cache(1)(Lexicon)


@lru_cache(2)
def _lattice(model: Model, scheme: str, fuzzy: frozenset[str], tuning: Tuning) -> Lattice:
    lexicon = load_lexicon()
    return Lattice(lexicon, model.vocabulary, Spelling(lexicon.syllables, scheme, fuzzy, tuning), tuning)
