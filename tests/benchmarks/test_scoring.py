import json
import sys

import pytest

from benchmarks import accuracy, learning
from benchmarks.calibration import calibration_table
from benchmarks.search_errors import Judge
from benchmarks.typing_sets import Row, clauses_of, inner_word, read_set
from imelm.errors import InputError


def test_imelm_and_a_driver_are_scored_alike(tmp_path, capsys):
    rows = ["group\tcontext\tkeys\ttext", "a\t\tnihao\t你好", "", "b\t非洲草原上的\tshizi\t柿子"]
    (tmp_path / "set.tsv").write_text("\ufeff" + "\r\n".join(rows), "utf-8")
    driver = tmp_path / "driver"
    driver.write_text(
        f"#!{sys.executable} -u\nimport sys\nprint('ready')\nfor _ in sys.stdin: print('1\\t你\\t你好')\n", "utf-8"
    )
    driver.chmod(0o755)
    options = f"set.tsv --driver {driver} --context with --misses --search-errors --jobs 1 --json out.json"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        accuracy.main(options.split())
    scores = {row["engine"]: row for row in json.loads((tmp_path / "out.json").read_text()) if row["part"] == "all"}
    assert [scores["imelm"][name] for name in ("first", "five", "character_errors", "low")] == [50, 100, 25, 9.45]
    assert [scores["driver"][name] for name in ("first", "five", "character_errors")] == [0, 50, 75]
    assert "model\t非洲草原上的\tshizi\t柿子\t狮子" in capsys.readouterr().out


def test_a_better_text_than_the_winner_is_a_search_error():
    assert Judge(None).is_search_error(Row("", "", "tade", "他的"), winner="她的")
    assert not Judge(None).is_search_error(Row("", "", "tade", "她的"), winner="他的")


def test_a_set_is_made_from_text():
    assert list(clauses_of("好。\n我们去银行！", "mine")) == [Row("mine", "好。 ", "womenquyinhang", "我们去银行")]


def test_an_inner_word_has_its_clause_on_both_sides():
    assert inner_word(Row("mine", "好。", "womenquyinhang", "我们去银行")) == Row(
        "mine", "好。我们", "qu", "去", "银行"
    )


def test_calibration_counts_each_character_in_its_bin():
    table = calibration_table([("他来", (0.5, 1.0), "她来"), ("他", (0.5,), "他")])
    assert [line.split() for line in table.splitlines()[1:]] == [
        ["0.40–0.60", "2", "50.0", "50.0"],
        ["0.95–1.00", "1", "100.0", "100.0"],
    ]


def test_a_bad_row_is_named(tmp_path):
    (tmp_path / "set.tsv").write_text("group\tcontext\tkeys\ttext\na\t\tni hao\t你好\n", "utf-8")
    with pytest.raises(InputError, match="line 2"):
        read_set(tmp_path / "set.tsv")


def test_the_replay_counts_what_learning_saves():
    off, on = learning.replay("甄玮琪。" * 3, 100, False, None)
    assert off.characters == on.characters == 9
    assert off.errors == 3 * on.errors > 0
