"""Large jobs: converting, ranking, and building from a corpus."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import imelm
from benchmarks.speed.table import CHECKOUT, Inputs, Line, run_python, timed
from benchmarks.typing_sets import Row
from imelm.assets import SHIPPED_MODEL
from imelm.lm.model import load_model

# Both checkouts run this. It reads `keys<TAB>context`, and prints the rows that it converted in a second.
_CONVERT = """
import sys, time, imelm
rows = [tuple(line.split("\\t")) for line in sys.stdin.buffer.read().decode().split("\\n")]
imelm.convert("a")
start = time.perf_counter()
list({})
print(len(rows) / (time.perf_counter() - start))
"""
_IN_A_LOOP, _ALL_AT_ONCE = (
    _CONVERT.format("imelm.convert(*row) for row in rows"),
    _CONVERT.format("imelm.convert_many(rows)"),
)


def converting(inputs: Inputs) -> Iterator[Line]:
    """The baseline gets the first rows only: its rate does not change with their number, and it is slow."""

    def rate(program: str, rows: list[Row], checkout: Path | None = CHECKOUT) -> float:
        lines = [f"{row.keys}\t{row.context}" for row in rows]
        return float(run_python("-c", program, checkout=checkout, lines=lines)) if checkout else 0

    def command_rate(rows: list[Row], checkout: Path | None = CHECKOUT) -> float:
        command = partial(run_python, "-m", "gui", "convert", lines=[row.keys for row in rows])
        return len(rows) / timed(partial(command, checkout=checkout)) if checkout else 0

    many, few = inputs.sentences[: inputs.count(600)], inputs.sentences[: inputs.count(100)]
    before = rate(_IN_A_LOOP, few, inputs.baseline)
    yield Line("`imelm.convert(keys, context)` in a loop", rate(_IN_A_LOOP, few), "a second", "baseline", before, "≥ 2")
    what = f"`imelm.convert_many`, {len(many):,} keys with their contexts"
    yield Line(what, rate(_ALL_AT_ONCE, many), "a second", "baseline, in a loop", before, "≥ 4")
    before = command_rate(many[: inputs.count(250)], inputs.baseline)
    yield Line(
        f"`imelm convert`, {2 * len(many):,} lines", command_rate(2 * many), "a second", "baseline", before, "≥ 4"
    )


def _sentences(inputs: Inputs, count: int) -> list[str]:
    """Distinct ones, cut from the contexts at random so that few start alike."""
    chance, text = random.Random(count), "".join(row.context + row.text for row in inputs.sentences)
    found: set[str] = set()
    while len(found) < count:
        start = chance.randrange(len(text) - 16)
        opening = chance.choice(text) + chance.choice(text)
        found.add((opening + text[start : start + chance.randint(4, 12)]).replace(" ", "，"))
    return sorted(found, key=lambda _: chance.random())


def _torch_ranker() -> Callable[[Sequence[str]], list[float]]:
    """The same weights in fp32, in batches of texts of like length, on all cores."""
    import torch

    from training.export.onnx_file import restore

    network, vocabulary = restore(SHIPPED_MODEL).network(), load_model().vocabulary

    @torch.inference_mode()
    def scores(texts: Sequence[str]) -> list[float]:
        rows = sorted((torch.tensor([0, *vocabulary.encode(text).tolist()]) for text in texts), key=len)
        totals = []
        for first in range(0, len(rows), 64):
            tokens = torch.nn.utils.rnn.pad_sequence(rows[first : first + 64])
            log_probs = network.logits(network(tokens[:-1])[0]).log_softmax(-1)
            totals += (log_probs.gather(2, tokens[1:, :, None])[..., 0] * (tokens[1:] > 0)).sum(0).tolist()
        return totals

    return scores


def ranking(inputs: Inputs) -> Iterator[Line]:
    in_torch, torch_rate = _torch_ranker(), 0.0
    for count, repeats in ((10, 15), (inputs.count(1_000), 2)):
        texts = _sentences(inputs, count)
        rate = count / min(timed(imelm.rank, texts) for _ in range(repeats))
        torch_rate = count / min(timed(in_torch, texts) for _ in range(repeats))
        yield Line(f"`imelm.rank`, {count:,} sentences", rate, "a second", "fp32 torch", torch_rate)
    texts = _sentences(inputs, inputs.count(10_000))
    rate = len(texts) / timed(partial(run_python, "-m", "gui", "rank", lines=texts))
    yield Line(f"`imelm rank`, {len(texts):,} lines", rate, "a second", "fp32 torch", torch_rate)


def tokenising(inputs: Inputs) -> Iterator[Line]:
    if inputs.corpus:
        from training.data.corpus import load_corpus

        files = sorted(inputs.corpus.glob("*.txt*"))
        yield Line("Tokenising the corpus", timed(load_corpus, files, None, lambda message: None), "s")
