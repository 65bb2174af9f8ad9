"""Files from other input methods. Those in files/ are model-written."""

import shutil
import struct
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import imelm
from imelm.errors import InputError
from imelm.user.dictionaries import import_file
from imelm.user.dictionaries.cell_files import read_cell_file
from imelm.user.settings_file import load_settings, settings_path

FILES = Path(__file__).with_name("files")
PLACES = {"澜岫居": "lan xiu ju", "松榆里": "song yu li"}
MIXED = {"T恤": "T xu", "卡拉OK": "ka la O K", "3D打印": "san D da yin", "C盘": "C pan"}
MIXED |= {"列夫·托尔斯泰": "lie fu tuo er si tai", "kubectl": "K U B E C T L"}
NAMES = {"刘昇": "liu sheng", "陈淼": "chen miao", "张鈺": "zhang yu", "李喆": "li zhe", "王伟": "wang wei"}


def words_in(store):
    return {record.text: record.syllables for record in store.records()}


def shortcuts():
    return load_settings(settings_path()).shortcuts


def imported(store, tmp_path, content, name="dictionary.txt"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return import_file(store, tmp_path / name)


@pytest.mark.parametrize(
    "name, words, phrases, skipped",
    [
        ("windows-gbk.txt", PLACES, {}, []),
        ("windows-utf16.txt", PLACES, {}, []),
        ("baidu.txt", PLACES, {}, []),
        ("chinese-commas.txt", PLACES, {}, []),
        ("import-tables.dict.yaml", PLACES, {}, []),
        ("extra.dict.yaml", {"松榆里": "song yu li"}, {}, []),
        ("gboard.txt", {"澜岫居": "lan xiu ju"}, {"syl": "松榆里"}, []),
        ("sogou-phrases.txt", {}, {"sdyx": "收到，我尽快处理。", "dz": ["北京市海淀区", "上海市徐汇区"]}, []),
        ("custom_phrase.txt", {}, {"shh": "稍后回复您", "pg": "PostgreSQL", "budengyu": "≠"}, []),
        ("mixed-words.txt", MIXED, {}, []),
        ("spaced-words.txt", {"澜岫居": "lan xiu ju"}, {}, [2, 3]),
        ("variant-names.txt", NAMES, {}, []),
        ("traditional.txt", {"土著居民": "tu zhu ju min", "显著进步": "xian zhu jin bu"}, {}, []),
    ],
)
def test_file(store, name, words, phrases, skipped):
    for _ in range(2):
        report = import_file(store, FILES / name)
        assert (words_in(store), shortcuts(), [each.line for each in report.skipped]) == (words, phrases, skipped)
    assert (report.added, report.shortcuts) == (0, 0)


def test_a_surname_is_read_as_one(typist, store):
    import_file(store, FILES / "surnames.txt")
    user = typist(user=store)
    assert [user.page_for(f"{keys}weiming")[0][0] for keys in ("zeng", "shan", "xie", "qiu")] == list("曾单解仇")


@pytest.mark.parametrize(
    "content, words",
    [
        ("ce'shi 测试 1, ce'shi 1\nshen'lan 深蓝 2, shen'l 1 s'l 1\n", {"测试": "ce shi", "深蓝": "shen lan"}),  # QQ
        ("跨年\tkua'nian'\t1\nJira\t1\n", {"跨年": "kua nian", "Jira": "J I R A"}),  # Baidu for Windows
        ("T恤\tti xu\n3D打印\t3ddayin\n卡拉OK kalaok\n", {text: MIXED[text] for text in ("T恤", "3D打印", "卡拉OK")}),
        ("哪儿\tnar\n你好（ni hao）\n", {"哪儿": "na er", "你好": "ni hao"}),
        ("A 股\ta gu\nC++\n", {"A 股": "A gu", "C++": "C"}),
        ("小米 14\n大米 3\n", {"小米": "xiao mi", "大米": "da mi"}),
        ("劉昇\n昇華\n看著辦\n", {"刘昇": "liu sheng", "升华": "sheng hua", "看着办": "kan zhe ban"}),
    ],
)
def test_line(store, tmp_path, content, words):
    assert imported(store, tmp_path, content).skipped == []
    assert words_in(store) == words


def test_what_may_be_a_name_or_a_word_gets_both_readings(store, tmp_path):
    imported(store, tmp_path, "单喇叭\n")
    assert {record.syllables for record in store.records()} == {"dan la ba", "shan la ba"}


def test_a_traditional_file_keeps_its_own_forms(store, tmp_path):
    imported(store, tmp_path, "台中車站\n頭髮\n着急\n")
    assert store.forms() == {("台中车站", "traditional"): "台中車站"}


def test_sogou_phrases_may_have_comments_and_several_lines(store, tmp_path):
    content = "; 自定义短语\n\nqm,2=\n此致\n  敬礼\n\nqm,1=张三\nrq,1=#$year年\nq1,1=一\n"
    assert [each.line for each in imported(store, tmp_path, content).skipped] == [8, 9]
    assert shortcuts() == {"qm": ["张三", "此致\n  敬礼"]}


@pytest.mark.parametrize("opening", ["#@/db_name\tcustom_phrase.txt\n", "PostgreSQL\tdy\t-1\nApp Store\tdy\t-2\n"])
def test_rime_phrases_are_ordered_by_weight_whatever_the_file_is_called(store, tmp_path, opening):
    imported(store, tmp_path, opening + "≥\tdy\t1\n# no comment\n#号\tdy\t2\n")
    assert shortcuts()["dy"][:2] == ["#号", "≥"]


def test_a_missing_table_is_reported_and_the_rest_is_imported(store, tmp_path):
    report = import_file(store, Path(shutil.copy(FILES / "import-tables.dict.yaml", tmp_path)))
    assert (report.added, report.skipped[0].line) == (1, 5)
    assert "extra.dict.yaml" in report.skipped[0].reason


def test_tables_that_name_each_other_are_read_once(store, tmp_path):
    report = imported(store, tmp_path, "---\nimport_tables: [a, 'a']  # both\n...\n你好\n", "a.dict.yaml")
    assert (report.added, report.known) == (1, 0)


@pytest.mark.parametrize(
    "data, name, cause",
    [
        (b"biptbdsw\1\0", "travel.bin", "Baidu dictionary.*imewlconverter"),
        (b"mschxudp\2\0", "phrases.dat", "Microsoft Pinyin"),
        (b"PK\3\4\0", "PersonalDictionary.zip", "unpack it"),
        (b"PK\3\4\0", "words.xlsx", "save it as CSV"),
        (b"[project]\nname = 1\napi\n", "other.toml", "no word that can be read"),
        (b"ab\0\0\0\0\1\0\0", "other.bin", "binary file|not UTF-8"),
    ],
)
def test_a_file_of_another_kind_is_refused_by_name(store, tmp_path, data, name, cause):
    with pytest.raises(InputError, match=cause):
        imported(store, tmp_path, data, name)


def cell_file():
    def field(data):
        return struct.pack("<H", len(data)) + data

    syllables, groups = ["lan", "xiu", "ju", "pan"], {(0, 1, 2): ["澜岫居", "蓝袖菊"], (24, 3): ["U盘"]}
    data = (b"\x40\x15\0\0DCS\1".ljust(0x120, b"\0") + struct.pack("<II", 2, 3)).ljust(0x1540, b"\0")
    data += struct.pack("<I", len(syllables))
    data += b"".join(struct.pack("<H", n) + field(each.encode("utf-16-le")) for n, each in enumerate(syllables))
    for indices, words in groups.items():
        data += struct.pack("<H", len(words)) + field(struct.pack(f"<{len(indices)}H", *indices))
        data += b"".join(field(word.encode("utf-16-le")) + field(bytes(10)) for word in words)
    return data


def test_a_cell_dictionary_is_read_whatever_follows_its_words(store, tmp_path):
    assert imported(store, tmp_path, cell_file() + "DELTBL".encode("utf-16-le"), "places.scel").skipped == []
    assert words_in(store) == {"澜岫居": "lan xiu ju", "蓝袖菊": "lan xiu ju", "U盘": "U pan"}


def test_a_cell_dictionary_that_is_cut_short_is_refused():
    data = cell_file()
    for end in (4, 0x122, *range(0x1540, len(data))):
        with pytest.raises(InputError, match="cut short"):
            list(read_cell_file(data[:end], Path("places.scel")))


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.integers(0x120, 0x123) | st.integers(0x1540, len(cell_file()) - 1), st.integers(0, 255)))
def test_a_damaged_cell_dictionary_gives_words_or_a_clear_error(tmp_path, damage):
    data = bytes(damage.get(place, byte) for place, byte in enumerate(cell_file()))
    with imelm.UserStore(tmp_path / "words.sqlite") as store:
        before = store.records()
        try:
            report = imported(store, tmp_path, data, "places.qcel")
            assert len(store.records()) == len(before) + report.added
        except InputError as error:
            assert "places.qcel" in str(error)
            assert store.records() == before


def test_words_with_letters_digits_and_dots_can_be_typed(typist, store, tmp_path):
    imported(store, tmp_path, "Z盘\n4K甄选\n甄玮·琪铖\nKubeZhen\n")
    user = typist(user=store)
    for keys, text in [
        ("zpan", "Z盘"),
        ("sikzhenxuan", "4K甄选"),
        ("zhenweiqicheng", "甄玮·琪铖"),
        ("kubezhen", "KubeZhen"),
    ]:
        assert text in user.page_for(keys)
