"""Pinyin to Chinese, and the words that may come next.

The search is imported at the first call, while another thread loads the model.
"""

from collections.abc import Collection

from imelm.api.checks import check_limit, check_string
from imelm.candidate import Candidate, Prediction
from imelm.lm.model import ModelPath, preload_model
from imelm.loading import loading


def convert(
    keys: str,
    context: str = "",
    limit: int = 10,
    *,
    after: str = "",
    model: ModelPath = None,
    scheme: str = "pinyin",
    fuzzy: Collection[str] = (),
) -> list[Candidate]:
    """At most `limit` texts for all of the keys, best first; fewer when the rest are far behind.

    `context` is the text before the cursor, and `after` the text after it.
    """
    preload_model(model)
    with loading():
        from imelm.api.requests import Options, Request, RequestConverter
        from imelm.user.settings import Settings

    options = Options(limit, model, Settings(scheme=scheme, fuzzy=fuzzy))
    return RequestConverter(options)(Request.checked(keys, context, after))


def predict(context: str, limit: int = 5, *, model: ModelPath = None) -> list[Prediction]:
    """The words likeliest to come next, best first."""
    check_string(context, "context")
    check_limit(limit)
    preload_model(model)
    with loading():
        from imelm.candidates.converter import Converter
        from imelm.pinyin.scripts import to_simplified

    converter = Converter(model)
    converter.set_context(to_simplified(context[-converter.tuning.cache_length :]))
    return converter.predict(limit)
