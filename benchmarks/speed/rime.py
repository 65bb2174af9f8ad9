"""What the Rime schema, its pipes and the server add to a key, in real librime and at a typist's pace."""

from collections.abc import Iterator
from time import sleep

from benchmarks.librime import RimeSession, deployed
from benchmarks.private_desktop import wait_for
from benchmarks.speed.table import Inputs, Line, milliseconds, timed
from benchmarks.speed.typist import GAP
from gui.rime import pipes, watchdog
from gui.rime.client import greet
from gui.rime.folders import has_lua_plugin
from gui.rime.install import install
from imelm.composer.session import Field, Session

_ESCAPE = 0xFF1B


def through_rime(inputs: Inputs) -> Iterator[Line]:
    if not has_lua_plugin():
        return
    (folder := inputs.scratch / "rime").mkdir()
    (folder / "default.custom.yaml").write_text("patch:\n  schema_list: []\n")
    install(folder, None, timeout=60)
    try:
        with deployed(folder), Session(in_other_applications=True) as session:
            rime = RimeSession()
            wait_for(lambda: greet(pipes.default_folder()))
            rows = inputs.holding(50, inputs.sentences)
            added = [each for row in rows for each in _added(row.keys, rime, Field(session))]
    finally:
        watchdog.stop(pipes.default_folder())
    yield Line("Added by the round trip through Rime: median", milliseconds(added), "ms")


def _added(keys: str, rime: RimeSession, direct: Field) -> Iterator[float]:
    """Each key also goes straight to a Field, which has worked ahead and then paused as the server has."""

    def through_the_bridge(key: str) -> None:
        rime.press(ord(key))
        rime.shown()

    for key in keys:
        while direct.idle():
            pass
        sleep(GAP)
        alone = timed(direct.press, key)
        sleep(GAP)
        yield timed(through_the_bridge, key) - alone
    rime.press(_ESCAPE)
