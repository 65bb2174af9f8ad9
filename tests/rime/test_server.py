"""`imelm rime serve` over its pipes, as the protocol's page describes it. These run on Windows too."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.private_desktop import wait_for
from gui.launching import IMELM
from gui.rime import pipes, watchdog
from gui.rime.client import client_of, greet
from gui.rime.protocol import VERSION


def serve(folder, *options, **more):
    return subprocess.Popen([*IMELM, *options, "rime", "serve", "--pipes", str(folder), "--timeout", "60"], **more)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("家 home")
    names = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
    with serve(home / "pipes", env=os.environ | dict.fromkeys(names, str(home))) as process:
        wait_for(lambda: greet(home / "pipes"))
        yield home / "pipes"
        watchdog.stop(home / "pipes")
    assert process.returncode == 0


@pytest.fixture
def client(folder):
    with client_of(folder) as client:
        client.ask("hello", VERSION)
        yield client


def type_keys(client, keys, field=1):
    return [client.ask(field, "key", ord(key), 0) for key in keys][-1]


def test_typing(client):
    reply = type_keys(client, "xianzaiquna")
    assert (reply["typed"], reply["caret"], reply["candidate"][0]) == (["xianzaiquna"], ["11"], "现在去哪")
    assert len(reply["candidate"]) == len(reply["note"]) == len(reply["label"]) == 7
    assert type_keys(client, " ")["commit"] == ["现在去哪"]
    assert type_keys(client, " ")["handled"] == ["0"]


def test_every_name_in_a_reply_is_in_the_docs(client):
    page = (Path(__file__).parents[2] / "docs/rime-protocol.md").read_text("utf-8")
    assert [name for name in type_keys(client, "ni") if f"`{name}`" not in page] == []


def test_the_mouse_moves_the_highlight_and_turns_pages(client):
    first = type_keys(client, "shi")["candidate"]
    assert [client.ask(1, "highlight", place)["highlight"] for place in (3, 1)] == [["3"], ["1"]]
    assert client.ask(1, "highlight", 8)["page"] == ["1"]
    assert client.ask(1, "highlight", -6)["page"] == ["0"]
    assert client.ask(1, "select", 99)["commit"] == [""]
    assert client.ask(1, "select", 2)["commit"] == [first[2]]


def test_clients_do_not_meet(client, folder):
    type_keys(client, "ni")
    with client_of(folder) as other:
        other.ask("hello", VERSION)
        assert type_keys(other, "hao")["typed"] == ["hao"]
    assert type_keys(client, "n")["typed"] == ["nin"]


def test_a_closed_field_is_forgotten(client):
    type_keys(client, "ni")
    client.ask(1, "close")
    assert type_keys(client, "a")["typed"] == ["a"]


@pytest.mark.parametrize("request_", ["", "1", "1 key a 0", "1 switch x 1", "x reset", "hello 1", "1 " * 200])
def test_a_bad_request_closes_only_its_own_pipes(client, folder, request_):
    server = greet(folder)
    with pytest.raises(OSError):
        client.ask(request_)
    assert greet(folder) == server


def test_a_client_of_another_version_is_told_ours_and_gets_no_further(folder):
    with client_of(folder) as client:
        assert client.ask("hello", VERSION + 1)["version"] == [str(VERSION)]
        with pytest.raises(OSError):
            type_keys(client, "a")


@pytest.mark.skipif(sys.platform == "win32", reason="a named pipe has an access list in place of a mode")
def test_only_this_user_can_open_the_pipes(folder):
    greet(folder)
    address = pipes.address_file(folder).read_text()
    modes = [os.stat(path).st_mode for path in (folder, address + pipes.REQUESTS, address + pipes.REPLIES)]  # noqa: PTH116
    assert modes == [stat.S_IFDIR | 0o700, stat.S_IFIFO | 0o600, stat.S_IFIFO | 0o600]


def test_there_is_only_one_server(folder):
    second = serve(folder, stderr=subprocess.PIPE)
    assert b"running already" in second.communicate()[1]


def test_a_killed_server_ends_the_read_and_is_replaced(client, folder):
    killed = greet(folder)
    os.kill(int(killed["process"][0]), signal.SIGTERM)
    with pytest.raises(OSError):
        wait_for(lambda: not client.ask("ping"))
    wait_for(lambda: greet(folder) not in ({}, killed))


def test_without_a_model_keys_pass_and_the_user_is_told(tmp_path):
    with serve(tmp_path, "--model", str(tmp_path / "missing.onnx")):
        wait_for(lambda: greet(tmp_path))
        with client_of(tmp_path) as client:
            client.ask("hello", VERSION)
            reply = type_keys(client, "n")
        watchdog.stop(tmp_path)
    assert reply["handled"] == ["0"]
    assert "missing.onnx" in reply["tip"][0]


def test_on_demand_it_ends_when_it_has_no_client(tmp_path, monkeypatch):
    monkeypatch.setattr(watchdog, "_LONGEST_UNUSED", 0)
    watchdog.serve(tmp_path, None, timeout=60, on_demand=True)
    assert not pipes.address_file(tmp_path).exists()
