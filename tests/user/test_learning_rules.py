"""Each rule of learning by itself, from choices that do not depend on the model where that can be."""

from dataclasses import replace

import pytest

from imelm.candidate import Candidate, Choice
from imelm.user.learner import Learner
from imelm.user.records import Record

NAME = "甄玮琪"


def choice(spelt, passed_over=None, words=None):
    """`spelt` is the text and its syllables. It was picked if something else stood there."""
    text, *syllables = spelt.split()
    words = tuple(text) if words is None else words
    candidate = Candidate(text, 0, tuple(syllables), tuple(range(1, len(syllables) + 1)), words=words)
    return Choice(candidate, text, "".join(syllables), passed_over or text, picked=bool(passed_over))


def counts(store):
    return {record.text: (record.uses, record.bonus) for record in store.records()}


def test_accepting_a_word_makes_it_likelier(typist, store):
    user = typist(user=store)
    rare = user.page_for("gongshi")[2]
    for _ in range(8):
        Learner(store).learn([choice(f"{rare} gong shi")])
    assert user.page_for("gongshi")[0] == rare


def test_one_correction_puts_a_word_first_and_counts_as_one_use(typist, store):
    user = typist(user=store)
    rare = user.page_for("gongshi")[2]
    user.type("gongshi").pick(rare)
    assert user.page_for("gongshi")[0] == rare
    assert counts(store) == {rare: (1, 9)}


def test_one_stray_pick_does_not_displace_a_word_that_was_always_accepted(typist, store):
    user = typist(user=store)
    usual, _, stray, *_ = user.page_for("gongshi")
    for _ in range(4):
        user.composer.set_context("")
        user.type("gongshi<Space>")
    user.type("gongshi").pick(stray)
    assert counts(store) == {usual: (4, 0), stray: (1, 0)}
    assert user.page_for("gongshi")[0] == usual


def test_of_an_accepted_sentence_only_the_words_are_counted(store):
    Learner(store).learn([choice("我明天用API去银行 wo ming tian yong api qu yin hang")])
    assert counts(store) == {"明天": (1, 0), "银行": (1, 0)}


def test_a_pinned_word_is_a_correction(store):
    Learner(store).learn([choice("请把 qing ba"), choice("试卷 shi juan", "诗卷"), choice("交上来 jiao shang lai")])
    assert counts(store)["试卷"] == (1, 9)
    assert not any(record.bonus for record in store.records() if record.text != "试卷")


def test_a_word_that_the_search_offered_whole_is_learned_whole(store):
    Learner(store).learn([choice("找曾晓敏 zhao zeng xiao min", words=("找", "曾晓敏"))])
    assert counts(store) == {"曾晓敏": (1, 0)}


def test_an_own_word_is_counted_inside_a_sentence_whatever_was_looked_up(store):
    store.add([Record(NAME, "zhen wei qi", 1)])
    Learner(store).learn([choice(f"和{NAME}去 he zhen wei qi qu")])
    assert counts(store) == {NAME: (1, 0)}


@pytest.mark.parametrize("spelt", ["我怀孕了 wo huai yun le", "甄玮琪铖荻 zhen wei qi cheng di"])
def test_a_picked_sentence_is_neither_kept_nor_hidden_for_good(store, spelt):
    learner, picked = Learner(store), choice(spelt, spelt.split()[0])
    learner.learn([picked])
    learner.forget(picked.candidate, lasting=True)
    assert learner.hides(picked.candidate.text)
    assert picked.candidate.text not in counts(store)
    learner.learn([picked])
    assert not learner.hides(picked.candidate.text)


def test_a_long_run_of_corrected_characters_is_no_name(store):
    spelt = "艾 ai,荻 di,玛 ma,娜 na,丝 si,铖 cheng,甄 zhen"
    Learner(store).learn([choice(each, "某") for each in spelt.split(",")])
    assert max(map(len, counts(store))) == 1


def test_a_common_character_is_part_of_a_name_between_two_others(store):
    Learner(store).learn(
        [choice("给 gei"), choice("甄 zhen", "真"), choice("小 xiao"), choice("琪 qi", "起"), choice("的 de")]
    )
    assert counts(store)["甄小琪"] == (1, 9)


def test_a_short_name_that_is_spelt_out_is_kept_whole(store):
    Learner(store).learn([choice("于 yu"), choice("和 he"), choice("铖 cheng", "成")])
    assert "于和铖" in counts(store)


def test_what_is_not_learnable_is_not_learned(store):
    Learner(store).learn([replace(choice("石狮 shi shi", "实施"), learnable=False)])
    assert counts(store) == {}


