"""Learning curves. `python -m training.curve RESULT.json... --out PICTURE` draws several runs together."""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, ScalarFormatter


def draw_curves(results: Sequence[Mapping[str, Any]], path: Path) -> None:
    """One panel for each corpus, since perplexities on different text do not compare."""
    corpora = list(dict.fromkeys(result["corpus"] for result in results))
    figure = Figure(figsize=(6 * len(corpora), 4.2), layout="constrained")
    for corpus, axes in zip(corpora, figure.subplots(1, len(corpora), squeeze=False)[0], strict=True):
        for result in (result for result in results if result["corpus"] == corpus):
            tokens, valid, train = (
                [point[key] for point in result["curve"]] for key in ("tokens", "valid_perplexity", "train_perplexity")
            )
            millions = [count / 1e6 for count in tokens]
            (line,) = axes.plot(millions, valid, marker="o", markersize=3, label=result["name"])
            axes.plot(millions, train, linestyle=":", linewidth=1, color=line.get_color())
        axes.set(title=corpus, xlabel="Tokens trained on (millions)", yscale="log")
        axes.set_ylabel("Perplexity (solid: valid, dotted: train)")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 4, 6, 8)))
        axes.yaxis.set_major_formatter(ScalarFormatter())
        axes.yaxis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.curve", description="Draw runs in one picture.")
    parser.add_argument("results", nargs="+", type=Path, metavar="RESULT.json")
    parser.add_argument("--out", type=Path, required=True, metavar="PICTURE")
    arguments = parser.parse_args()
    try:
        draw_curves([json.loads(path.read_bytes()) for path in arguments.results], arguments.out)
    except KeyError as error:
        parser.error(f"a file has no {error}, so it is not the result of a training run")
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
