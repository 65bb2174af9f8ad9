"""Build the tables behind the candidates that the language model does not write."""

import argparse
from itertools import chain
from pathlib import Path

from marisa_trie import Trie

from imelm.errors import ImelmError
from imelm.files import write_atomically
from training.lexicon.tables import characters, english, symbols


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.lexicon.tables", description=__doc__)
    parser.add_argument("words", type=Path, help="the folder of word lists")
    parser.add_argument("target", type=Path, help="the file to write")
    options = parser.parse_args()
    try:
        entries = chain.from_iterable(part.entries(options.words) for part in (symbols, characters, english))
        write_atomically(options.target, Trie(sorted(set(entries))).tobytes())
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
