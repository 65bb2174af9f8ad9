"""Through a real ibus-daemon, on a private bus and a private display."""

import json
import os
import shutil
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

if not os.environ.get("CI") and not all(map(shutil.which, ("ibus-daemon", "dbus-daemon", "Xvfb", "xdotool"))):
    pytest.skip("needs IBus, D-Bus, Xvfb and xdotool, which `./run test` installs", allow_module_level=True)

import imelm
from benchmarks.private_desktop import wait_for
from benchmarks.private_ibus import Client, PrivateIBus
from gui.ibus import wire
from gui.key_names import RELEASE


@pytest.fixture
def home():
    with TemporaryDirectory() as folder:  # short, since a socket's path has a limit
        yield Path(folder)


@pytest.fixture
def ibus(home):
    with PrivateIBus(home) as ibus:
        yield ibus


@pytest.fixture
def client(ibus):
    with closing(Client(ibus.address)) as client:
        client.focus_new_field()
        yield client


def type_keys(client, keys):
    return [client.press(ord(key)) for key in keys]


def committed(client, field=None):
    client.press(0xFFE3)  # Ctrl does nothing, and its answer comes after every earlier signal
    return "".join(s.body[0].value[2] for s in client.signals if s.member == "CommitText" and field in (None, s.path))


def learned(home):
    with imelm.UserStore(home / ".local/share/imelm/words.sqlite") as store:
        return [record.text for record in store.records()]


def test_typing_into_another_application(ibus, client, home):
    client.call("FocusOut")
    with (home / "fields").open("wb") as output:
        ibus.start(sys.executable, str(Path(__file__).with_name("other_application.py")), stdout=output)
    window = ibus.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "other application")
    ibus.run("xdotool", "windowfocus", "--sync", window)
    wait_for(lambda: client.call_daemon("CurrentInputContext", "")[0] != client.field)

    def expect(*texts):
        wait_for(lambda: (home / "fields").read_text().splitlines()[-1:] == [json.dumps(texts)], 20)

    ibus.run("xdotool", "type", "xianzaiquna ")
    expect("现在去哪", "")
    ibus.run("xdotool", "type", "nihao")
    ibus.run("xdotool", "sleep", "1", "mousemove", "--window", window, "40", "50", "click", "1", "sleep", "1")
    ibus.run("xdotool", "type", "zaijian ")
    expect("现在去哪nihao", "再见")
    assert not any(text in (home / "log").read_text() for text in ("xian", "现在", "nihao"))


@pytest.mark.parametrize("purpose", [8, 9])
def test_a_password_or_pin_gets_its_keys_untouched(client, purpose):
    client.set_content_type(purpose, 0)
    assert not any(type_keys(client, "nihao 1,"))
    client.set_content_type(0, 0)
    assert all(type_keys(client, "nihao "))
    assert committed(client) == "你好"


def test_a_private_field_teaches_nothing(client, home):
    client.set_content_type(0, 1 << 11)
    type_keys(client, "nihao ")
    client.focus_new_field()
    type_keys(client, "zaijian ")
    assert (committed(client), learned(home)) == ("你好再见", ["再见"])


def test_private_mode_holds_in_every_field(client, home):
    client.call("PropertyActivate", "su", "private", 1)
    client.focus_new_field()
    client.call_daemon("SetGlobalEngine", "s", "imelm")
    type_keys(client, "zaijian ")
    assert (committed(client), learned(home)) == ("再见", [])


def test_context_comes_from_the_field_and_stays_there(client):
    def first_for_shizi():
        type_keys(client, "shizi")
        committed(client)
        table = [signal for signal in client.signals if signal.member == "UpdateLookupTable"][-1].body[0].value
        client.press(0xFF1B)
        return table[7][0].value[2]

    alone = first_for_shizi()
    client.call("SetSurroundingText", "vuu", wire.text("秋天树上挂满了红红的，非洲"), 10, 10)
    assert first_for_shizi() == "柿子" != alone
    told = client.field
    client.focus_new_field()
    assert first_for_shizi() == alone
    client.call("FocusOut")
    client.field = told  # it does not report its text again, since that has not changed
    client.call("FocusIn")
    assert first_for_shizi() == "柿子"
    client.focus_new_field()
    type_keys(client, "qiutianshushangguamanlehonghongde ")
    assert first_for_shizi() == "柿子"
    client.focus_new_field()
    assert first_for_shizi() == alone


def test_a_change_of_focus_leaves_the_letters_in_their_field(client):
    first = client.field
    type_keys(client, "xianzai")
    client.focus_new_field()
    type_keys(client, "hao ")
    assert (committed(client, first), committed(client, client.field)) == ("xianzai", "好")


def test_tab_belongs_to_the_application_and_shift_switches(client):
    type_keys(client, "zhonghuarenmin ")
    assert not client.press(0xFF09)
    client.press(0xFFE1)
    client.press(0xFFE1, RELEASE | 1)
    assert type_keys(client, "ok") == [False, False]


def test_the_engine_ends_with_the_daemon(ibus, client):
    def engines():
        commands = {path: path.read_bytes() for path in Path("/proc").glob("[0-9]*/cmdline") if path.exists()}
        ours = ibus.environment["HOME"].encode()
        return [
            p
            for p, command in commands.items()
            if b"\0serve" in command and ours in (p.parent / "environ").read_bytes()
        ]

    assert len(engines()) == 1
    ibus.daemon.kill()
    wait_for(lambda: not engines())
