"""Where the shipped files are: beside the package, in a checkout and in an installation alike."""

from pathlib import Path

_FOLDER = Path(__file__).resolve().parent.parent / "assets"
SHIPPED_MODEL = _FOLDER / "chinese.onnx"
SHIPPED_LEXICON = _FOLDER / "lexicon.safetensors"
