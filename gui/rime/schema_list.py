"""Adds imelm to the list in `default.custom.yaml`, and takes it out again. No other byte of the file changes."""

import re

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from imelm.errors import ImelmError

FILE_NAME = "default.custom.yaml"
NEW_FILE = "# Your changes to Rime's default.yaml. `imelm rime install` made this file.\n"

# Rime applies these after any `schema_list` of the user's. The first puts imelm at the head of the list.
_KEYS = ("schema_list/@before 0", "schema_list/@next", "schema_list/@after last")
_ENTRY = "{schema: imelm}"
_NEW_PATCH = "patch: # added by `imelm rime install`"


def with_imelm(text: str) -> str:
    if _is_listed(text):
        return text
    heading, patch = _patch(text)
    taken = [key.value for key, _ in _items(patch)]
    entry = f'"{next((key for key in _KEYS if key not in taken), _KEYS[0])}": {_ENTRY}'
    newline = "\r\n" if "\r\n" in text else "\n"
    if not heading or not patch:
        others = _items(_document(text))
        at, indent = (others[0][0].start_mark.index, others[0][0].start_mark.column) if others else (len(text), 0)
        at = text.rfind("\n", 0, at) + 1
        added = f"{' ' * indent}{_NEW_PATCH}{newline}{' ' * indent}  {entry}{newline}"
    elif isinstance(patch, MappingNode) and patch.flow_style:
        at, added = text.index("{", patch.start_mark.index) + 1, f"{entry}, "
    else:
        indent = patch.value[0][0].start_mark.column if taken else heading.start_mark.column + 2
        at, added = _line_end(text, heading.end_mark.index), f"{newline}{' ' * indent}{entry}"
    changed = text[:at] + added + text[at:]
    if not _is_listed(changed) or without_imelm(changed) != text:
        raise ImelmError("its `patch:` is not laid out as usual")
    return changed


def without_imelm(text: str) -> str:
    """The entry is found by its meaning, since Weasel's settings dialog rewrites the file."""
    _, patch = _patch(text)
    for key, value in _items(patch):
        if key.value in _KEYS and _names_imelm(value):
            start, end = key.start_mark.index, _items(value)[-1][1].end_mark.index
            if isinstance(patch, MappingNode) and patch.flow_style:
                return text[:start] + re.sub(r"^\s*\},? ?", "", text[end:])
            text = re.sub(r"\r?\n *\Z", "", text[:start]) + text[_line_end(text, end) :]
            if len(_items(patch)) == 1:
                text = re.sub(rf" *{re.escape(_NEW_PATCH)}\r?\n", "", text)
            break
    return text


def _is_listed(text: str) -> bool:
    _, patch = _patch(text)
    return any(key.value.startswith("schema_list") and _names_imelm(value) for key, value in _items(patch))


def _document(text: str) -> Node | None:
    try:
        document: Node | None = yaml.compose(text.replace("\t", " "))  # Rime allows a tab after a value
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ImelmError(f"line {mark.line + 1} is not valid YAML" if mark else "it is not valid YAML") from error
    return document


def _patch(text: str) -> tuple[Node | None, Node | None]:
    """The key and its value. Of several, Rime keeps the last."""
    patches = [item for item in _items(_document(text)) if item[0].value == "patch"]
    return patches[-1] if patches else (None, None)


def _items(node: Node | None) -> list[tuple[Node, Node]]:
    return [item for item in node.value if isinstance(item[0], ScalarNode)] if isinstance(node, MappingNode) else []


def _names_imelm(node: Node) -> bool:
    entries = node.value if isinstance(node, SequenceNode) else [node]
    return any((key.value, value.value) == ("schema", "imelm") for entry in entries for key, value in _items(entry))


def _line_end(text: str, index: int) -> int:
    return index + len(re.split("[\r\n]", text[index:], maxsplit=1)[0])
