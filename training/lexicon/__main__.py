"""Build the lexicon from published dictionaries and word lists, weighed by a corpus. See docs/lexicon.md."""

import argparse
from pathlib import Path

from imelm.assets import SHIPPED_TABLES
from imelm.errors import ImelmError, InputError
from imelm.files import write_atomically
from training.lexicon.build import Sources, build_lexicon, survey_corpus
from training.lexicon.dictionaries import jieba_counts, listed_readings
from training.lexicon.lists import list_weights
from training.lexicon.tables import build_tables


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.lexicon", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of .txt or .txt.xz files in UTF-8, one a source")
    parser.add_argument("words", type=Path, help="the folder of word lists")
    parser.add_argument("target", type=Path, help="the folder to write to, such as assets")
    options = parser.parse_args()
    try:
        paths = sorted([*options.corpus.glob("*.txt"), *options.corpus.glob("*.txt.xz")])
        if not paths:
            raise InputError(f"{options.corpus} holds no .txt or .txt.xz file")
        options.target.mkdir(parents=True, exist_ok=True)
        files = {SHIPPED_TABLES.name: build_tables(options.words)}  # first, since it is quick
        sources = Sources(options.words, list_weights(options.words), listed_readings(), jieba_counts())
        files.update(build_lexicon(sources, survey_corpus(paths, sources)))
        for name, content in files.items():
            write_atomically(options.target / name, content)
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
