from benchmarks.typing_sets import Row
from benchmarks.typist import extra_keys, two_as_one


def test_a_right_sentence_is_no_miss_and_a_rival_on_the_page_costs_nothing():
    assert extra_keys(Row("", "", "xianzaiquna", "现在去哪")) == []
    assert extra_keys(Row("", "", "xianzaiquna", "现在去那")) == [0, 0, 0]


def test_every_method_mends_a_miss_that_is_not_on_the_page():
    assert [0 < keys < 8 for keys in extra_keys(Row("", "", "xianzaiquna", "西安在去哪"))] == [True] * 3


def test_two_clauses_are_joined_without_their_comma():
    rows = [Row("a", "好。今天下雨，", "buchumen", "不出门"), Row("a", "好。今天下雨。", "buchumen", "不出门")]
    assert two_as_one(rows) == [Row("a", "好。", "jintianxiayubuchumen", "今天下雨不出门")]
