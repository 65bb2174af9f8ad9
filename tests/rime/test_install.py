import sys

import pytest
import yaml

from gui.rime import folders, schema_list
from imelm.cli.main import main

LISTS = {
    "empty": "",
    "only a comment": "# 我的设置",
    "usual": "# 我的\npatch:\n  schema_list:\n    - schema: rime_ice\t# 雾凇\n  menu/page_size: 9\n",
    "no last line end": "patch:  # mine\n    menu/page_size: 9",
    "windows line ends": "customization:\r\n  generator: x\r\npatch:\r\n  schema_list:\r\n    - {schema: wubi86}\r\n",
    "empty patch": "patch:\n# nothing yet\nother: 1\n",
    "empty patch at the end": "patch:",
    "in braces": "patch: {menu/page_size: 9}\n",
    "empty braces": "patch: {}\n",
    "no patch": "---\n# Rx: by a recipe\n__patch:\n  - patch/+:\n      a: b\n...\n",
    "our key taken": 'patch:\n  "schema_list/@before 0":\n    schema: wubi86\n',
    "two patches": "patch:\n  a: 1\npatch:\n  b: 2\n",
    "commented out": "patch:\n  schema_list:\n    # - schema: imelm\n    - schema: stroke\n",
}


def contents(folder):
    return {path.relative_to(folder): path.is_dir() or path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (folder := tmp_path / "我的 Rime").mkdir()
    monkeypatch.setattr(folders, "_known", lambda: [folders.FrontEnd("Test", folder, "deploy it")])
    yield folder
    if sys.platform == "win32":  # there, installing starts the server
        main(["rime", "uninstall"])


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
def test_the_list_gains_one_entry_and_loses_exactly_that(text):
    added = schema_list.with_imelm(text)
    before, after = (yaml.safe_load(each.replace("\t", " ")) or {} for each in (text, added))
    (key,) = after["patch"].keys() - (before.get("patch") or {}).keys()
    assert after == before | {"patch": (before.get("patch") or {}) | {key: {"schema": "imelm"}}}
    assert schema_list.with_imelm(added) == added
    assert schema_list.without_imelm(added) == text


def test_the_users_own_entry_for_imelm_is_left_alone():
    text = "patch:\n  schema_list:\n    - schema: imelm\n"
    assert schema_list.with_imelm(text) == schema_list.without_imelm(text) == text


def test_later_changes_to_the_list_outlast_uninstalling():
    edited = schema_list.with_imelm("") + "  menu/page_size: 9\n"
    assert yaml.safe_load(schema_list.without_imelm(edited)) == {"patch": {"menu/page_size": 9}}
    rewritten_by_rime = 'patch:\n  "schema_list/@before 0":\n    schema: imelm\n  z: 1'
    assert schema_list.without_imelm(rewritten_by_rime) == "patch:\n  z: 1"


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "gbk"])
def test_uninstalling_leaves_the_folder_as_it_was(folder, encoding, capsys):
    if encoding:
        (folder / "default.custom.yaml").write_bytes(LISTS["usual"].encode(encoding))
        (folder / "lua").mkdir()
        (folder / "lua/mine.lua").write_text("return 1")
    before = contents(folder)
    main(["rime", "install"])
    assert f"{folder}.\nNext, deploy it." in capsys.readouterr().out
    installed = contents(folder)
    main(["rime", "install"])
    assert contents(folder) == installed != before
    main(["rime", "uninstall"])
    assert contents(folder) == before


@pytest.mark.parametrize(("text", "cause"), [("patch:\n  a: 1\n b: [\n", "line 3"), ("patch: 5\n", "yaml")])
def test_a_list_that_cannot_be_edited_stops_the_installation(folder, text, cause):
    (folder / "default.custom.yaml").write_text(text)
    before = contents(folder)
    with pytest.raises(SystemExit, match=f"{cause}.*nothing was changed"):
        main(["rime", "install"])
    assert contents(folder) == before


def test_without_rime_it_says_how_to_get_it(folder):
    folder.rmdir()
    with pytest.raises(SystemExit, match="Rime was not found; install"):
        main(["rime", "install"])


@pytest.mark.skipif(sys.platform == "win32", reason="its home is not in the environment")
def test_squirrels_folder_is_found(tmp_path, monkeypatch):
    (tmp_path / "Library/Rime").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert [each[:2] for each in folders.found_front_ends()] == [("Squirrel", tmp_path / "Library/Rime")]
