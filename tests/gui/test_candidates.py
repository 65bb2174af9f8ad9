import random

import pytest
from PySide6.QtCore import Qt

from gui.window.candidate_cells import TOGGLE_GRID, Role
from gui.wording import captions
from imelm.candidate import Candidate
from imelm.composer.view import View

Key = Qt.Key


def cells(window, role):
    return [cell for cell in window.input_method.bar.cells if cell.role is role]


def click(window, qtbot, cell):
    qtbot.mouseClick(window.input_method.bar, Qt.MouseButton.LeftButton, pos=cell.box.center())


def test_a_long_rival_is_cut_to_where_it_differs():
    def whole(text, doubtful=()):
        return Candidate(text, 0, (), (9,), confidence=tuple(0.5 if c in doubtful else 1 for c in text))

    page = [whole("我今天下午要查健全失败的原因和时间", "健全"), whole("我今天下午要查鉴权失败的原因和时间")]
    first, rival = captions(View(candidates=page))
    assert (first.text, first.marks) == (page[0].text, [(7, 9)])
    assert (rival.text, rival.marks) == ("…要查鉴权失败…", [(3, 5)])


def test_turning_the_page_opens_a_grid_in_which_any_candidate_can_be_clicked(window, qtbot):
    qtbot.keyClicks(window.editor, "shi=")
    assert "2" in [cell.text for cell in cells(window, Role.BUTTON)]
    grid = cells(window, Role.FIRST) + cells(window, Role.CANDIDATE)
    assert len(grid) == 35
    assert "".join(cell.label for cell in grid) == "".join(cell.label for cell in grid[7:14]) == "1234567"
    toggle = next(cell for cell in cells(window, Role.BUTTON) if cell.action == TOGGLE_GRID)
    click(window, qtbot, toggle)
    assert len(cells(window, Role.CANDIDATE)) == 7
    click(window, qtbot, cells(window, Role.BUTTON)[-1])
    click(window, qtbot, grid[30])
    assert window.editor.text() == grid[30].text


def test_the_sentence_shows_with_its_focus_and_its_confidences(window, qtbot):
    qtbot.keyClicks(window.editor, "tamingtianqubeijing")
    qtbot.keyClick(window.editor, Key.Key_Tab)
    view, [sentence] = window.input_method.view, cells(window, Role.SENTENCE)
    assert (sentence.text, sentence.focus) == (view.sentence, view.focus)
    qtbot.waitUntil(lambda: [cell.fill for cell in window.why.characters.cells] == list(view.confidence))
    assert not window.grab().isNull()
    click(window, qtbot, next(cell for cell in window.input_method.bar.cells if cell.text == "它"))
    assert window.editor.text() == ""
    qtbot.keyClick(window.editor, Key.Key_Space)
    assert window.editor.text() == "它明天去北京"


def test_a_character_that_is_looked_up_shows_its_pinyin(window, qtbot):
    qtbot.keyClicks(window.editor, "uniuniuniu")
    assert ("犇", "bēn") in [(cell.text, cell.note) for cell in window.input_method.bar.cells]


@pytest.mark.parametrize("font_size", [8, 48])
def test_whatever_is_typed_can_be_drawn_inside_the_window(window, session, qtbot, font_size):
    session.change(font_size=font_size)
    chance, bar = random.Random(font_size), window.input_method.bar
    texts = [*"womenxianzaiquna zhege API v12.5 v uniu main.py kaixin = = ' 2 , @".split(), "shi" * 20]  # noqa: SIM905
    keys = [Key.Key_Tab, Key.Key_Tab, Key.Key_Left, Key.Key_Down, Key.Key_Backspace, Key.Key_Space, Key.Key_Escape]
    for _ in range(30):
        qtbot.keyClicks(window.editor, chance.choice(texts))
        qtbot.keyClick(window.editor, chance.choice(keys))
        if bar.isVisible():
            assert not bar.grab().isNull()
            assert window.centralWidget().geometry().contains(bar.geometry())
            click(window, qtbot, chance.choice(bar.cells))
    assert not window.modes.currentMessage()  # a key that failed would be reported there
