import os
import subprocess
import sys

import pytest

from imelm.errors import SettingsError
from imelm.user.settings import Settings
from imelm.user.settings_file import add_shortcuts, load_settings, save_settings


def test_saving_keeps_comments_and_other_values(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_bytes('\ufeff# mine\r\npage_size = 5\r\n[shortcuts]\r\ndz = "北京"\r\n'.encode())
    save_settings(path, {"fuzzy": ["z/zh"], "script": "traditional"})
    assert "# mine" in path.read_text("utf-8")
    assert load_settings(path) == Settings(page_size=5, fuzzy=["z/zh"], script="traditional", shortcuts={"dz": "北京"})


@pytest.mark.parametrize(
    "line, cause",
    [
        ("page_size = 40", "page_size is 40"),
        ("page_size = true", "page_size is True"),
        ('learning = "no"', "learning is 'no'"),
        ('fuzzy = "z/zh"', "fuzzy is"),
        ("fuzzy = [[1]]", "fuzzy is"),
        ("scheme = []", "scheme is"),
        ("pagesize = 5", "no setting called 'pagesize'"),
        ('shortcuts = {"a1" = "好"}', "'a1'"),
        ("script = ", "line 1"),
    ],
)
def test_a_bad_value_names_itself_and_is_not_overwritten(tmp_path, line, cause):
    path = tmp_path / "settings.toml"
    path.write_text(line + "\n", "utf-8")
    with pytest.raises(SettingsError, match=cause):
        save_settings(path, {"font_size": 20})
    assert path.read_text("utf-8") == line + "\n"


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_file_from_an_old_notepad_is_read(tmp_path, encoding):
    path = tmp_path / "settings.toml"
    path.write_bytes('[shortcuts]\r\ndz = "北京市"  # 地址\r\n'.encode(encoding))
    assert add_shortcuts(path, [("dz", "上海市"), ("dz", "北京市"), ("yx", "a@b.cn")]) == 2
    assert load_settings(path).shortcuts == {"dz": ["北京市", "上海市"], "yx": "a@b.cn"}
    assert "# 地址" in path.read_text("utf-8")


def test_processes_that_save_together_lose_no_change(tmp_path):
    program = """
import pathlib, sys
from imelm.user.settings_file import add_shortcuts, load_settings, save_settings
path, name = pathlib.Path(sys.argv[1]), sys.argv[2]
print(flush=True)
input()
for value in [8, 9] * 15:
    save_settings(path, {name: value})
    assert getattr(load_settings(path), name) == value
"""
    path = tmp_path / "settings.toml"
    path.write_text("learning = false\n")
    processes = [
        subprocess.Popen([sys.executable, "-c", program, path, name], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for name in ("page_size", "font_size")
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        os.write(process.stdin.fileno(), b"\n")
    assert [process.communicate() and process.returncode for process in processes] == [0, 0]
    assert load_settings(path) == Settings(learning=False, page_size=9, font_size=9)
