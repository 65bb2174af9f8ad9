import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QFontDatabase, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QPushButton

from gui.window import text_widgets
from gui.window.help import key_table
from gui.window.qt_keys import name_of
from imelm.candidates.converter import Converter
from imelm.user.commands import COMMANDS
from imelm.user.records import Record
from imelm.user.settings import Settings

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


def test_the_text_after_the_cursor_counts(window, qtbot):
    window.editor.insertPlainText("请把卷交上来")
    for _ in range(4):
        qtbot.keyClick(window.editor, Key.Key_Left)
    qtbot.keyClicks(window.editor, "shi ")
    assert window.editor.text() == "请把试卷交上来"


def test_a_file_name_replaces_what_its_keys_had_committed(window, qtbot):
    window.editor.insertPlainText("😀见")
    qtbot.keyClicks(window.editor, "main.py")
    mistaken = window.editor.text()
    qtbot.keyClick(window.editor, Key.Key_Space)
    assert window.editor.text() == "😀见main.py"
    qtbot.keyClick(window.editor, Key.Key_Z, CTRL)
    assert window.editor.text() == mistaken


@pytest.mark.parametrize("kind", [QLineEdit, QPlainTextEdit])
def test_erasing_counts_characters(qapp, kind):
    text_widgets.write(widget := kind(), "好😀𠮷a")
    text_widgets.write(widget, "!", erase=2)
    assert text_widgets.surroundings(widget) == ("好😀!", "")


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
    qtbot.waitUntil(lambda: "xi an zai qu na: 西安在去哪" in window.why.splits.accessibleDescription(), timeout=30_000)
    assert not window.grab().isNull()


def test_the_compare_tab_ranks(window, qtbot):
    window.tabs.setCurrentIndex(1)
    window.compare.editor.setPlainText("西安在去哪\n\n现在去哪\n")
    qtbot.waitUntil(lambda: window.compare.table.rowCount() == 2, timeout=30_000)
    assert [window.compare.table.item(row, 0).text() for row in (0, 1)] == ["现在去哪", "西安在去哪"]
    assert not window.grab().isNull()


def test_private_mode_teaches_nothing(window, qtbot, store):
    window.private.trigger()
    qtbot.keyClicks(window.editor, "nihao ")
    assert not window.modes.private.isHidden()
    window.modes.private.click()
    qtbot.keyClicks(window.editor, "zaijian ")
    assert (window.editor.text(), [record.text for record in store.records()]) == ("你好再见", ["再见"])


def test_caps_lock_means_english(window, qtbot):
    locked = {"win32": 1 << 8, "darwin": 1 << 16}.get(sys.platform, 2)
    qtbot.keyClicks(window.editor, "ni")
    for character in "OK, 10 CATS.":
        event = QKeyEvent(QKeyEvent.Type.KeyPress, ord(character), Qt.KeyboardModifier(0), 0, 0, locked, character)
        QApplication.sendEvent(window.editor, event)
    qtbot.keyClicks(window.editor, "hao ")
    qtbot.keyClick(window.editor, Key.Key_Period, Qt.KeyboardModifier.KeypadModifier)
    assert window.editor.text() in ("niOK, 10 CATS.好.", "niOK, 10 CATS.号.")


def test_a_composed_character_follows_the_letters(window, qtbot):
    qtbot.keyClicks(window.editor, "caf")
    event = QInputMethodEvent()
    event.setCommitString("é")
    QApplication.sendEvent(window.editor, event)
    assert (window.editor.text(), window.input_method.view.preedit) == ("café", "")


def test_on_macos_ctrl_is_the_control_key(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    control, command = Qt.KeyboardModifier.MetaModifier, CTRL
    events = [QKeyEvent(QKeyEvent.Type.KeyPress, Key.Key_Backspace, held) for held in (control, command)]
    assert [*map(name_of, events)] == ["Ctrl+Backspace", "Meta+Backspace"]


def test_the_help_shows_every_command_with_the_users_keys():
    rows = {action: keys for keys, action in key_table(Settings(keys={"cancel": "F2"}, page_with_comma=True))}
    assert {command.description for command in COMMANDS.values() if command.keys} <= rows.keys()
    assert rows[COMMANDS["cancel"].description] == "F2"
    assert "," in rows[COMMANDS["next_page"].description]


def test_a_key_that_the_user_has_bound_goes_before_the_menus(window, session, qtbot):
    session.change(keys={"commit_as_typed": "F9"})
    with qtbot.waitActive(window):
        window.activateWindow()
    qtbot.keyClicks(window.editor, "nihao")
    qtbot.keyClick(window.editor, Key.Key_F9)
    assert (window.editor.text(), session.settings.why_panel) == ("nihao", True)


def test_the_why_panel_explains_the_end_of_a_long_composition(window, qtbot):
    qtbot.keyClicks(window.editor, "womenzhongyuxiabanlenimenxianzaiquna")
    qtbot.waitUntil(lambda: "现在去哪" in window.why.splits.accessibleDescription(), timeout=30_000)
    assert "wo men" not in window.why.splits.accessibleDescription()


def test_the_window_opens_before_the_engine_loads():
    script = """
import sys
from PySide6.QtWidgets import QApplication
import gui.window.launch
from gui.window.main_window import MainWindow
from imelm.composer.session import Session
application = QApplication([])
MainWindow(Session()).show()
print(sorted({"numpy", "onnxruntime"} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_the_why_panel_shows_its_failure_and_no_earlier_composition(window, qtbot, monkeypatch):
    qtbot.keyClicks(window.editor, "xian")
    qtbot.waitUntil(window.why.splits.isVisible, timeout=30_000)
    monkeypatch.setattr(Converter, "segmentations", lambda self: 1 / 0)
    qtbot.keyClicks(window.editor, " nihao")
    qtbot.waitUntil(lambda: "ZeroDivisionError" in window.why.hint.text(), timeout=30_000)
    assert not window.why.splits.isVisible()


def test_the_why_panel_catches_up_when_it_is_shown_again(window, session, qtbot):
    qtbot.keyClicks(window.editor, "xian")
    qtbot.waitUntil(window.why.splits.isVisible, timeout=30_000)
    session.change(why_panel=False)
    qtbot.keyClicks(window.editor, " nihao")
    session.change(why_panel=True)
    qtbot.waitUntil(lambda: "ni hao" in window.why.splits.accessibleDescription(), timeout=30_000)


def test_idle_work_follows_a_key_and_then_stops(window, qtbot, monkeypatch):
    answers = [True, True, False]
    monkeypatch.setattr(window.input_method.field, "idle", lambda: answers.pop(0))  # one call too many would raise
    qtbot.keyClicks(window.editor, "ni")
    assert len(answers) == 3
    qtbot.waitUntil(lambda: not answers)
    qtbot.wait(50)
