"""Print the speed table. It runs on Linux, needs the `train` extra, and wants an idle machine."""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import bulk, keys, startup, window
from benchmarks.speed.table import HEADER, Inputs
from benchmarks.typing_sets import read_set
from imelm.errors import ImelmError

_PARTS = {
    "keys": keys.beside_a_peer,
    "awkward": keys.awkward_keys,
    "ibus": keys.through_ibus,
    "startup": startup.start_up,
    "window": window.in_the_window,
    "dictionary": bulk.big_dictionary,
    "ranking": bulk.ranking,
    "building": bulk.building,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("sentences", type=Path, help="a typing set in full pinyin")
    parser.add_argument("initials", type=Path, help="a typing set of initials")
    parser.add_argument("--driver", type=Path, help="an engine to time beside imelm")
    parser.add_argument("--corpus", type=Path, help="a folder of text, to time the builds on")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=list(_PARTS))
    options = parser.parse_args()
    try:
        # Every fourth row, from the half that the costs were not tuned on.
        sentences, initials = (read_set(path)[1::4] for path in (options.sentences, options.initials))
        with TemporaryDirectory() as scratch:
            os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = scratch
            inputs = Inputs(sentences, initials, options.driver, options.corpus, Path(scratch))
            print(HEADER)
            for part in options.only:
                for line in _PARTS[part](inputs):
                    print(line, flush=True)
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
