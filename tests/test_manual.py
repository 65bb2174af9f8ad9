"""The manual against the code."""

import re
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest

import imelm
from imelm.user.commands import CHOOSE_BY_NUMBER, COMMANDS

ROOT = Path(__file__).parent.parent
GUIDE = (ROOT / "docs" / "guide.md").read_text("utf-8")
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_the_guide_lists_every_command_with_its_keys():
    listed = {}
    for row in GUIDE.split("## ")[1].splitlines():
        if row.startswith("| `"):
            keys, _, commands = (re.findall("`(.+?)`", cell) for cell in row.split(" | "))
            assert keys == [key for command in commands for key in COMMANDS[command].keys]
            listed |= dict.fromkeys(commands)
    assert listed.keys() | CHOOSE_BY_NUMBER.keys() == COMMANDS.keys()


def test_the_guide_lists_every_setting_and_its_examples_are_valid():
    assert [setting.name for setting in fields(imelm.Settings) if f"`{setting.name}`" not in GUIDE] == []
    for example in re.findall("```toml(.*?)```", GUIDE, re.DOTALL):
        assert imelm.Settings(**tomllib.loads(example)) != imelm.Settings()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
