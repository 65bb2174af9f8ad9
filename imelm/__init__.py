"""A pinyin input method that ranks sentences with an LSTM language model."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from imelm.loading import loading

__version__ = "0.2.0"

# ONNX Runtime reads this as it loads, so it is set before any module here can import it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from imelm.api.bulk import convert_many
    from imelm.api.conversion import convert, predict
    from imelm.api.ranking import Ranked, perplexity, rank, surprises
    from imelm.candidate import Candidate, Prediction
    from imelm.composer.composer import Composer
    from imelm.composer.view import View
    from imelm.errors import ImelmError
    from imelm.user.settings import Settings
    from imelm.user.store import UserStore

__all__ = [
    "Candidate",
    "Composer",
    "ImelmError",
    "Prediction",
    "Ranked",
    "Settings",
    "UserStore",
    "View",
    "convert",
    "convert_many",
    "perplexity",
    "predict",
    "rank",
    "surprises",
]
_HOMES = {
    "Candidate": "candidate",
    "Composer": "composer.composer",
    "ImelmError": "errors",
    "Prediction": "candidate",
    "Settings": "user.settings",
    "UserStore": "user.store",
    "View": "composer.view",
    "convert": "api.conversion",
    "convert_many": "api.bulk",
    "predict": "api.conversion",
}


def __getattr__(name: str) -> Any:
    """Names load on first use, so that the window can appear before numpy and ONNX Runtime do."""
    if name not in __all__:
        raise AttributeError(f"module 'imelm' has no attribute {name!r}")
    with loading():
        value = globals()[name] = getattr(import_module(f"imelm.{_HOMES.get(name, 'api.ranking')}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
