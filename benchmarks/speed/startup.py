"""Start-up time and peak memory, in new processes."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from benchmarks.speed.table import CHECKOUT, Inputs, Line, milliseconds, run_python

_CONVERT = "import imelm; imelm.convert('xianzaiquna'); print(flush=True)"
_IMPORT = "import numpy, onnxruntime; print(flush=True)"
# Each prints a line when its window is first painted, which is when it starts to take keys.
_ON_PAINT = """
import os
from PySide6.QtWidgets import QApplication, QWidget
def painted(*_): print(flush=True); os._exit(0)
"""
_EMPTY_WINDOW = (
    _ON_PAINT + "a = QApplication([]); w = type('W', (QWidget,), {'paintEvent': painted})(); w.show(); a.exec()"
)
_WINDOW = _ON_PAINT + "from gui.window.editor import Editor; Editor.paintEvent = painted; import gui.__main__"
_TYPE = """
import sys, imelm
composer = imelm.Composer()
for key in sys.stdin.read():
    composer.press(key)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def _until_first_line(program: str, checkout: Path = CHECKOUT) -> float:
    start = perf_counter()
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, cwd=checkout) as process:
        if not process.stdout or not process.stdout.readline():
            raise RuntimeError(f"this program failed: {program}")
        return perf_counter() - start


def start_up(inputs: Inputs) -> Iterator[Line]:
    first_result = "New process to first `convert`"
    rows = [
        (first_result, _CONVERT, "importing numpy and onnxruntime", _IMPORT, CHECKOUT, "≤ 2"),
        *([(first_result, _CONVERT, "baseline", _CONVERT, inputs.baseline, "≤ 1.1")] if inputs.baseline else []),
        ("Launch to a window that takes keys", _WINDOW, "an empty PySide6 window", _EMPTY_WINDOW, CHECKOUT, ""),
    ]
    for what, ours, rival, theirs, checkout, goal in rows:
        runs = [(_until_first_line(ours), _until_first_line(theirs, checkout)) for _ in range(1 + inputs.count(9))]
        mine, other = map(milliseconds, zip(*runs[1:], strict=True))  # the first run compiles the modules
        yield Line(what, mine, "ms", rival, other, goal)

    def peak(checkout: Path | None) -> float:
        sentences = [row.keys for row in inputs.holding(1500, inputs.sentences)]
        keys = " ".join([*sentences, "".join(sentences[:8])])
        return int(run_python("-c", _TYPE, checkout=checkout, lines=[keys])) / 1000 if checkout else 0

    yield Line("Peak memory of the engine, typing", peak(CHECKOUT), "MB", "baseline", peak(inputs.baseline), "≤ 1.1")
