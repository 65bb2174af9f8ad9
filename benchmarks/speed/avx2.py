"""The key benchmark as on most laptops: on this processor, with AVX-512 and VNNI hidden from both engines."""

import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

from benchmarks.speed import keys
from benchmarks.speed.table import Inputs, Line

_SHARE = 0.35  # of the keys that the full benchmark types


def avx2_alone(inputs: Inputs) -> Iterator[Line]:
    library = inputs.scratch / "avx2_only.so"
    hidden = {"LD_PRELOAD": str(library), "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX512VL"}
    try:
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("avx2_only.c")], check=True)
        subprocess.run(["true"], env=os.environ | hidden, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"no rows for AVX2 alone: {error}", file=sys.stderr)
        return
    with patch.dict(os.environ, hidden), ProcessPoolExecutor(1, get_context("spawn")) as process:
        lines = process.submit(_measure, inputs._replace(scale=inputs.scale * _SHARE)).result()
    for line in lines:
        yield line._replace(what=f"With AVX2 alone: {line.what[0].lower()}{line.what[1:]}", goal="")


def _measure(inputs: Inputs) -> list[Line]:
    return [*islice(keys.paced(inputs), 3), *keys.back_to_back(inputs), *keys.fresh_context(inputs)]
