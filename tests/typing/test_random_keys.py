import random
import string

import pytest

import imelm
from imelm.composer.modes.composing import MAX_COMPOSITION
from imelm.pinyin.schemes import SCHEMES
from imelm.user.settings import CHOICES

NAMED = "Space Enter Escape Backspace Ctrl+Backspace Delete Ctrl+Delete Left Right Home End Tab Shift+Tab Up Down"
NAMED += " PageUp PageDown Shift Shift+Space Ctrl+. Ctrl+V F5 Ctrl+Left Ctrl+Right Ctrl+Shift+F Decimal"
ANY_KEY = [*string.ascii_lowercase * 4, *"aeiou" * 8, *string.digits, *string.punctuation, *"AZé好", *NAMED.split() * 2]
HARMLESS = [*string.ascii_lowercase, *"aeiou" * 3, "'", "Left", "Right", "Home", "End", "Backspace", "Delete"]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_key_breaks_the_composer(scheme, store):
    chance = random.Random(scheme)
    settings = imelm.Settings(scheme=scheme, script=chance.choice(CHOICES["script"]), page_size=chance.randint(3, 9))
    composer = imelm.Composer(user=store, settings=settings)
    composer.can_erase, own = True, 0  # characters before the cursor that the Composer wrote
    for _ in range(400):
        before, key = composer.view, chance.choice(ANY_KEY)
        view = composer.press(key)
        assert 0 <= view.caret <= len(view.preedit)
        assert view.highlight < max(len(view.candidates), 1) <= settings.page_size
        assert view.preedit.replace("'", "") == view.typed.replace("'", "")
        assert "not being learned" not in view.notice
        assert len(view.confidence) == len(view.sentence) >= (view.focus or (0, 0))[1]
        assert view.erase <= own
        own = own - view.erase + len(view.commit) if view.handled or view.preedit else 0
        if before.typed and not view.typed and not view.commit:
            assert key in ("Escape", "Backspace", "Ctrl+Backspace", "Delete"), "the preedit vanished"


@pytest.mark.parametrize("seed", range(8))
def test_no_letter_is_lost_or_doubled(seed):
    """The preedit must follow a plain line editor, also through a choice that is taken back."""
    chance, composer, line, caret = random.Random(seed), imelm.Composer(), "", 0
    for key in chance.choices(HARMLESS, k=80):
        view = composer.press(key)
        if len(key) == 1 and (key != "'" or line[:caret][-1:].isalpha()):
            line, caret = line[:caret] + key + line[caret:], caret + 1
        elif key == "Delete" or (key == "Backspace" and caret):
            caret -= key == "Backspace"
            line = line[:caret] + line[caret + 1 :]
        caret = {"Left": caret - 1, "Right": caret + 1, "Home": 0, "End": len(line)}.get(key, caret)
        caret, line = caret - (len(line) - len(line.lstrip("'"))), line.lstrip("'")
        caret = min(max(caret, 0), len(line))
        assert (view.typed, view.typed_caret) == (line, caret)
        partial = [place for place, c in enumerate(view.candidates) if c.ends[-1] < len(line)]
        if partial and not view.focus and chance.random() < 0.1:
            chosen = view.candidates[partial[0]]
            assert composer.select(partial[0]).typed == chosen.text + line[chosen.ends[-1] :]
            assert composer.press("Backspace").typed == line
            caret = len(line)
    assert composer.flush().commit == line


def test_a_composition_past_the_limit_is_refused_and_kept(typist):
    user = typist().type("A" * (MAX_COMPOSITION + 1))
    assert str(MAX_COMPOSITION) in user.view.notice
    assert user.type("<Enter>").text == "A" * MAX_COMPOSITION


@pytest.mark.parametrize("seed", range(12))
def test_mending_loses_no_key(small_model, seed):
    chance, composer = random.Random(seed), imelm.Composer()
    moves = ["Tab", "Tab", "Shift+Tab", "Left", "Left", "Home", "End", "Ctrl+Left", "Backspace", "Delete", "'"]
    for keys in chance.choices([*zip(moves), "xian", "zai", "jianquan", "ta", "maiyao", "women"], k=25):
        for key in keys:
            view = composer.press(key)
        if view.focus and chance.random() < 0.7:
            typed, view = view.typed, composer.select(chance.randrange(len(view.candidates)))
            assert (view.typed, view.commit) == (typed, "")
            assert view.focus or view.candidates[0].ends[-1] == len(typed)
    while view.focus:
        view = composer.press("Escape")
    assert composer.press("Space").commit == view.sentence


@pytest.mark.parametrize("seed", range(3))
def test_idle_work_changes_no_view(tmp_path, seed):
    chance = random.Random(seed)
    keys = chance.choices(["wo", "men", "xian", "zai", "q", "shi", "de", " ", "2", ",", ["Backspace"], ["Tab"]], k=25)
    with imelm.UserStore(tmp_path / "a") as first, imelm.UserStore(tmp_path / "b") as second:
        plain, idling = imelm.Composer(user=first), imelm.Composer(user=second)
        for key in (key for group in keys for key in group):
            for _ in range(chance.choice([0, 1, 3, 99])):
                idling.idle()
            assert idling.press(key) == plain.press(key)
        assert first.records() == second.records()


@pytest.mark.parametrize("seed", range(40))
def test_an_address_comes_out_as_it_was_typed(typist, small_model, seed):
    chance = random.Random(seed)
    name = "".join(
        chance.choices(["li", "si", "han", "x", "2", "88", ".xu", "_", "_Ta", "-de"], k=chance.randint(0, 3))
    )
    path = "".join(chance.choices("ab/?=&#:1%", k=chance.randint(0, 5)))
    address = f"xu{name}@{chance.choice(['163', 'mian', 'ta.hao'])}.com/{path}"
    assert typist().type(f"hao<Space>{address}<Space>").text == f"好{address}"
