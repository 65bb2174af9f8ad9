"""Draw the README's chart from the JSON that `benchmarks.accuracy` writes."""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure

_SETS = ("clauses", "phrases", "initials", "mixed", "typos")
_COLOURS = ("#2160d6", "#8b93a1", "#cdd2da", "#e8c27a")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy_chart", description=__doc__)
    parser.add_argument("results", nargs="+", type=Path)
    parser.add_argument("picture", type=Path)
    options = parser.parse_args()
    rows = [row for path in options.results for row in json.loads(path.read_bytes()) if row["part"] == "all"]
    engines: dict[str, dict[int, float]] = {}
    for row in rows:
        if row["set"] in _SETS:
            engines.setdefault(row["engine"], {})[_SETS.index(row["set"])] = row["first"]
    figure = Figure((7, 2.4), layout="constrained")
    axes, width = figure.subplots(), 0.8 / len(engines)
    for index, (engine, scores) in enumerate(engines.items()):
        places = [place + (index + 0.5) * width - 0.4 for place in scores]
        bars = axes.bar(places, list(scores.values()), width, label=engine, color=_COLOURS[index % len(_COLOURS)])
        axes.bar_label(bars, fmt="%.0f", fontsize=9)
    axes.set(xticks=range(len(_SETS)), xticklabels=_SETS, yticks=[], ylim=(0, 105))
    axes.set_title("First candidate right (%)", loc="left", fontsize=11)
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.legend(ncols=len(engines), frameon=False, loc="upper right")
    figure.savefig(options.picture, dpi=130)


if __name__ == "__main__":
    main()
