"""Text for people, in their language, through gettext. The catalogues are `locale/LANGUAGE/*.po`."""

import gettext
import io
from pathlib import Path
from typing import Any, Self

_catalogue = gettext.NullTranslations()


def use_language(language: str) -> None:
    """`language` is a locale's name, such as `zh_CN.UTF-8`. One that has no catalogue gets English."""
    global _catalogue
    _catalogue = gettext.NullTranslations()
    for folder in Path(__file__).with_name("locale").iterdir():
        for source in folder.iterdir() if language.startswith(folder.name) else ():
            import polib  # compiling here takes milliseconds, and keeps generated files out of the project

            compiled = polib.pofile(source.read_text("utf-8")).to_binary()
            _catalogue.add_fallback(gettext.GNUTranslations(io.BytesIO(compiled)))


def tr(english: str) -> str:
    return _catalogue.gettext(english)


class Notice(str):
    """Something to tell the user. It is its English text, and keeps its parts so that it can be translated."""

    template: str
    values: tuple[object, ...]

    def __new__(cls, template: str = "", *values: object) -> Self:
        notice = super().__new__(cls, template.format(*values))
        notice.template, notice.values = template, values
        return notice

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.template, *self.values

    @classmethod
    def of_error(cls, error: Exception) -> "Notice":
        """An error that was raised with a notice stays translatable."""
        cause = error.args[0] if len(error.args) == 1 else None
        return cause if isinstance(cause, Notice) else cls("{}", str(error))

    def translated(self) -> str:
        values = (value.translated() if isinstance(value, Notice) else value for value in self.values)
        return tr(self.template).format(*values) if self else ""


NO_NOTICE = Notice()
