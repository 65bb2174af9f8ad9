"""Emoji for Chinese words, from the keywords of the Unicode CLDR."""

from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from emoji import EMOJI_DATA

from imelm.errors import InputError
from training.lexicon.dictionaries import HAN_WORD

_PER_WORD = 2
_NEWEST = 12  # the version of Unicode Emoji that fonts can be trusted to have
_CATEGORY = 8  # a keyword that more emoji share (脸, 动物) names a category, not a thing


def emoji_by_word(annotations: Path) -> dict[str, list[str]]:
    """An emoji's own name always brings it up; a keyword does if it is a word of its own."""
    try:
        entries = ElementTree.parse(annotations).iter("annotation")
    except ElementTree.ParseError as error:
        raise InputError(f"{annotations} is not XML: {error}") from error
    named: dict[str, list[str]] = defaultdict(list)
    keyed: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        # CLDR leaves out the selector that asks for colour.
        symbol = next((s for s in (entry.attrib["cp"] + "\ufe0f", entry.attrib["cp"]) if s in EMOJI_DATA), None)
        if symbol is None or EMOJI_DATA[symbol]["E"] > _NEWEST:
            continue
        for word in (entry.text or "").split(" | "):
            if entry.get("type") == "tts":
                named[word].append(symbol)
            elif HAN_WORD.fullmatch(word):
                keyed[word].append(symbol)
    specific = {word: symbols for word, symbols in keyed.items() if len(symbols) <= _CATEGORY}
    return {
        word: list(dict.fromkeys(named[word] + specific.get(word, [])))[:_PER_WORD]
        for word in sorted({*named, *specific})
    }
