import pytest

from imelm.errors import SettingsError
from imelm.user.settings import Settings
from imelm.user.settings_file import load_settings, save_settings


def test_saving_keeps_comments_and_other_values(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_bytes('\ufeff# mine\r\npage_size = 5\r\n[shortcuts]\r\ndz = "北京"\r\n'.encode())
    save_settings(path, {"fuzzy": ["z/zh"], "script": "traditional"})
    assert "# mine" in path.read_text()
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
    path.write_text(line + "\n")
    with pytest.raises(SettingsError, match=cause):
        save_settings(path, {"font_size": 20})
    assert path.read_text() == line + "\n"
