import json
import subprocess
import sys

import pytest

from imelm.cli.main import main


def run(*arguments, stdin=b""):
    done = subprocess.run([sys.executable, "-m", "gui", *arguments], input=stdin, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_convert_prints_a_table(capsys):
    main(["convert", "shizi", "--context", "非洲草原上的", "--limit", "1"])
    header, row = map(str.split, capsys.readouterr().out.splitlines())
    assert header == ["text", "log_prob", "syllables"]
    assert row[::2] == ["狮子", "shi'zi"]


def test_rank_reads_standard_input_as_windows_saves_it():
    status, output, _ = run("rank", "--json", stdin="\ufeff西安在去哪\r\n\r\n现在去哪 \r\n".encode())
    assert (status, [row["text"] for row in json.loads(output)]) == (0, ["现在去哪", "西安在去哪"])


def test_convert_reports_a_bad_line_and_goes_on():
    status, output, errors = run("convert", "--json", "--limit", "1", stdin=b"nihao\nni?\nzaijian\n")
    assert [[row["text"] for row in json.loads(line)] for line in output.splitlines()] == [["你好"], [], ["再见"]]
    assert status == 1
    assert errors.startswith("imelm: line 2: '?' is not a pinyin letter")


def test_input_in_another_encoding_must_be_named():
    assert "--encoding" in run("rank", stdin="你好".encode("gbk"))[2]
    assert "你好" in run("rank", "--encoding", "gbk", stdin="你好".encode("gbk"))[1]


@pytest.mark.parametrize(
    "arguments", [["--model", "none.onnx", "rank", "好"], ["convert", "a", "--model", "none.onnx"]]
)
def test_a_missing_model_is_one_line(arguments):
    with pytest.raises(SystemExit, match=r"^imelm: \S*none.onnx: no such model file$"):
        main(arguments)


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a display be missing")
def test_without_a_display_it_says_what_to_do(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(SystemExit, match="no display"):
        main([])


def test_dict_commands(tmp_path, capsys):
    (tmp_path / "words.txt").write_text("甄玮琪\nhello\n", "utf-8")
    main(["dict", "import", str(tmp_path / "words.txt")])
    assert (
        capsys.readouterr().out == "line 2: skipped: no Chinese word on the line\n1 added, 0 already known, 1 skipped\n"
    )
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
