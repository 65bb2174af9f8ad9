"""The candidates that the language model does not write."""

import random
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from imelm.candidates.sources import symbols
from imelm.candidates.sources.arithmetic import evaluate
from imelm.candidates.sources.numbers import LONGEST, numbers
from imelm.candidates.sources.numerals import LARGEST, PLAIN, invoice_amount, reading
from imelm.candidates.sources.tables import Tables, load_tables
from imelm.errors import ModelError


@pytest.mark.parametrize(
    "amount, capitals",
    [
        ("1409.50", "壹仟肆佰零玖元伍角"),
        ("6007.14", "陆仟零柒元壹角肆分"),
        ("1680.32", "壹仟陆佰捌拾元零叁角贰分"),
        ("107000.53", "壹拾万柒仟元零伍角叁分"),
        ("16409.02", "壹万陆仟肆佰零玖元零贰分"),
        ("325.04", "叁佰贰拾伍元零肆分"),
        ("10", "壹拾元整"),
        ("100000001.00", "壹亿零壹元整"),
        ("100010000", "壹亿零壹万元整"),
        ("0.05", "伍分"),
        ("0", "零元整"),
        ("1.005", None),
    ],
)
def test_an_invoice_amount_follows_the_banks_rules(amount, capitals):
    assert invoice_amount(Decimal(amount)) == capitals


def value_of(text):
    for unit, size in zip("亿万千百十", (10**8, 10**4, 1000, 100, 10), strict=True):
        if unit in text:
            high, _, low = text.rpartition(unit)
            return value_of(high or "一") * size + value_of(low)
    return PLAIN.digits.index(text[-1]) if text else 0


@given(st.text("00017", min_size=1, max_size=len(str(LARGEST))))
def test_a_numeral_reads_back_as_its_number(digits):
    text = reading(Decimal(int(digits)))
    assert value_of(text) == int(digits)
    assert "零零" not in text and (text == "零" or not text.endswith("零"))


@pytest.mark.parametrize(
    "keys, texts",
    [
        ("0.1+0.2", ["0.3", "0.1+0.2=0.3", "叁角"]),
        ("2-3*-4/(1+1)=", ["8", "2-3*-4/(1+1)=8", "捌元整"]),
        ("1,200*15%", ["180", "1200*15%=180", "壹佰捌拾元整"]),
        ("2/3", ["0.666666666667", "2/3≈0.666666666667"]),
        ("2026.1.14", ["2026年1月14日", "二〇二六年一月十四日", "2026-01-14"]),
        ("1/3000", ["0.000333333333333", "1/3000≈0.000333333333333"]),
        *[(keys, []) for keys in ("1/0", "2**9", "(1", "1)", "3+", "2026.2.30", "9" * (LONGEST + 1))],
    ],
)
def test_sums_and_dates(keys, texts):
    assert [offer.text for offer in numbers(keys)] == texts


def test_a_large_product_is_exact():
    assert numbers("123456789123456789123456789*1.000000001")[0].text == "123456789246913578246913578.123456789"


def test_sums_agree_with_exact_arithmetic_and_no_keys_break_them():
    chance = random.Random(0)
    for _ in range(300):
        a, b, c = (f"{chance.uniform(1, 99):.2f}" for _ in range(3))
        assert evaluate(f"{a}-{b}/({c}+{a})") == Fraction(a) - Fraction(b) / (Fraction(c) + Fraction(a))
        assert all(offer.text for offer in numbers("".join(chance.choices("0019.,+-*/()%=", k=chance.randint(1, 9)))))


@pytest.mark.parametrize(
    "keys, text",
    [
        ("zan", "👍"),
        ("quanyi", "①"),
        ("oumiga", "ω"),
        ("pingfangmi", "㎡"),
        ("budengyu", "≠"),
        ("uwenwubei", "赟"),
        ("usandianshuimei", "渼"),
        ("ushuimei", "渼"),
        ("upszhh", "白"),
        ("beauti", "beautiful"),
        ("informa", "information"),
        ("Tomorr", "Tomorrow"),
        ("yijiujiubanian", "1998年"),
    ],
)
def test_it_is_on_the_first_page(typist, keys, text):
    assert text in typist().page_for(keys)


@pytest.mark.parametrize("keys", ["kaixin", "wulian", "yisheng", "paobu", "xiao", "hua"])
def test_a_page_has_at_most_two_emoji_and_no_gender_variants(typist, keys):
    emoji = [text for text in typist().page_for(keys) if ord(text[0]) > 0xFFFF]
    assert len(emoji) <= 2
    assert not any(sign in "".join(emoji) for sign in "♂♀👨👩")


def test_pinyin_in_mid_syllable_is_not_completed_as_english(typist):
    assert not any(text.isascii() and len(text) > 6 for text in typist().page_for("mandat"))


def test_every_group_opens_by_its_own_keys():
    groups = symbols.groups("")
    assert len({group.note for group in groups}) == len(groups) > 10
    assert all(symbols.group(group.note) for group in groups)
    assert load_tables().values("group", "shuxue") == load_tables().values("group", "sx")


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "tables").write_bytes(b"x" * 100)
    with pytest.raises(ModelError, match="damaged"):
        Tables(tmp_path / "tables")
