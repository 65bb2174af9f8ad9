"""Build the lexicon from pypinyin's and jieba's dictionaries, weighed by a corpus."""

import argparse
from pathlib import Path

from imelm.errors import ImelmError, InputError
from imelm.files import write_atomically
from training.lexicon.build import build_lexicon
from training.lexicon.counts import count_corpus
from training.lexicon.dictionaries import jieba_counts, listed_readings
from training.lexicon.emoji import emoji_by_word
from training.lexicon.new_words import new_words


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.lexicon", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of .txt or .txt.xz files in UTF-8, one a source")
    parser.add_argument("target", type=Path, help="the file to write")
    parser.add_argument(
        "--emoji",
        type=Path,
        default="/usr/share/unicode/cldr/common/annotations/zh.xml",
        help="the CLDR's Chinese annotations (default: where Debian's unicode-cldr-core puts them)",
    )
    options = parser.parse_args()
    try:
        paths = sorted([*options.corpus.glob("*.txt"), *options.corpus.glob("*.txt.xz")])
        if not paths:
            raise InputError(f"{options.corpus} holds no .txt or .txt.xz file")
        emoji, listed, jieba = emoji_by_word(options.emoji), listed_readings(), jieba_counts()
        counts = count_corpus(paths, listed)
        new = new_words(paths, counts, {*listed, *jieba})
        write_atomically(options.target, build_lexicon(counts, listed, jieba, new, emoji))
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
