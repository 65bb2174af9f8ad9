import sqlite3
from contextlib import closing, suppress

import pytest

import imelm
from gui.rime import folders
from gui.rime.install import install, uninstall
from imelm.cli.main import main
from imelm.user.settings_file import save_settings, settings_path


@pytest.fixture
def doctor(capsys):
    def problems(topic, *options):
        """The faults under this topic, each with its remedy."""
        with suppress(SystemExit):
            main([*options, "doctor"])
        problems.output = capsys.readouterr().out
        lines = problems.output.splitlines()
        assert any(f" {topic}: " in line for line in lines)
        return "\n".join(line + lines[at + 1] for at, line in enumerate(lines) if line.startswith(f"PROBLEM {topic}"))

    return problems


@pytest.fixture
def words(typist):
    with imelm.UserStore() as store:
        typist(user=store).type("huaiyun ")
    return store.path


def test_a_sound_set_up_has_no_fault_and_shows_nothing_typed(doctor, words):
    save_settings(settings_path(), {"shortcuts": {"dz": "长安街一号"}})
    before = words.read_bytes()
    assert doctor("Words") + doctor("Settings") + doctor("Assets") == ""
    assert not any(text in doctor.output for text in ("怀孕", "huai", "长安街"))
    assert words.read_bytes() == before


def test_a_bad_setting_is_named_and_fails_the_command(doctor):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text("page_size = 70")
    assert "page_size" in doctor("Settings")
    with pytest.raises(SystemExit, match="1"):
        main(["doctor"])


def test_a_missing_model(doctor, tmp_path):
    assert "gone.onnx" in doctor("Assets", "--model", str(tmp_path / "gone.onnx"))


@pytest.mark.parametrize("kept", [0, 5, 1500])
def test_a_damaged_store_is_reported_and_not_touched(doctor, words, kept):
    whole = words.read_bytes()
    words.write_bytes(damaged := whole[:kept].ljust(len(whole) * bool(kept), b"\xff"))
    assert "is damaged" in doctor("Words")
    assert words.read_bytes() == damaged


def test_a_store_of_a_newer_release(doctor, words):
    with closing(sqlite3.connect(words)) as connection:
        connection.execute("PRAGMA user_version = 999")
    assert "Upgrade" in doctor("Words")


def test_each_step_of_setting_up_rime(doctor, tmp_path, monkeypatch):
    (folder := tmp_path / "rime").mkdir()
    monkeypatch.setattr(folders, "_known", lambda: [folders.FrontEnd("Test", folder, "deploy it")])
    assert not doctor("Rime")
    assert "imelm rime install" in doctor.output
    install(None, None, 60)
    assert "deploy it" in doctor("Rime")
    (folder / "build").mkdir()
    (folder / "build/imelm.schema.yaml").touch()
    assert "Test" not in doctor("Rime")
    (folder / "default.custom.yaml").write_text("patch:\n")
    assert "not in the list" in doctor("Rime")
    (folder / "lua/imelm/init.lua").write_text("-- of an earlier release")
    assert "another installation" in doctor("Rime")
    uninstall(None)
