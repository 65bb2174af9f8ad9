"""Large jobs: ranking, converting, importing a dictionary, and building from a corpus."""

import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import imelm
from benchmarks.engines import timed_press
from benchmarks.speed.table import Inputs, Line, timed
from imelm.assets import SHIPPED_MODEL
from imelm.lm.model import load_model
from imelm.pinyin.lexicon import load_lexicon

_TORCH_SAMPLE = 2_000  # its rate does not change past one batch, and 100,000 would take minutes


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


def _command(*arguments: str | Path, lines: Sequence[str] = ()) -> float:
    command = [sys.executable, "-m", *map(str, arguments)]
    return timed(
        lambda: subprocess.run(command, input="\n".join(lines).encode(), stdout=subprocess.DEVNULL, check=True)
    )


def ranking(inputs: Inputs) -> Iterator[Line]:
    in_torch, torch_rate = _torch_ranker(), 0.0
    for count, repeats in ((10, 15), (1_000, 3), (100_000, 1)):
        texts = _sentences(inputs, count)
        sample = texts[:_TORCH_SAMPLE]
        rate = count / min(timed(imelm.rank, texts) for _ in range(repeats))
        torch_rate = len(sample) / min(timed(in_torch, sample) for _ in range(repeats))
        yield Line(f"`imelm.rank`, {count:,} sentences", rate, "a second", "fp32 torch", torch_rate)
    texts = _sentences(inputs, 20_000)
    rate = len(texts) / _command("gui", "rank", lines=texts)
    yield Line("`imelm rank`, 20,000 lines", rate, "a second", "fp32 torch", torch_rate)
    keys = [row.keys for row in inputs.sentences]
    rate = len(keys) / _command("gui", "convert", lines=keys)
    yield Line(f"`imelm convert`, {len(keys):,} lines", rate, "a second", "fp32 torch, ranking only", torch_rate)


def big_dictionary(inputs: Inputs) -> Iterator[Line]:
    lexicon, chance, path = load_lexicon(), random.Random(0), inputs.scratch / "dictionary.txt"
    readings = chance.choices(range(len(lexicon.characters)), (lexicon.reading_count**0.5).tolist(), k=1_500_000)
    words = [readings[start : start + chance.randint(2, 4)] for start in range(0, len(readings) - 3, 3)]
    lines = [f"{''.join(lexicon.characters[r] for r in w)}\t{' '.join(map(lexicon.syllable_of, w))}\t5" for w in words]
    lines.append(lines[0])
    for count in (50_000, 500_000):
        os.environ["XDG_DATA_HOME"] = str(inputs.scratch / f"data{count}")
        path.write_text("\n".join(lines[:count]), "utf-8")
        yield Line(f"`imelm dict import`, {count:,} lines", _command("gui", "dict", "import", path), "s")
    with imelm.UserStore() as store:
        means = []
        for composer in (imelm.Composer(user=store), imelm.Composer()):
            keys = [key for row in inputs.sentences[:100] for key in (*row.keys, "Escape")]
            means.append(1000 * fmean([timed_press(composer, key) for key in keys]))
    yield Line("Key with those 500,000 words: mean", means[0], "ms", "no store", means[1])
    os.environ["XDG_DATA_HOME"] = str(inputs.scratch)


def building(inputs: Inputs) -> Iterator[Line]:
    if inputs.corpus:
        from training.data.corpus import load_corpus

        os.environ["XDG_CACHE_HOME"] = str(inputs.scratch)
        files = sorted(inputs.corpus.glob("*.txt*"))
        yield Line("Corpus tokenising, one core", timed(load_corpus, files, "utf-8", lambda message: None), "s")
        yield Line("Lexicon build", _command("training.lexicon", inputs.corpus, inputs.scratch / "lexicon"), "s")
