"""Writing beyond plain prose, on the shipped model. The rows of real-text.tsv are model-written."""

import csv
from pathlib import Path

import pytest

import imelm

with Path(__file__).with_name("real-text.tsv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['kind']}-{row['keys']}")
def test_row(typist, row):
    settings = imelm.Settings(script=row["script"] or "simplified")
    user = typist(row["before"], row["after"], settings=settings).type(row["keys"])
    assert row["text"] in {"typed": [user.text], "first": user.page[:1], "page": user.page}[row["expect"]]


@pytest.mark.parametrize("before, keys, text", [("秋天樹上掛滿了紅紅的", "shizi", "柿子"), ("他剪短了頭", "fa", "髮")])
def test_traditional_context_is_understood(typist, before, keys, text):
    assert typist(settings=imelm.Settings(script="traditional")).page_for(keys, before)[0] == text


def test_a_character_that_is_traditional_as_it_stands_is_offered_too(typist):
    assert (
        typist(settings=imelm.Settings(script="traditional")).type("fan").pick("范").type("hou").pick("后").text
        == "范后"
    )


@pytest.mark.parametrize("keys", ["python3", "self.name", "os.path.join", "np.array", "README.md", "192.168.1.1"])
def test_a_programmers_names_stay_as_typed(typist, keys):
    assert typist().type(keys + "<Space>").text.strip() == keys
