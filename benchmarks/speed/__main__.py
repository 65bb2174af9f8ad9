"""Print the speed table. It runs on Linux, needs the `train` extra, and wants an idle machine."""

import argparse
import os
import random
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.table import HEADER, Inputs
from benchmarks.typing_sets import Row, read_set
from imelm.errors import ImelmError

# Each is imported when its turn comes, so that the keys are timed without Qt or torch in the process.
_PARTS = {
    "paced": "keys.paced",
    "back-to-back": "keys.back_to_back",
    "long": "keys.long_composition",
    "context": "keys.fresh_context",
    "converting": "bulk.converting",
    "startup": "startup.start_up",
    "avx2": "avx2.avx2_alone",
    "ibus": "keys.through_ibus",
    "rime": "rime.through_rime",
    "features": "features.features",
    "ranking": "bulk.ranking",
}
_SLOW_PARTS = {"hour": "keys.after_an_hour", "tokenising": "bulk.tokenising"}


def main() -> None:
    def path(name: str) -> Path:
        return Path(name).resolve()

    parts = _PARTS | _SLOW_PARTS
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("sentences", type=path, help="a typing set of clauses in full pinyin")
    parser.add_argument("initials", type=path, help="a typing set of initials")
    parser.add_argument("--driver", type=path, help="an engine to time beside imelm")
    parser.add_argument("--baseline", type=path, help="an older checkout to time beside this one")
    parser.add_argument("--corpus", type=path, help="a folder of text, for the part `tokenising`")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(_PARTS), help="default: all but the last two")
    parser.add_argument("--scale", type=float, default=1, help="of every sample's size (default: 1, six minutes)")
    options = parser.parse_args()
    try:
        sentences, initials = _held_out(options.sentences), _held_out(options.initials)
        with TemporaryDirectory() as scratch:
            _isolate(scratch)
            others = options.driver, options.baseline, options.corpus, Path(scratch), options.scale
            print(HEADER)
            for part in options.only:
                module, function = parts[part].split(".")
                measure = getattr(import_module(f"benchmarks.speed.{module}"), function)
                for line in measure(Inputs(sentences, initials, *others)):
                    print(line, flush=True)
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


def _held_out(path: Path) -> list[Row]:
    """The half that was not tuned on, shuffled so that any first few are a fair sample."""
    rows = read_set(path)[1::2]
    return random.Random(0).sample(rows, len(rows))


def _isolate(scratch: str) -> None:
    """No part sees the user's files; new processes have compiled modules, as an installation does."""
    os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = os.environ["PYTHONPYCACHEPREFIX"] = scratch
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


if __name__ == "__main__":
    main()
