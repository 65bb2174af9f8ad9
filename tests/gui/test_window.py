import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QFontDatabase, QKeyEvent
from PySide6.QtWidgets import QApplication, QPushButton

from gui.window.settings_dialog import SettingsDialog
from gui.window.words_dialog import WordsDialog
from imelm.user.records import Record
from imelm.user.settings_file import load_settings

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def test_typing_xianzaiquna_and_space(window, qtbot):
    qtbot.keyClicks(window.editor, "xianzaiquna")
    assert window.editor.textCursor().block().layout().preeditAreaText() == "xian'zai'qu'na"
    assert (window.editor.text(), window.isWindowModified()) == ("", False)
    qtbot.keyClick(window.editor, Key.Key_Space)
    assert window.editor.text() == "现在去哪"
    assert not window.editor.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)


@pytest.mark.parametrize(("scheme", "slip"), [("pinyin", "中国"), ("xiaohe", ""), ("ziguang", "")])
def test_the_examples_are_spelt_in_the_users_scheme(window, session, qtbot, scheme, slip):
    session.change(scheme=scheme)
    for button in window.welcome.findChildren(QPushButton):
        if button.isVisible() and "&" not in button.text():
            button.click()
            qtbot.keyClick(window.editor, Key.Key_Space)
    assert window.editor.text() == f"现在去哪中华人民共和国我用Python写代码{slip}"


def test_no_key_is_lost_while_the_model_loads(launch, qtbot):
    window = launch()
    qtbot.keyClicks(window.editor, "nihao 1")
    qtbot.keyClick(window.editor, Key.Key_Shift)
    qtbot.keyClicks(window.editor, "ok")
    assert not window.input_method.loaded
    qtbot.waitUntil(lambda: window.editor.text() == "你好1ok", timeout=60_000)


def test_a_missing_model_is_reported_and_the_keys_are_kept(launch, qtbot, tmp_path):
    window = launch(tmp_path / "<b>none.onnx")
    qtbot.keyClicks(window.editor, "nihao")
    qtbot.waitUntil(lambda: window.editor.text() == "nihao", timeout=60_000)
    assert "<b>none.onnx: no such model" in window.banner.text()
    assert window.banner.textFormat() == Qt.TextFormat.PlainText


def test_a_missing_font_says_what_to_install(launch, qtbot, monkeypatch):
    monkeypatch.setattr(QFontDatabase, "families", lambda *_: [])
    window = launch()
    qtbot.waitUntil(lambda: "fonts-noto-cjk" in window.banner.text())


def test_a_click_chooses_and_the_bar_stays_inside(window, qtbot):
    editor, bar = window.editor, window.input_method.bar
    editor.insertPlainText("\n" * 60 + "好" * 25)
    qtbot.keyClicks(editor, "xianzaiquna")
    assert window.centralWidget().geometry().contains(bar.geometry())
    assert not bar.geometry().intersects(editor.cursorRect().translated(editor.viewport().mapTo(window, QPoint())))
    cell = next(cell for cell in bar.cells if cell.text == "现在")
    qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=cell.box.center())
    assert window.input_method.view.preedit == "现在qu'na"


def test_the_context_follows_a_paste_and_the_cursor(window, qtbot):
    editor, pasted = window.editor, QMimeData()
    pasted.setText("😀非洲草原上的\n秋天树上挂满了红红的")
    editor.insertFromMimeData(pasted)
    qtbot.keyClicks(editor, "shizi ")
    qtbot.keyClick(editor, Key.Key_Home, CTRL)
    qtbot.keyClick(editor, Key.Key_End)
    qtbot.keyClicks(editor, "shizi ")
    assert editor.text() == "😀非洲草原上的狮子\n秋天树上挂满了红红的柿子"


def test_a_click_elsewhere_keeps_the_letters(window, qtbot):
    qtbot.keyClicks(window.editor, "hao nihao")
    qtbot.mouseClick(window.editor.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(1, 1))
    assert (window.editor.text(), window.input_method.view.preedit) == ("好nihao", "")


