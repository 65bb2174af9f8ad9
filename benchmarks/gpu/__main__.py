"""Check training on a GPU, then measure it. Each part writes PART.json, and none needs a network."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.gpu.check import check
from benchmarks.training_speed import plain_step, tokens_per_second, warm_up
from imelm.errors import ImelmError
from training import chinese, ptb
from training.command import positive
from training.data.corpus import load_corpus
from training.trainer.hardware import Hardware, open_hardware
from training.trainer.loop import train
from training.trainer.recipe import Budget
from training.trainer.run import RunRequest, write_json

_CHINESE_MINUTES = 2.0  # for each of the two loops


def _check(arguments: argparse.Namespace, hardware: Hardware, result: Path) -> None:
    comparisons = check(arguments.ptb, arguments.corpus, hardware)
    write_json(result, {"hardware": hardware.describe(), "comparisons": [each._asdict() for each in comparisons]})
    for each in comparisons:
        print(f"{each.name}: {each.found:.2f}, against {each.expected:.2f}")
    if failed := [each.name for each in comparisons if not each.agrees]:
        raise ImelmError(f"these do not agree: {'; '.join(failed)}")


def _best(arguments: argparse.Namespace, hardware: Hardware, result: Path, *options: str) -> None:
    command = ["--recipe=best", f"--data={arguments.ptb}", f"--out={arguments.out / 'best'}", f"--json={result}"]
    command += [f"--minutes={arguments.minutes}"] * bool(arguments.minutes) + ["--cpu"] * arguments.cpu
    if status := ptb.main([*command, *options]):
        sys.exit(status)  # it has said why


def _dynamic(arguments: argparse.Namespace, hardware: Hardware, result: Path) -> None:
    _best(arguments, hardware, result, "--dynamic")  # finds that run finished, and only scores it


def _chinese(arguments: argparse.Namespace, hardware: Hardware, result: Path) -> None:
    """The trainer as the command runs it, with its batches and its saves, and then the plain loop."""
    minutes = arguments.minutes or _CHINESE_MINUTES
    recipe = replace(chinese.FROM_SCRATCH, budget=Budget(minutes, "minutes"), validations=1)
    task = chinese.build_task(recipe, None, load_corpus([arguments.corpus]), 1, hardware)
    with TemporaryDirectory() as folder, RunRequest("chinese", task.recipe, {}, Path(folder)).open(hardware) as run:
        trained = train(task, run, hardware)
    assert trained
    summary, step = trained[1], plain_step(task.recipe, hardware.device)
    warm_up(step, task.batches)
    plain = tokens_per_second(step, task.batches, 60 * minutes, hardware)
    write_json(result, {"plain_tokens_per_second": plain} | summary)
    print(f"tokens a second: {summary['tokens_per_second']:,.0f}, and {plain:,.0f} in the plain loop")


PARTS = {"check": _check, "best": _best, "dynamic": _dynamic, "chinese": _chinese}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("--ptb", type=Path, required=True, metavar="DIR", help="Penn Treebank's three files")
    parser.add_argument("--corpus", type=Path, required=True, metavar="DIR", help="Chinese text")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS), help="default: all, in this order")
    parser.add_argument("--out", type=Path, default=Path("runs/gpu"), metavar="DIR", help="default: %(default)s")
    parser.add_argument("--minutes", type=positive(float), help="shorten each timed run to this")
    parser.add_argument("--cpu", action="store_true", help="rehearse without a GPU")
    arguments = parser.parse_args(argv)
    try:
        with open_hardware(force_cpu=arguments.cpu) as hardware:
            if not (hardware.on_gpu or arguments.cpu):
                raise ImelmError("torch finds no CUDA GPU; --cpu rehearses without one")
            arguments.out.mkdir(parents=True, exist_ok=True)
            for name in arguments.parts:
                print(f"== {name}", flush=True)
                PARTS[name](arguments, hardware, arguments.out / f"{name}.json")
    except (ImelmError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
