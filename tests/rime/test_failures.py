"""The server is killed, stuck or missing under real librime: no key freezes, and no letter is lost."""

import faulthandler
import os
import signal
import sys
from pathlib import Path

import pytest

import imelm
from benchmarks.private_desktop import wait_for
from gui.rime import pipes, watchdog
from gui.rime.client import greet

TIMEOUT = 5  # seconds; long enough that a busy machine does not pass for a stuck server


@pytest.fixture(autouse=True)
def no_endless_wait():
    """A key that did freeze would block inside librime, where nothing can interrupt it."""
    faulthandler.dump_traceback_later(180, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


def server_process(name="process"):
    found = []
    wait_for(lambda: found.extend(greet(pipes.default_folder()).get(name, ())) or found)
    return int(found[0])


def watchdog_process():
    return server_process("watchdog")


def state_of(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "Z"


def has_ended(process):
    return state_of(process) == "Z"


def is_told(field):
    return field.shown.preedit == "" and "imelm doctor" in field.shown.comments[0]


def converts_again(field):
    """Commas are typed until one comes out Chinese."""
    wait_for(lambda: field.type(",").text.endswith("，"))
    return field.type("zaijian ").text.endswith("再见")


@pytest.mark.parametrize("fault", ["SIGKILL", "SIGSTOP"])
def test_a_killed_or_stuck_server_loses_no_letter_and_is_replaced(application, fault):
    field = application().type("zhongguoren")
    field.session.click(field.shown.candidates.index("中国"))
    os.kill(server := server_process(), getattr(signal, fault))
    assert field.type("m").text == "中国renm"
    assert is_told(field)
    assert converts_again(field)
    assert has_ended(server)


def test_a_new_server_is_told_of_english_and_private_mode(application):
    english, waiting = application().type("<Shift>"), application().type("ni")
    english.session.set_option("private", True)
    os.kill(server := server_process(), signal.SIGKILL)
    wait_for(lambda: has_ended(server))
    server_process()
    assert english.type("ok ").text == "ok "
    assert "imelm doctor" in waiting.type("y").shown.comments[-1]
    assert waiting.type("inhang ").text == "ni银行"
    with imelm.UserStore() as store:
        assert "银行" not in [record.text for record in store.records()]


def test_suspending_the_watchdog_too_freezes_nothing(application):
    field = application().type("ni")
    for process in (watchdog_process(), server_process()):
        os.kill(process, signal.SIGSTOP)
        wait_for(lambda: state_of(process) == "T")  # noqa: B023
    assert field.type("hao").text == "nihao"
    assert converts_again(field)


def test_the_server_ends_with_its_watchdog_and_a_key_starts_both(application):
    field, server = application().type("nihao "), server_process()
    os.kill(watchdog_process(), signal.SIGKILL)
    wait_for(lambda: has_ended(server))
    assert field.type("ok 1").text.startswith("你好ok")
    assert converts_again(field)


def test_keys_pass_until_a_server_can_start(application):
    field, folder = application().type("ni"), pipes.default_folder()
    watchdog.stop(folder)
    with watchdog._lock(folder):
        assert field.type("hao, 1").text == "nihao, 1"
        assert is_told(field)
        assert not field.session.press(0xFF0D)
        assert field.shown.candidates == []
    assert converts_again(field)