def test_undo_takes_back_one_commit(window, qtbot):
    qtbot.keyClicks(window.editor, "nihao zaijian pengyou ")
    qtbot.keyClick(window.editor, Key.Key_Z, CTRL)
    assert window.editor.text() == "你好再见"
    qtbot.keyClicks(window.editor, "hao 2027")
    qtbot.keyClick(window.editor, Key.Key_Z, CTRL)
    assert window.editor.text() == "你好再见好"


def test_selecting_while_composing_deletes_nothing(window, qtbot):
    qtbot.keyClicks(window.editor, "nihao ni")
    QApplication.sendEvent(
        window.editor, QKeyEvent(QKeyEvent.Type.KeyPress, Key.Key_Dead_Acute, Qt.KeyboardModifier(0))
    )
    qtbot.keyClick(window.editor, Key.Key_A, CTRL)
    assert window.editor.text() == "你好ni"
    qtbot.keyClick(window.editor, Key.Key_End)
    qtbot.keyClick(window.editor, Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert window.editor.text() == "你好ni\n"


@pytest.mark.parametrize("learned", [[], [Record("现在", "xian zai", uses=50)]])
def test_the_why_panel_shows_the_rival_split(window, qtbot, store, learned):
    store.add(learned)
    qtbot.keyClicks(window.editor, "xianzaiquna")
    qtbot.waitUntil(
        lambda: "xi an zai qu na: 西安在去哪" in window.why.segmentations.accessibleDescription(), timeout=30_000
    )
    assert not window.grab().isNull()


def test_the_compare_tab_ranks(window, qtbot):
    window.tabs.setCurrentIndex(1)
    window.compare.editor.setPlainText("西安在去哪\n\n现在去哪\n")
    qtbot.waitUntil(lambda: window.compare.table.rowCount() == 2, timeout=30_000)
    assert [window.compare.table.item(row, 0).text() for row in (0, 1)] == ["现在去哪", "西安在去哪"]
    assert not window.grab().isNull()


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


def test_settings_apply_at_once_and_persist(window, session, qtbot):
    dialog = SettingsDialog(session, window)
    qtbot.keyClicks(window.editor, "guo")
    dialog.controls["page_size"].setValue(4)
    dialog.controls["script"].setCurrentIndex(1)
    dialog.controls["n/l"].setChecked(True)
    dialog.controls["theme"].setCurrentIndex(2)
    assert len(window.input_method.view.candidates) == 4
    assert "國" in [candidate.text for candidate in window.input_method.view.candidates]
    assert QApplication.palette().base().color().lightness() < 64
    qtbot.keyClick(window.editor, Key.Key_Escape)
    qtbot.keyClick(window.editor, Key.Key_Space, Qt.KeyboardModifier.ShiftModifier)
    saved = load_settings(session.settings_file)
    assert (saved.page_size, saved.script, saved.fuzzy, saved.full_width) == (4, "traditional", ("n/l",), True)


def test_a_bad_settings_file_is_shown_and_kept(window, session, qtbot):
    session.settings_file.write_text("page_size = 99\n")
    qtbot.waitUntil(lambda: "page_size is 99" in window.banner.text())
    session.change(font_size=30)
    assert window.editor.font().pointSize() == 30
    assert session.settings_file.read_text() == "page_size = 99\n"


def test_words_are_imported_and_removed_in_the_window(window, store, qtbot, tmp_path):
    (tmp_path / "words.txt").write_text("甄玮琪\n<i>x</i>\n", "utf-8")
    dialog = WordsDialog(store.path, window)
    dialog.import_from(tmp_path / "words.txt")
    qtbot.waitUntil(lambda: dialog.table.rowCount() == 1, timeout=30_000)
    assert "line 2" in dialog.report.toPlainText()
    dialog.table.selectAll()
    dialog.remove_selected()
    qtbot.waitUntil(lambda: dialog.table.rowCount() == 0, timeout=10_000)
    assert store.records() == []
