"""Makes what the engine runs: the language model and the lexicon. Needs the `train` extra.

The commands are `ptb`, `chinese`, `curve`, `export` and `lexicon`. Text becomes batches in `data`, `trainer` fits one
of the `models` to them, and `export` writes it for the engine. This package may import `imelm`, never `gui`.
"""

from importlib.util import find_spec

_EXTRA = ("torch", "jieba", "joblib", "matplotlib", "onnx", "pooch", "pypinyin", "rjieba")

if _missing := [name for name in _EXTRA if find_spec(name) is None]:
    # With this `name`, `python -m` reports the error in one line instead of a traceback.
    raise ImportError(
        f"training needs the `train` extra ({_missing[0]} is missing); in a clone: pip install '.[train]'",
        name=__name__,
    )
