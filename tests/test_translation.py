import ast
import pickle
from pathlib import Path

import pytest

from gui.window.labels import CHOICE_LABELS
from imelm.translation import Notice, tr, use_language

ROOT = Path(__file__).parent.parent


@pytest.fixture
def chinese():
    use_language("zh_CN.UTF-8")
    yield
    use_language("")


def test_every_label_and_notice_has_its_chinese(chinese):
    trees = [
        ast.parse(path.read_text("utf-8")) for folder in ("gui", "imelm") for path in (ROOT / folder).rglob("*.py")
    ]
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args]
    texts = [call.args[0] for call in calls if getattr(call.func, "id", "") in ("tr", "Notice")]
    used = {text.value for text in texts if isinstance(text, ast.Constant)} | set(CHOICE_LABELS.values())
    assert len(used) > 100
    assert [text for text in used if tr(text) == text] == []


def test_a_notice_is_english_until_it_is_translated(chinese):
    notice = pickle.loads(pickle.dumps(Notice("Hid {}.", "{你好}")))
    assert (notice, notice.translated()) == ("Hid {你好}.", "已隐藏“{你好}”。")


def test_a_notice_inside_an_error_is_translated_too(chinese):
    assert Notice.of_error(ValueError(Notice("Hid {}.", "好"))).translated() == "已隐藏“好”。"
    assert Notice.of_error(ValueError("a {b}")).translated() == "a {b}"
