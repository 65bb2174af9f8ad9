"""Training, export and the lexicon build. Needs the `train` extra."""

from importlib.util import find_spec

_EXTRA = ("torch", "jieba", "matplotlib", "onnx", "pooch", "pypinyin", "rjieba")

if _missing := [name for name in _EXTRA if find_spec(name) is None]:
    raise SystemExit(f"Training needs the `train` extra ({_missing[0]} is missing); in a clone: pip install '.[train]'")
