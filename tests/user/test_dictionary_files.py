import pytest

import imelm
from imelm.errors import InputError
from imelm.user.dictionaries import add_word, export_file, import_file
from imelm.user.records import Record

WORDS = {("女孩", "nv hai"), ("西安银行", "xi an yin hang")}
FILES = {
    "rime yaml": "# Rime\n---\nname: mine\nversion: '1'\n...\n\n女孩\tnv hai\t100\n西安银行\n",
    "rime yaml columns": "---\ncolumns:\n  - weight\n  - stem # shape\n  - code\n  - text\n...\n"
    "5%\tab\tnv hai\t女孩\n\t\txi an yin hang\t西安银行\n",
    "rime export": "女孩\tnv hai\t3\n西安银行\txi an yin hang\n",
    "rime userdb": "#@/db_name\tluna\nnv hai \t女孩\tc=3 d=1.2 t=45\nxi an yin hang \t西安银行\tc=1 d=1e-5 t=4\n",
    "libime": "女孩 nv'hai 0\n西安银行 xi'an'yin'hang -1.5\n",
    "ibus-libpinyin": "女孩 nv'hai 5\n西安银行 xi'an'yin'hang\n",
    "plain list": "女孩\n西安银行",
    "as people save it": "\ufeff# mine\r\n\r\n女孩  NǙ HÁI  # a note\r\n  西安银行\u3000xi1an1 yin2hang2 \r\n",
    "from a spreadsheet": '"女孩","nv hai",3\n西安银行;xi an yin hang;\n',
    "run together": "女孩 nühai\n西安银行 xianyinhang\n",
}


def imported(store, tmp_path, content, encoding="utf-8"):
    path = tmp_path / "dictionary.txt"
    path.write_bytes(content.encode(encoding))
    return import_file(store, path, encoding)


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_words(store, tmp_path, name):
    report = imported(store, tmp_path, FILES[name])
    assert (report.added, report.skipped) == (2, [])
    assert {record[:2] for record in store.records()} == WORDS
    assert imported(store, tmp_path, FILES[name]).summary == "0 added, 2 already known, 0 skipped"


def test_skipped_lines_are_reported_by_number(store, tmp_path):
    lines = [
        "---",
        "name: x",
        "...",
        "你好\tni hao",
        "你好\tni",
        "T恤\tti",
        "ni \t尼\tc=-1",
        "好\thao\tc=x",
        "好'; DROP--",
        "你 好",
    ]
    report = imported(store, tmp_path, "\n".join(lines))
    assert report.added == 1
    assert [number for number, _ in report.skipped] == [5, 6, 7, 8, 9, 10]
    assert "deleted" in dict(report.skipped)[7]


def test_a_file_in_two_encodings_is_refused_and_nothing_is_half_imported(store, tmp_path):
    path = tmp_path / "dictionary.txt"
    path.write_bytes("你好\n".encode() * 9 + "再见\n".encode("gbk"))
    with pytest.raises(InputError, match="not utf-8"):
        import_file(store, path)
    assert store.records() == []
    assert imported(store, tmp_path, FILES["plain list"], "gb18030").added == 2


def test_an_imported_word_may_have_a_reading_of_its_own(typist, store, tmp_path):
    imported(store, tmp_path, "甄曌\tzhen kong\n")
    assert "甄曌" in typist(user=store).page_for("zhenkong")


def test_readings_are_filled_in_by_word(store, tmp_path):
    imported(store, tmp_path, "人参\n的士\n了不得\n长江银行\n")
    assert {record.syllables for record in store.records()} == {
        "ren shen",
        "di shi",
        "liao bu de",
        "chang jiang yin hang",
    }


def test_a_traditional_dictionary_is_kept_in_simplified_script(store, tmp_path):
    assert imported(store, tmp_path, "中國\tzhong guo\n頭髮\ttou fa\n你好\tni hao\n").simplified
    assert {record.text for record in store.records()} == {"中国", "头发", "你好"}


@pytest.mark.parametrize(
    "content, cause",
    [
        ("工\ta\n东\tai\n胡\tde\n拉\tru\n", "not seem to hold pinyin"),
        ("---\nimport_tables:\n  - a\n...\n", "import_tables"),
    ],
)
def test_a_file_of_another_kind_is_refused(store, tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        imported(store, tmp_path, content)
    assert store.records() == []


def test_export_then_import_gives_the_same_store(typist, store, tmp_path):
    imported(store, tmp_path, FILES["rime export"])
    user = typist(user=store).type("nvhai<Space>zaijian<Ctrl+Delete><Escape>hello<Ctrl+Delete><Escape>")
    for _ in range(3):
        user.type("xi'an").pick("锡安")
    export_file(store, tmp_path / "all.txt")
    with imelm.UserStore(tmp_path / "other.sqlite") as other:
        assert import_file(other, tmp_path / "all.txt").skipped == []
        assert (other.records(), other.summary().weight) == (store.records(), store.summary().weight)
        assert other.habit("xi'an").text == "锡安"
    with pytest.raises(InputError, match="the store itself"):
        export_file(store, store.path)


def test_no_exported_cell_starts_a_formula(store, tmp_path):
    store.add([Record(mark + "好", "hao", 1) for mark in "+-@\"'#"] + [Record("=)", "", hidden=True)])
    export_file(store, tmp_path / "all.txt")
    _, *lines = (tmp_path / "all.txt").read_text("utf-8").splitlines()
    assert not [cell for line in lines for cell in line.split("\t") if cell[0] in '=+-@"']
    with imelm.UserStore(tmp_path / "other.sqlite") as other:
        import_file(other, tmp_path / "all.txt")
        assert other.records() == store.records()


def test_a_word_is_added_and_edited_by_hand(typist, store):
    added = add_word(store, " 甄瑋琪 ")
    assert typist(user=store).page_for("zhenweiqi")[0] == "甄玮琪"
    add_word(store, "甄炜琪", "zhēn wěi qí", replacing=added)
    assert store.records() == [added._replace(text="甄炜琪")]
    with pytest.raises(InputError, match="one syllable for each"):
        add_word(store, "甄玮琪", "zhen", replacing=store.records()[0])
    assert len(store.records()) == 1
