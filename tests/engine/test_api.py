import itertools
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import imelm
from imelm.assets import SHIPPED_MODEL
from imelm.errors import ModelError


def log_prob(text, context=""):
    return imelm.rank([text], context)[0].log_prob


def test_rank_gives_the_fp32_networks_values():
    best, other = imelm.rank(["西安在去哪", "现在去哪"])
    assert (best.text, other.text) == ("现在去哪", "西安在去哪")
    assert (best.log_prob, other.log_prob) == pytest.approx((-15.125, -25.947), abs=0.15)
    assert best.perplexity == math.exp(-best.log_prob / 4) == imelm.perplexity("现在去哪")


@given(st.lists(st.text(st.sampled_from("现在去哪，。 \nab1😀龘\0\ud800"), min_size=1, max_size=6), max_size=9))
def test_a_score_does_not_depend_on_the_other_candidates(texts):
    ranked = imelm.rank(iter(texts))
    assert set(ranked) == {imelm.rank([text])[0] for text in texts}
    ranked = imelm.rank(texts, complete=False)
    assert sorted(each.text for each in ranked) == sorted(texts)
    assert [each.log_prob for each in ranked] == sorted((log_prob(text) for text in texts), reverse=True)
    assert all(-math.inf < each.log_prob < 0 for each in ranked)


@pytest.mark.parametrize("head, tail", [("今天天气", "很好"), ("好吧…", "…再见"), ("花了59", "99元")])
def test_the_chain_rule_holds_across_the_context(head, tail):
    assert log_prob(head) + log_prob(tail, head) == pytest.approx(log_prob(head + tail))
    assert sum(imelm.surprises([head + tail])[0]) == pytest.approx(-log_prob(head + tail))


@pytest.mark.parametrize("noise", ["asdfghjk", "83749261", "。" * 8, " " * 8, "😀" * 8, "龘靐齉爩鱻麤龗灪", "a1b2c3d4"])
def test_noise_does_not_beat_a_sentence_as_long(noise):
    assert imelm.rank([noise, "他昨晚在厨房做饭"])[0].text == "他昨晚在厨房做饭"


@pytest.mark.parametrize(
    "right, wrong",
    [
        ("这件衣服的质量很好", "这件衣服的质量很"),
        ("我们明天下午去图书馆", "我们明天下午去"),
        ("他说他明天不来了。", "他说他明天不"),
        ("虽然下雨，他还是来了", "虽然下雨，"),
        ("我对语言很感兴趣", "我对语言很兴趣"),
        ("我对语言很感兴趣", "我对对语言很感兴趣"),
        ("妈妈回来了", "马吗回来了"),
        ("今天天气很好", "今天天气很好" + "好" * 30),
        ("谢谢观看", "谢谢谢谢谢谢谢谢谢谢谢谢谢谢谢谢谢谢"),
        ("今天天气很好。", "今天天气很好。。。。"),
        ("謝謝你的幫助", "射射你的幫助"),
    ],
)
def test_rank_prefers_the_whole_sentence(right, wrong):
    assert [each.text for each in imelm.rank([wrong, right])] == [right, wrong]


def test_openings_are_ranked_by_their_probability_alone():
    short, long = imelm.rank(["这件衣服的质量很好", "这件衣服的质量很"], complete=False)
    assert (short.text, short.score, long.score) == ("这件衣服的质量很", short.log_prob, long.log_prob)


def test_a_ranked_text_carries_its_surprises():
    [ranked] = imelm.rank(["現在 OK 去哪"], "他问：")
    assert [list(ranked.surprises)] == imelm.surprises([ranked.text], "他问：")
    assert (len(ranked.surprises), sum(ranked.surprises)) == (8, pytest.approx(-ranked.log_prob))


def test_every_function_reads_traditional_script_as_simplified():
    assert imelm.perplexity("謝謝你的幫助", "這次") == imelm.perplexity("谢谢你的帮助", "这次")
    assert imelm.surprises(["這個問題"], "關於") == imelm.surprises(["这个问题"], "关于")
    assert imelm.convert("shizi", "動物園裡的") == imelm.convert("shizi", "动物园里的")
    assert imelm.predict("中華人民") == imelm.predict("中华人民")


def test_a_known_latin_word_beats_a_jumble():
    assert imelm.rank(["我用Pyhtno写代码", "我用Python写代码"])[0].text == "我用Python写代码"


def test_convert_covers_all_keys_best_first():
    found = imelm.convert("xianzaiquna")
    assert (found[0].text, found[0].syllables) == ("现在去哪", ("xian", "zai", "qu", "na"))
    assert [c.log_prob for c in found] == sorted((c.log_prob for c in found), reverse=True)
    assert {c.ends[-1] for c in found} == {11}
    assert len({c.text for c in found}) == len(found)


@pytest.mark.parametrize("limit", [1, 10, 40])
def test_convert_fills_its_limit(limit):
    assert len(imelm.convert("shi", limit=limit)) == limit


