"""The model-written names of radicals, symbols and emoji, and the groups of symbols."""

import tomllib
from importlib.resources import files

NAMES: dict[str, dict[str, str]] = tomllib.loads((files(__package__) / "names.toml").read_text("utf-8"))
