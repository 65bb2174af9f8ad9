"""The server is killed, stuck or missing under real librime: no key freezes, and no letter is lost."""

import os
import signal
from pathlib import Path

import pytest

import imelm
from benchmarks.private_desktop import wait_for
from gui.rime import pipes, watchdog
from gui.rime.client import greet

TIMEOUT = 5  # seconds; long enough that a busy machine does not pass for a stuck server


def server_process():
    found = []
    wait_for(lambda: found.extend(greet(pipes.default_folder()).get("process", ())) or found)
    return int(found[0])


def watchdog_process():
    return int(Path(f"/proc/{server_process()}/stat").read_text().rpartition(")")[2].split()[1])


def has_ended(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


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


def test_a_stopped_watchdog_holds_up_nothing(application):
    os.kill(process := watchdog_process(), signal.SIGSTOP)
    try:
        assert application().type("nihao ").text == "你好"
    finally:
        os.kill(process, signal.SIGCONT)


def test_the_server_ends_with_its_watchdog_and_a_key_starts_both(application):
    field, server = application().type("nihao "), server_process()
    os.kill(watchdog_process(), signal.SIGKILL)
    wait_for(lambda: has_ended(server))
    assert field.type("ok 1").text.startswith("你好ok")
    assert converts_again(field)


def test_keys_pass_while_no_server_can_start(application):
    field, folder = application().type("ni"), pipes.default_folder()
    watchdog.stop(folder)
    with watchdog._lock(folder):
        assert field.type("hao, 1").text == "nihao, 1"
        assert is_told(field)
        assert not field.session.press(0xFF0D)
        assert field.shown.candidates == []
