import itertools
import os
import queue
import re
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import imelm
from imelm.api import bulk
from imelm.api.requests import Options, Request
from imelm.api.worker import Worker
from imelm.assets import SHIPPED_MODEL
from imelm.user.dictionaries import import_file

INPUTS = ["nihao", "nihaoma", ("shizi", "非洲草原上的"), "zhrmghg", ("shi", "请把", "卷交上来"), "Xi'an", ("shizi", "")]


def one_by_one(inputs, context="", **options):
    parts = [(item, context) if isinstance(item, str) else item for item in inputs]
    return [imelm.convert(keys, before, after="".join(after), **options) for keys, before, *after in parts]


@pytest.fixture
def workers(monkeypatch):
    """Those that get started. One has taken a batch by the time that the caller gets its first answer."""
    started = []

    def start_and_wait(backlog, start=bulk.Backlog._start_worker):
        start(backlog)
        started.append(backlog._workers[-1]._process)
        while not backlog._taken and started[-1].poll() is None:
            time.sleep(0.01)

    monkeypatch.setattr(bulk.Backlog, "_start_worker", start_and_wait)
    return started


@pytest.mark.parametrize("processes", [0, 1])
def test_it_gives_what_convert_gives_in_order(workers, processes):
    found = imelm.convert_many(INPUTS * 5, "他说", 3, fuzzy=["z/zh"], processes=processes)
    assert list(found) == one_by_one(INPUTS, "他说", limit=3, fuzzy=["z/zh"]) * 5
    assert [process.poll() is not None for process in workers] == [True] * processes


def test_a_worker_answers_all_that_it_can_and_knows_the_users_words(store, tmp_path):
    (tmp_path / "words.txt").write_text("甄玮琪\n", "utf-8")
    import_file(store, tmp_path / "words.txt")
    with closing(Worker()) as worker:
        worker.set_up(Options(1, SHIPPED_MODEL, imelm.Settings()), store.path)
        name, bad, hello = worker.convert([Request(keys, "", "") for keys in ("zhenweiqi", "ni?", "nihao")])
    assert (name[0].text, bad, hello) == ("甄玮琪", None, imelm.convert("nihao", limit=1))


def test_an_endless_input_is_read_only_so_far_ahead_and_leaves_no_process(workers):
    counter = itertools.count()
    found = imelm.convert_many(("ni" for _ in counter), limit=1, processes=1)
    assert [each[0].text for each in itertools.islice(found, 40)] == ["你"] * 40
    del found
    assert next(counter) < 300
    assert [process.poll() is not None for process in workers] == [True]


def test_an_input_may_wait_for_the_answer_before_it():
    questions = queue.Queue()
    answers = imelm.convert_many(iter(questions.get, None))
    for keys, text in ("nihao", "你好"), ("zaijian", "再见"):
        questions.put(keys)
        assert next(answers)[0].text == text
    questions.put(None)
    assert list(answers) == []


def test_nothing_is_lost_when_a_worker_dies(workers):
    answers = []
    for answer in imelm.convert_many(["ni", "hao"] * 20, processes=1):
        answers.append(answer)
        for process in workers:
            process.kill()
    assert workers
    assert answers == one_by_one(["ni", "hao"]) * 20


@pytest.mark.parametrize(
    "bad, error, cause",
    [("ni?", ValueError, r"input 2: '\?' is not"), (7, TypeError, "input 2 must be"), ((), TypeError, "input 2")],
)
def test_a_bad_input_raises_in_its_turn(bad, error, cause):
    answers = imelm.convert_many(["ni", "hao", bad, "ma"])
    assert [next(answers)[0].text for _ in range(2)] == ["你", "好"]
    with pytest.raises(error, match=cause):
        next(answers)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ({"inputs": "nihao"}, "not one string"),
        ({"limit": 0}, "limit"),
        ({"processes": -1}, "processes"),
        ({"model": "none.onnx"}, "no such model"),
    ],
)
def test_bad_arguments_are_refused_at_the_call(arguments, cause):
    with pytest.raises((TypeError, imelm.ImelmError), match=cause):
        imelm.convert_many(**{"inputs": [], **arguments})


def test_a_script_needs_no_main_guard_and_may_exit_in_mid_stream(tmp_path):
    (tmp_path / "script.py").write_text(
        "import itertools, imelm\n"
        "print('started')\n"
        "answers = imelm.convert_many(itertools.repeat('ni'), processes=1)\n"
        "print(sum(1 for _ in itertools.islice(answers, 300)))\n"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(imelm.__file__).parents[1])}
    command = [sys.executable, "-W", "error", tmp_path / "script.py"]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)
    assert (done.returncode, done.stdout) == (0, "started\n300\n")
    assert not re.search("Traceback|Exception|Warning", done.stderr)
