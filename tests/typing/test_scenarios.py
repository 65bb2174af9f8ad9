"""Runs the files in scenarios/. Each paragraph is a title, then steps: keys to type and what to expect."""

import re
import tomllib
from pathlib import Path

import pytest

import imelm

FILES = sorted(Path(__file__).with_name("scenarios").glob("*.txt"))
SCENARIOS = [block.splitlines() for path in FILES for block in path.read_text("utf-8").strip().split("\n\n")]


@pytest.mark.parametrize("lines", SCENARIOS, ids=lambda lines: lines[0].strip("# "))
def test_scenario(typist, small_model, lines):
    user = typist()
    for line in lines[1:]:
        step, _, value = line.partition(" ")
        value, view = value.strip().replace("␣", " ").replace("↵", "\n"), user.view
        match step:
            case "settings":
                user.composer.settings = imelm.Settings(**tomllib.loads(f"all = {{{value}}}")["all"])
            case "context":
                user.composer.set_context(value)
            case "after":
                user.composer.set_context("", value)
            case "switch":
                setattr(user.composer, value, not getattr(user.composer, value))
            case "focused":
                assert view.sentence[slice(*view.focus)] == value
            case "note":
                assert view.candidates[0].note == value
            case "type":
                user.type(value)
            case "pick":
                user.pick(*value.split())
            case "caret":
                assert f"{view.preedit[: view.caret]}|{view.preedit[view.caret :]}" == value
            case "first":
                assert user.page[:1] == value.split()
            case "offers":
                assert any(re.fullmatch(value, text) for text in user.page), user.page
            case "text":
                assert user.text == value
            case _:
                assert str(getattr(view, step)) == value, line
