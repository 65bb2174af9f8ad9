from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCompleter, QDialog, QLineEdit, QTableWidgetItem, QTabWidget

from gui.window.settings_dialog import SettingsDialog
from gui.window.words_dialog import WordsDialog
from imelm.user.settings_file import load_settings

Key = Qt.Key


def shown(dialog, qtbot):
    dialog.show()
    qtbot.waitUntil(lambda: QApplication.activeWindow() is dialog)
    return dialog


def rows_of(table):
    return [[table.item(row, column).text() for column in range(3)] for row in range(table.rowCount())]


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


def test_words_are_imported_and_removed_in_the_window(window, session, store, qtbot, tmp_path):
    (tmp_path / "words.txt").write_text("甄玮琪\n<i>x</i>\n", "utf-8")
    dialog = WordsDialog(session, window)
    dialog.import_from(tmp_path / "words.txt")
    qtbot.waitUntil(lambda: dialog.table.rowCount() == 1, timeout=30_000)
    assert "line 2" in dialog.report.toPlainText()
    dialog.table.selectAll()
    dialog.remove_selected()
    qtbot.waitUntil(lambda: dialog.table.rowCount() == 0, timeout=10_000)
    assert store.records() == []


def test_a_shortcut_is_typed_with_imelm_and_teaches_nothing(window, session, store, qtbot):
    dialog = shown(SettingsDialog(session, window), qtbot)
    table = dialog.controls["shortcuts"]
    dialog.findChild(QTabWidget).setCurrentWidget(table.parentWidget())
    table.setFocus()
    table.setCurrentCell(0, 0)
    for key in [*"dz", Key.Key_Tab, *"beijing hao", Key.Key_Return, Key.Key_Return]:
        qtbot.keyClick(QApplication.focusWidget(), key)
        qtbot.wait(1)  # the table opens and closes its editors through the event queue
    assert session.settings.shortcuts == {"dz": "北京hao"}
    table.setItem(1, 0, QTableWidgetItem("dz"))
    table.setItem(1, 1, QTableWidgetItem("上海"))
    assert load_settings(session.settings_file).shortcut_texts("dz") == ("北京hao", "上海")
    assert (store.records(), window.editor.text()) == ([], "")


def test_a_field_with_completions_gets_every_key(window, qtbot):
    field = QLineEdit(dialog := QDialog(window))
    field.setCompleter(QCompleter(["北京大学"], field))
    shown(dialog, qtbot)
    qtbot.keyClicks(field, "beijing ")
    assert QApplication.activePopupWidget()
    for key in "nihao ":
        qtbot.keyClick(QApplication.activePopupWidget() or field, key)
    assert field.text() == "北京你好"


def test_habits_are_set_in_the_dialog(window, session, qtbot):
    dialog = SettingsDialog(session, window)
    dialog.controls["language_key"].setCurrentText("Ctrl")
    dialog.controls["punctuation"].setItem(0, 0, QTableWidgetItem("/"))
    dialog.controls["punctuation"].setItem(0, 1, QTableWidgetItem("、"))
    qtbot.keyClicks(window.editor, "nihao/")
    qtbot.keyClick(window.editor, Key.Key_Control)
    qtbot.keyClicks(window.editor, "ok")
    assert window.editor.text() == "你好、ok"
    assert dialog.controls["scheme"].findData("own") < 0  # the file describes none


def test_a_word_is_added_and_edited_and_its_uses_are_counted_truly(window, session, qtbot):
    qtbot.keyClicks(window.editor, "shizi")
    page = [candidate.text for candidate in window.input_method.view.candidates]
    qtbot.keyClicks(window.editor, str(page.index("石子") + 1))  # a correction, which weighs as many uses
    dialog = shown(WordsDialog(session, window), qtbot)
    qtbot.waitUntil(lambda: [row[2] for row in rows_of(dialog.table)] == ["1"], timeout=30_000)
    dialog.word.setFocus()
    qtbot.keyClicks(dialog.word, "yinhang ")
    assert dialog.word.text() == "银行"
    dialog.add.click()
    qtbot.waitUntil(lambda: rows_of(dialog.table) == [["银行", "yin hang", "0"]], timeout=30_000)
    dialog.table.selectRow(0)
    dialog.edit_selected()
    dialog.pinyin.setFocus()
    dialog.pinyin.selectAll()
    qtbot.keyClicks(dialog.pinyin, "yin xing")
    dialog.add.click()
    qtbot.waitUntil(lambda: rows_of(dialog.table) == [["银行", "yin xing", "0"]], timeout=30_000)
