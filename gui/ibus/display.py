"""A View as IBus's signals: the text for the application, and the candidates and menu for the panel."""

from collections.abc import Callable
from typing import Any

from dbus_fast import Variant

from gui.ibus import wire
from gui.wording import captions, tip_of
from imelm.composer.marks import doubtful_spans
from imelm.composer.session import Field
from imelm.composer.view import View
from imelm.translation import tr

Emit = Callable[[str, str, list[Any]], None]  # a signal's name, signature and arguments

# When the focus leaves, IBus itself puts the preedit into the field that had it. Text sent from here
# would come too late, and could land in the next one.
_COMMIT_ON_FOCUS_OUT = 1
_LONGEST_HEADING = 60  # characters; a panel does not wrap
_DOUBTS_NAMED = 3


class Display:
    """Sends only what has changed."""

    def __init__(self, field: Field, emit: Emit) -> None:
        self._field, self._emit = field, emit
        self.view = View()
        self._heading, self._modes_shown = wire.text(""), self._modes()

    def show(self, view: View) -> None:
        shown, self.view = self.view, view
        if view.erase:
            self._emit("DeleteSurroundingText", "iu", [-view.erase, view.erase])
        if view.commit:  # before the new preedit, since Mutter and Qt clear the preedit on a commit
            self._emit("CommitText", "v", [wire.text(view.commit)])
        if (view.typed, view.typed_caret) != (shown.typed, shown.typed_caret) or (view.commit and view.typed):
            preedit = wire.text(view.typed, [(0, len(view.typed))])
            self._emit("UpdatePreeditText", "vubu", [preedit, view.typed_caret, bool(view.typed), _COMMIT_ON_FOCUS_OUT])
        if (heading := self._heading_of(view)) != self._heading:
            self._heading = heading
            self._emit("UpdateAuxiliaryText", "vb", [heading, bool(wire.content_of(heading))])
        if view.candidates or shown.candidates:
            self._emit("UpdateLookupTable", "vb", [self._table_of(view), bool(view.candidates)])
        if (modes := self._modes()) != self._modes_shown:
            self._modes_shown = modes
            for each in self._properties():
                self._emit("UpdateProperty", "v", [each])

    def register_menu(self) -> None:
        self._emit("RegisterProperties", "v", [wire.property_list(self._properties())])

    def _heading_of(self, view: View) -> Variant:
        """The line above the candidates. The preedit is kept as typed, so its syllables show here."""
        if tip := tip_of(view, self._field.session.settings):
            return wire.text(tip)
        if view.focus:
            return _focused_sentence(view, *view.focus)
        if not view.candidates:
            return wire.text("")
        heading = view.preedit if len(view.preedit) <= _LONGEST_HEADING else "…" + view.preedit[-_LONGEST_HEADING:]
        if spans := doubtful_spans(view.confidence):  # named as well as underlined, for GNOME's panel
            heading += "    " + " ".join(f"{view.sentence[start:end]}?" for start, end in spans[:_DOUBTS_NAMED])
        return wire.text(heading)

    def _table_of(self, view: View) -> Variant:
        settings = self._field.session.settings
        page = [wire.text(f"{text}  {note}" if note else text, marks) for text, marks, note in captions(view)]
        labels = [*view.labels, *[""] * settings.page_size][: settings.page_size]
        return wire.lookup_table(
            page, labels, view.highlight, settings.candidate_layout, earlier=view.page > 0, later=view.more_pages
        )

    def _modes(self) -> tuple[object, ...]:
        field = self._field
        return field.english or field.caps_lock, field.session.private, field.session.settings

    def _properties(self) -> list[Variant]:
        field, settings = self._field, self._field.session.settings
        language = (tr("English"), "英") if field.english or field.caps_lock else (tr("Chinese"), "中")
        return [
            wire.panel_property("InputMode", *language),
            wire.panel_property("chinese_punctuation", tr("Chinese punctuation"), "。", settings.chinese_punctuation),
            wire.panel_property("full_width", tr("Full width"), "全", settings.full_width),
            wire.panel_property("traditional", tr("Traditional characters"), "繁", settings.script != "simplified"),
            wire.panel_property("private", tr("Private mode"), "隐", field.session.private),
            wire.panel_property("settings", tr("Settings"), "⚙"),
        ]


def _focused_sentence(view: View, start: int, end: int) -> Variant:
    """The focus stands in brackets, since GNOME's panel shows no attributes."""
    sentence, confidence = view.sentence, view.confidence
    bracketed = [*confidence[:start], *[1.0] * (end - start + 2), *confidence[end:]]
    return wire.text(f"{sentence[:start]}【{sentence[start:end]}】{sentence[end:]}", doubtful_spans(bracketed))
