"""One conversion, as `convert`, `convert_many` and the command all ask for it."""

from dataclasses import dataclass
from typing import NamedTuple

from imelm.api.checks import MAX_KEYS, check_limit, check_string
from imelm.candidate import Candidate
from imelm.candidates.converter import Converter
from imelm.errors import InputError
from imelm.lm.model import ModelPath
from imelm.pinyin.keys import keys_with_capitals
from imelm.pinyin.scripts import to_simplified
from imelm.search.words.user_lexicon import UserLexicon
from imelm.tuning import Tuning
from imelm.user.settings import Settings


class Request(NamedTuple):
    """What to convert, as the caller wrote it."""

    keys: str
    context: str
    after: str

    @classmethod
    def checked(cls, keys: str, context: str, after: str) -> "Request":
        """Cut to the text that is read, since a caller may pass a whole document."""
        for name, value in zip(cls._fields, (keys, context, after), strict=True):
            check_string(value, name)
        return cls(keys, context[-Tuning.cache_length :], after[: Tuning.cache_length])


@dataclass(frozen=True)
class Options:
    limit: int
    model: ModelPath
    settings: Settings

    def __post_init__(self) -> None:
        check_limit(self.limit)


class RequestConverter:
    """Answers one request after another, in one thread. A run of requests with one context reads it once."""

    def __init__(self, options: Options, user_lexicon: UserLexicon | None = None, tuning: Tuning = Tuning()) -> None:
        self._options, self._user_lexicon, self._tuning = options, user_lexicon, tuning.for_n_best(options.limit)
        self._last: tuple[Request, Converter] | None = None

    def __call__(self, request: Request) -> list[Candidate]:
        if len(request.keys) > MAX_KEYS:
            raise InputError(f"{len(request.keys):,} keys are too many; the limit is {MAX_KEYS:,}")
        converter = self._converter_for(request)
        if not (keys := keys_with_capitals(request.keys, converter.lattice.spelling)):
            raise InputError("there are no keys to convert")
        converter.set_final_keys(keys)
        return converter.sentences()[: self._options.limit]

    def _converter_for(self, request: Request) -> Converter:
        """A new one for a new context: an old one would remember more than the request says."""
        if self._last is None or self._last[0][1:] != request[1:]:
            options, settings = self._options, self._options.settings
            converter = Converter(
                options.model,
                scheme=settings.spelling,
                fuzzy=settings.fuzzy,
                user_lexicon=self._user_lexicon,
                tuning=self._tuning,
            )
            converter.set_context(to_simplified(request.context), to_simplified(request.after))
            self._last = request, converter
        return self._last[1]