def test_a_habit_takes_three_picks_and_belongs_to_its_scheme(store):
    learner = Learner(store)
    for _ in range(3):
        assert learner.habit("bj") is None
        learner.learn([replace(choice("背景 bei jing", "北京"), keys="bj")])
        learner.refresh()
    assert learner.habit("bj").text == "背景"
    learner.scheme = "xiaohe"
    assert learner.habit("bj") is None


def test_several_commits_can_be_taken_back_once(store):
    learner = Learner(store)
    learner.learn([choice("你好 ni hao")])
    store.hide("石狮")
    before = store.records()
    undos = [learner.learn([choice("你好 ni hao")]), learner.learn([choice("石狮 shi shi", "实施")])]
    learner.undo_last()
    learner.take_back(undos)
    learner.take_back(undos)
    assert (store.records(), store.summary().weight) == (before, 1)


def test_a_latin_word_is_kept_from_its_second_use(store, file_bytes):
    for word in ("Kubectl", "hunter2", "hunter2", "me@home", "me@home"):
        Learner(store).learn_latin(word)
    assert store.records() == []
    assert b"KUBECTL" not in file_bytes(store).upper().replace(b" ", b"")
    learner = Learner(store)
    for uses in (2, 3):
        learner.learn_latin("Kubectl")
        assert counts(store) == {"Kubectl": (uses, 0)}
    learner.refresh()
    word = learner.latin_words["kubectl"]
    assert word.text == "Kubectl"
    assert learner.forget(Candidate(word.text, 0, ("kubectl",), (7,)), lasting=True)
    assert (store.records(), learner.latin_words) == ([], {})


def test_a_pick_for_the_first_keys_makes_no_habit(store):
    Learner(store).learn([choice("石狮 shi shi", "实施"), choice("很远 hen yuan")])
    assert not any(record.habits for record in store.records())


@pytest.mark.parametrize(
    "choices",
    [
        [("明天 ming tian",), ("甄 zhen",), ("琪 qi",)],  # nothing was corrected
        [("试卷 shi juan", "诗卷"), ("石狮 shi shi", "实施")],  # two words
    ],
)
def test_not_every_run_is_a_name(store, choices):
    Learner(store).learn([choice(*each) for each in choices])
    assert max(map(len, counts(store))) == 2 and "甄琪" not in counts(store)


def test_a_name_that_is_picked_whole_is_kept_without_its_characters(store):
    Learner(store).learn([choice("曾小敏 zeng xiao min", "增小民", words=()), choice("来了 lai le")])
    assert counts(store) == {"曾小敏": (1, 9)}
    Learner(store).learn([choice("曾小明 zeng xiao ming", "增小名", words=())])
    assert store.has_habit("曾小明")


def test_a_character_with_a_habit_is_among_the_words(store):
    Learner(store).learn([choice("她 ta", "她")])
    assert [(record.text, len(record.habits)) for record in store.records()] == [("她", 1)]


def test_two_stray_picks_end_a_habit_and_one_does_not(store):
    habits = []
    for text in ["石狮"] * 3 + ["逝世"] * 2:
        Learner(store).learn([choice(f"{text} shi shi", "实施")])
        habits.append(store.habit("shishi") is not None)
    assert habits == [False, False, True, True, False]


def test_a_word_on_its_way_to_a_habit_gains_from_being_taken_by_its_number(typist, store):
    user = typist(user=store)
    rare = user.page_for("gongshi")[2]
    for _ in range(3):
        user.type("gongshi").pick(rare)
    assert store.habit("gongshi").text == rare


def test_ctrl_delete_ends_a_habit_but_hides_a_listed_word_that_was_only_used(store):
    learner, used, picked = Learner(store), choice("你好 ni hao"), choice("石狮 shi shi", "实施")
    learner.learn([used])
    learner.learn([picked])
    assert [learner.forget(each.candidate, lasting=True) for each in (used, picked)] == [False, True]
    assert (store.hidden(), store.has_habit("石狮")) == ({"你好"}, False)
    store.remove(["你好"])
    learner.refresh()
    assert not learner.hides("你好")


def test_a_hidden_latin_word_comes_back_when_it_is_chosen(store):
    learner, hello = Learner(store), choice("hello hello")
    learner.forget(hello.candidate, lasting=True)
    assert store.hidden() == {"hello"}
    learner.learn([hello])
    assert store.hidden() == set()


def test_imported_counts_break_ties_and_a_long_history_dilutes_a_use(store):
    learner = Learner(store)

    def log_probs():
        learner.refresh()
        return {word.text: word.log_prob for word in learner.words(["zhen", "qi"])}

    store.add([Record("甄琪", "zhen qi", 1), Record("甄琦", "zhen qi", 10**6), Record("甄祺", "zhen qi", uses=1)])
    before = log_probs()
    assert before["甄琪"] < before["甄琦"] < before["甄祺"]
    store.add([Record("你好", "ni hao", uses=5000)])
    assert log_probs()["甄祺"] < before["甄祺"] - 1