@pytest.mark.parametrize(
    "written", ["NV HAI", "nǚhái", "nü3hai2", "nu:3 hai2", " nv’hai\n", "ｎｖｈａｉ", "nu\u0308\u030chai"]
)
def test_convert_takes_pinyin_as_people_write_it(written):
    assert imelm.convert(written)[0].text == "女孩"


def test_a_tone_digit_or_a_space_splits_syllables():
    assert imelm.convert("xi1an1")[0].text == imelm.convert("xi an")[0].text == "西安"


def test_capitals_that_are_not_pinyin_stay():
    assert imelm.convert("zhegeAPIhenhaoyong")[0].text == "这个API很好用"
    assert imelm.convert("Ni Hao") == imelm.convert("ni hao")


def test_the_text_after_the_cursor_counts_in_either_script():
    assert [imelm.convert("shi", "请把", after=after)[0].text for after in ("卷交上来", "情說清楚")] == ["试", "事"]


def test_predict():
    words = imelm.predict("中华人民", limit=3)
    assert words[0].text == "共和国"
    assert len(words) == 3
    assert 1 >= words[0].probability >= words[1].probability >= words[2].probability > 0


@pytest.mark.parametrize(
    "call, error, cause",
    [
        (lambda: imelm.rank("现在"), TypeError, "not one string"),
        (lambda: imelm.rank(["好", 3]), TypeError, "candidate 1 must be a string, not int"),
        (lambda: imelm.rank(None), TypeError, "iterable"),
        (lambda: imelm.rank([""]), ValueError, "empty"),
        (lambda: imelm.rank(["好"], None), TypeError, "context"),
        (lambda: imelm.rank(["好" * 10_001]), ValueError, "limit is 10,000"),
        (lambda: imelm.rank(itertools.repeat("好" * 1000)), ValueError, "too much"),
        (lambda: imelm.perplexity(""), ValueError, "empty"),
        (lambda: imelm.convert("ni好"), ValueError, "'好' is not a pinyin letter"),
        (lambda: imelm.convert("ni,hao"), ValueError, "','"),
        (lambda: imelm.convert("2024"), ValueError, "'2'"),
        (lambda: imelm.convert(" "), ValueError, "no keys"),
        (lambda: imelm.convert("a" * 1001), ValueError, "limit is 1,000"),
        (lambda: imelm.convert("a", limit=0), ValueError, "limit"),
        (lambda: imelm.convert("a", scheme="wubi"), ValueError, "scheme"),
        (lambda: imelm.Composer().press(""), ValueError, "a key is"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@pytest.mark.parametrize("kept, cause", [(None, "no such model"), (0, "damaged"), (100_000, "damaged")])
def test_a_bad_model_file_gets_one_line(tmp_path, capfd, kept, cause):
    path = tmp_path / "model.onnx"
    if kept is not None:
        path.write_bytes(SHIPPED_MODEL.read_bytes()[:kept])
    with pytest.raises(ModelError, match=cause) as raised:
        imelm.rank(["好"], model=path)
    assert "\n" not in str(raised.value)
    assert capfd.readouterr() == ("", "")


def test_threads_get_the_same_answers():
    def answer(keys):
        return imelm.convert(keys, "他说"), imelm.rank([keys, "你好"])

    inputs = ["nihao", "xianzaiquna", "zhrmghg", "shishi"] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, inputs)) == list(map(answer, inputs))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork")
@pytest.mark.parametrize("moment", ["import", "open"])
def test_a_child_that_is_forked_while_another_thread_loads_can_convert(moment):
    program = """
import os, signal, sys, threading, time
import imelm
under_way = threading.Event()
def pause():
    if not under_way.is_set():
        under_way.set()
        time.sleep(0.3)
if sys.argv[1] == "import":
    sys.addaudithook(lambda event, arguments: event == "import" and arguments[0] == "onnxruntime" and pause())
else:
    import imelm.lm.model
    imelm.lm.model.onnxruntime.disable_telemetry_events = pause
threading.Thread(target=lambda: imelm.convert("a")).start()
under_way.wait()
if os.fork() == 0:
    signal.alarm(30)
    print(imelm.convert("nihao")[0].syllables, flush=True)
    os._exit(0)
os.wait()
"""
    done = subprocess.run([sys.executable, "-c", program, moment], capture_output=True, text=True, check=True)
    assert done.stdout == "('ni', 'hao')\n"


def test_telemetry_is_off_before_the_runtime_loads_and_the_engine_stands_alone():
    program = """
import os, sys
os.environ["ORT_DISABLE_TELEMETRY"] = "0"
def audit(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print("at import", os.environ["ORT_DISABLE_TELEMETRY"])
    if event.startswith("socket.") and event != "socket.gethostname":
        print("network")
sys.addaudithook(audit)
import imelm.lm.model
runtime = imelm.lm.model.onnxruntime
runtime.disable_telemetry_events = lambda real=runtime.disable_telemetry_events: print("events off", real())
imelm.Composer().press("a")
print(sorted({"torch", "PySide6", "gui", "training"} & sys.modules.keys()))
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert output.splitlines() == ["at import 1", "events off None", "[]"]
