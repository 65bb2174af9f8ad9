import pytest

import imelm
from imelm.candidates.converter import Converter
from imelm.search.boundaries import likely_boundaries


@pytest.mark.parametrize(
    "keys, kept", [("zhongguo", {5, 8}), ("xian", {2, 4}), ("xi'an", {2, 3, 5}), ("zhgr", {1, 2, 3, 4})]
)
def test_every_split_of_good_pinyin_is_kept_and_loose_keys_are_searched_whole(keys, kept):
    found = set(likely_boundaries(keys, Converter().lattice, margin=0))
    assert kept <= found
    assert (1 in found) == (1 in kept)


@pytest.mark.parametrize("keys", ["xianzaiquna", "xi'an'shi", "womenyiqiqutushuguan", "fangan", "zhegebugxiuhaole"])
def test_final_keys_give_what_typing_them_gives(keys):
    typed = Converter()
    typed.set_keys(keys)
    assert imelm.convert(keys)[0].text == typed.sentences()[0].text
