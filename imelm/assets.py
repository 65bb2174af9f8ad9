"""Where the shipped files are: inside the package in an installation, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "assets"
SHIPPED_MODEL = ASSETS / "chinese.onnx"
SHIPPED_LEXICON = ASSETS / "lexicon.safetensors"
SHIPPED_TABLES = ASSETS / "tables.marisa"
