"""shuangpin.tsv holds the codes that libime 1.0.16 accepts; for Sogou, those of rime-ice's layout."""

import csv
from pathlib import Path

import pytest

import imelm
from imelm.pinyin.lexicon import load_lexicon
from imelm.pinyin.schemes import SCHEMES

with Path(__file__).with_name("shuangpin.tsv").open(encoding="utf-8") as file:
    PUBLISHED = list(csv.DictReader(file, delimiter="\t"))
LAYOUTS = [name for name in SCHEMES if name != "pinyin"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_syllable_has_its_published_codes(layout):
    assert [row["syllable"] for row in PUBLISHED] == load_lexicon().syllables
    for row in PUBLISHED:
        syllable, published = row["syllable"], set(row[layout].split())
        if layout in ("abc", "ziguang") and syllable[0] in "aeo":
            # libime lets any layout spell these out, but here a and e are the keys of zh and ch.
            published.discard(syllable)
        ours = set(SCHEMES[layout].codes(syllable))
        assert ours and ours >= published, syllable


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_code_of_ours_takes_another_syllables_published_one(layout):
    for row in PUBLISHED:
        for code in set(SCHEMES[layout].codes(row["syllable"])) - set(row[layout].split()) if row[layout] else ():
            assert not [other for other in PUBLISHED if code in other[layout].split()], code


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_sentence_converts(layout):
    codes = {row["syllable"]: row[layout].split() for row in PUBLISHED}
    keys = "".join(codes[syllable][-1] for syllable in ["zhong", "guo", "de", "nv", "er", "fei", "chang", "ke", "ai"])
    assert imelm.convert(keys, scheme=layout)[0].text == "中国的女儿非常可爱"
