import _thread
import itertools
import json
import signal
import subprocess
import sys
import time

import pytest

from imelm.cli.main import main
from imelm.lm.model import load_model


def run(*arguments, stdin=b""):
    done = subprocess.run([sys.executable, "-m", "gui", *arguments], input=stdin, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def started(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-m", "gui", *arguments], bufsize=0, **pipes)


def test_convert_prints_a_table(capsys):
    main(["convert", "shizi", "--context", "非洲草原上的", "--limit", "1"])
    header, row = map(str.split, capsys.readouterr().out.splitlines())
    assert header == ["text", "log_prob", "syllables"]
    assert row[::2] == ["狮子", "shi'zi"]


def test_convert_reads_both_sides_and_says_how_sure_it_is(capsys):
    main(["convert", "shi", "--context", "请把", "--after", "卷交上来", "--json"])
    best = json.loads(capsys.readouterr().out)[0]
    assert (best["text"], best["syllables"]) == ("试", ["shi"])
    assert 0.5 < best["confidence"][0] <= 1


def test_rank_reads_standard_input_as_windows_saves_it():
    status, output, _ = run("rank", "--json", stdin="\ufeff西安在去哪\r\n\r\n现在去哪 \r\n".encode())
    assert (status, [row["text"] for row in json.loads(output)]) == (0, ["现在去哪", "西安在去哪"])


def test_convert_reports_a_bad_line_and_goes_on():
    status, output, errors = run("convert", "--json", "--limit", "1", stdin=b"nihao\nni?\nzaijian\n")
    assert [[row["text"] for row in json.loads(line)] for line in output.splitlines()] == [["你好"], [], ["再见"]]
    assert status == 1
    assert "imelm: line 2: '?' is not a pinyin letter" in errors


@pytest.mark.parametrize("encoding, arguments", [("gbk", []), ("utf-16", []), ("big5", ["--encoding", "big5"])])
def test_input_in_other_encodings(encoding, arguments):
    output = run("rank", "--json", *arguments, stdin="西安在去哪\r\n你好\r\n".encode(encoding))[1]
    assert [row["text"] for row in json.loads(output)] == ["你好", "西安在去哪"]


def test_rank_can_take_the_texts_as_openings(capsys):
    for arguments, first in ([], "质量很好"), (["--incomplete"], "质量很"):
        main(["rank", "--json", "质量很", "质量很好", *arguments])
        assert json.loads(capsys.readouterr().out)[0]["text"] == first


@pytest.mark.parametrize("arguments", [[], ["--json"]])
def test_no_control_character_reaches_the_terminal(arguments, capsys):
    main(["rank", "你\x1b[2J好\x9b\r\u202e", *arguments])
    assert r"\u001b[2J好\u009b" in (output := capsys.readouterr().out)
    assert output.replace("\n", "").isprintable()


@pytest.mark.parametrize("command", ["convert", "rank"])
def test_a_line_that_never_ends_is_refused(command):
    with started(command) as process:
        with pytest.raises(OSError):
            for _ in range(100):
                process.stdin.write(b"a" * 1_000_000)
        assert b"imelm: line 1 has a million characters or more; the limit is 1" in process.stderr.read()
        assert process.wait() == 1


def test_convert_answers_each_line_of_a_pipe_before_the_next_arrives():
    with started("convert", "--json", "--limit", "1") as process:
        for keys, text in (b"nihao\n", "你好"), (b"zaijian\n", "再见"):
            process.stdin.write(keys)
            assert json.loads(process.stdout.readline())[0]["text"] == text


@pytest.mark.skipif(sys.platform == "win32", reason="there Ctrl-C goes to the whole console")
def test_ctrl_c_stops_convert_while_it_waits_for_input():
    with started("convert", "--json") as process:
        process.stdin.write(b"nihao\n")
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")


def test_ctrl_c_stops_rank_in_the_middle_of_long_lines(monkeypatch):
    model, calls = load_model(), itertools.count()

    def interrupted(*arguments, run=model.run):
        if next(calls) == 3:
            _thread.interrupt_main()
        time.sleep(0.01)
        return run(*arguments)

    monkeypatch.setattr(model, "run", interrupted)
    with pytest.raises(SystemExit, match="130"):
        main(["rank", "现在去哪" * 2500])
    assert next(calls) < 200  # of over 300


@pytest.mark.parametrize(
    "arguments", [["--model", "none.onnx", "rank", "好"], ["convert", "a", "--model", "none.onnx"]]
)
def test_a_missing_model_is_one_line(arguments):
    with pytest.raises(SystemExit, match=r"^imelm: .*none.onnx: no such model file$"):
        main(arguments)


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a display be missing")
def test_without_a_display_it_says_what_to_do(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(SystemExit, match="no display"):
        main([])


def test_dict_commands(tmp_path, capsys):
    (tmp_path / "words.txt").write_text("甄玮琪\n123\n", "utf-8")
    main(["dict", "import", str(tmp_path / "words.txt")])
    assert capsys.readouterr().out == "line 2: skipped: '123' is not a word\n1 added, 0 already known, 1 skipped\n"
    main(["convert", "zhenweiqi", "--limit", "1"])
    assert "甄玮琪" in capsys.readouterr().out
    main(["dict", "list", "wei"])
    assert capsys.readouterr().out == "甄玮琪\tzhen wei qi\t1\n"
    main(["dict", "remove", "甄玮琪"])
    main(["dict", "list"])
    assert capsys.readouterr().out == "1 removed\n"
    with pytest.raises(SystemExit, match="not among your words: 甄玮琪"):
        main(["dict", "remove", "甄玮琪"])
    with pytest.raises(SystemExit, match=r"none\.txt: No such file"):
        main(["dict", "import", "none.txt"])
