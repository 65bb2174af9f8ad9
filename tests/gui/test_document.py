import pytest
from hypothesis import given
from hypothesis import strategies as st

from gui.window.line_ends import LineEnds
from gui.window.plain import Button


def test_a_file_is_saved_as_it_came(window, qtbot, tmp_path):
    path = tmp_path / "notes.txt"
    path.write_bytes("\ufeff甲\u00a0乙\r\n丙\r\n".encode())
    path.chmod(0o640)
    window.document.open(path)
    qtbot.keyClicks(window.editor, "nihao ok")
    assert window.document.save()
    assert path.read_bytes() == "\ufeff你好ok甲\u00a0乙\r\n丙\r\n".encode()
    assert path.stat().st_mode & 0o777 == 0o640


def test_unsaved_text_is_not_lost(window, qtbot, prompts, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(bytes(range(128, 256)) * 9)
    qtbot.keyClicks(window.editor, "nihao ")
    assert not window.close()
    window.document.open(tmp_path / "photo.jpg")
    assert not window.document.save_to(tmp_path / "none" / "a.txt")
    assert all(cause in text for cause, text in zip(("Save", "UTF-8", "not be saved"), prompts, strict=True))
    assert (window.editor.text(), window.isWindowModified()) == ("你好", True)


@pytest.mark.parametrize(("encoding", "mark"), [("gbk", ""), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff")])
def test_other_encodings_are_opened_and_saved_as_they_came(window, qtbot, tmp_path, encoding, mark):
    (path := tmp_path / "notes.txt").write_bytes(f"{mark}，会议改到明天下午。\r\n".encode(encoding))
    window.document.open(path)
    qtbot.keyClicks(window.editor, "nihao ")
    assert window.document.save()
    assert path.read_bytes() == f"{mark}你好，会议改到明天下午。\r\n".encode(encoding)


def test_mixed_line_ends_are_kept(window, qtbot, tmp_path):
    (path := tmp_path / "notes.txt").write_bytes("甲\r\n乙\n丙\u2029丁\r\r戊\u2028己\n\n\n".encode())
    window.document.open(path)
    qtbot.keyClicks(window.editor, "nihao ")
    assert window.document.save()
    assert path.read_bytes().decode() == "你好甲\r\n乙\n丙\u2029丁\r\r戊\u2028己\n\n\n"


@given(st.lists(st.sampled_from(["\n", "\r\n", "\u2029"]), min_size=1, max_size=12), st.data())
def test_an_edit_leaves_the_other_lines_their_ends(ends, data):
    old = [(f"line {number}" * data.draw(st.booleans()), end) for number, end in enumerate(ends)]
    line_ends, lines = LineEnds("".join(map("".join, old))), [line for line, _ in old]
    assert line_ends.restore("\n".join([*lines, ""])) == "".join(map("".join, old))
    at = data.draw(st.integers(0, len(lines)))
    lines[at : at + data.draw(st.integers(0, 2))] = data.draw(st.lists(st.sampled_from(["", "new"]), max_size=2))
    saved = line_ends.restore("\n".join([*lines, ""]))
    assert all(line + end in saved for line, end in old if line and line in lines)


def test_changes_on_disk_are_replaced_only_with_consent(window, qtbot, prompts, tmp_path, monkeypatch):
    (path := tmp_path / "notes.txt").write_text("a")
    window.document.open(path)
    qtbot.keyClicks(window.editor, "nihao ")
    assert window.document.save() and window.document.save() and not prompts
    path.write_text("theirs")
    assert not window.document.save()
    assert "changed on disk" in prompts[0] and path.read_text() == "theirs"
    monkeypatch.setattr("gui.window.document.ask", lambda *_: Button.Yes)
    assert window.document.save()
    assert path.read_text("utf-8") == "你好a"
