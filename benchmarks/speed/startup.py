"""Start-up time and peak memory, in new processes."""

import os
import subprocess
import sys
from collections.abc import Iterator
from time import perf_counter

from benchmarks.speed.table import Inputs, Line, milliseconds

_RUNS = 11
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


def _until_first_line(program: str, environment: dict[str, str]) -> float:
    start = perf_counter()
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, env=environment) as process:
        if not process.stdout or not process.stdout.readline():
            raise RuntimeError(f"this program failed: {program}")
        return perf_counter() - start


def start_up(inputs: Inputs) -> Iterator[Line]:
    environment = dict(os.environ) if os.environ.get("DISPLAY") else os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    for what, ours, rival, theirs in (
        ("New process to first `convert`", _CONVERT, "importing numpy and onnxruntime", _IMPORT),
        ("Launch to a window that takes keys", _WINDOW, "an empty PySide6 window", _EMPTY_WINDOW),
    ):
        runs = [[_until_first_line(program, environment) for program in (ours, theirs)] for _ in range(_RUNS)]
        mine, other = zip(*runs, strict=True)
        yield Line(what, milliseconds(mine), "ms", rival, milliseconds(other))
    keys = " ".join(row.keys for row in inputs.sentences[:100]) + " " + "".join(r.keys for r in inputs.sentences[:8])
    peak = subprocess.run([sys.executable, "-c", _TYPE], input=keys, capture_output=True, text=True, check=True)
    yield Line("Peak memory of the engine, typing", int(peak.stdout) / 1000, "MB")
