"""IBus's objects as they travel over D-Bus."""

from collections.abc import Iterable, Sequence

from dbus_fast import Variant

_UNDERLINE, _SINGLE = 1, 1  # a kind of attribute, and its value
_ORIENTATIONS = {"horizontal": 0, "vertical": 1}


def _object(name: str, signature: str, *fields: object) -> Variant:
    return Variant(f"(sa{{sv}}{signature})", [name, {}, *fields])


def text(content: str, underlined: Iterable[tuple[int, int]] = ()) -> Variant:
    attributes = [_object("IBusAttribute", "uuuu", _UNDERLINE, _SINGLE, *span) for span in underlined]
    return _object("IBusText", "sv", content, _object("IBusAttrList", "av", attributes))


def content_of(text: Variant) -> str:
    return str(text.value[2])


_BLANK = text("")


def lookup_table(
    page: Sequence[Variant], labels: Sequence[str], highlight: int, layout: str, *, earlier: bool, later: bool
) -> Variant:
    """A page has as many places as labels. Only this one is computed; blanks make the panel offer its arrows."""
    before = [_BLANK] * len(labels) * earlier
    candidates = [*before, *page, *[_BLANK] * later]
    fields = len(labels), len(before) + highlight, True, False, _ORIENTATIONS[layout], candidates, [*map(text, labels)]
    return _object("IBusLookupTable", "uubbiavav", *fields)


def panel_property(key: str, label: str, symbol: str = "", checked: bool | None = None) -> Variant:
    """A button, or a toggle if it has a `checked` state."""
    kind, state = int(checked is not None), int(bool(checked))
    fields = key, kind, text(label), "", text(label), True, True, state, property_list([]), text(symbol)
    return _object("IBusProperty", "suvsvbbuvv", *fields)


def property_list(properties: list[Variant]) -> Variant:
    return _object("IBusPropList", "av", properties)


def extension_event(name: str, *, enabled: bool) -> Variant:
    version, from_extension, parameters = 1, False, ""
    return _object("IBusExtensionEvent", "usbbs", version, name, enabled, from_extension, parameters)


def is_extension_enabled(event: Variant) -> bool:
    return bool(event.value[4])
