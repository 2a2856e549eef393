from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.text.sentences import split
from opinery.text.terms import lemma, negates, term

PIECES = [
    "部屋",
    "は",
    "広く",
    "ない",
    "です",
    "ｶﾞ",
    "Ｗｉ",
    "。",
    "「",
    "」",
    "！",
    " ",
    "\u3000",
    "\n",
    "<br>",
    "ー",
    "😢",
    "\0",
    "ok",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40).map("".join)


def forms(text, language="ja"):
    return [word.form for sentence in split(text, language) for word in sentence]


@pytest.mark.parametrize(
    "expected",
    [
        "朝食 が 美味しかったです",
        "リモコン は 使えません",
        "すぐ 壊れてしまった",
        "廊下 は 静かではなかった",
        "広くて 良い",
        "値段 が 高すぎる",
    ],
)
def test_a_word_holds_its_endings(expected):
    assert forms(expected.replace(" ", "")) == expected.split()
    assert forms(" ".join(expected.replace(" ", ""))) == expected.split()
    assert forms(expected.replace(" ", ""), "en") == expected.split()


@pytest.mark.parametrize(
    "expected",
    [
        ["安い！！", "軽い♪", "また買う。", "以上"],
        ["店員に「まだですか？遅い。」と言った。", "残念"],
        ["美味しかったです", "また来ます"],
        ["すぐ切れる😢", "画面は良い"],
        ["評価は★★★です。", "重さは1.5キロ"],
        ["「閉じ忘れ。", "次の文"],
    ],
)
def test_sentence_ends(expected):
    text = "".join(expected)
    assert [text[words[0].start : words[-1].end] for words in split(text, "ja")] == expected


def test_widths_are_normalised_and_offsets_are_the_originals():
    text = "ﾊﾞｯﾃﾘｰは３，０００円！"
    assert [(word.form, text[word.start : word.end]) for word in split(text, "ja")[0]] == [
        ("バッテリー", "ﾊﾞｯﾃﾘｰ"),
        ("は", "は"),
        ("3,000", "３，０００"),
        ("円", "円"),
        ("!", "！"),
    ]


@given(texts)
def test_words_are_in_order_and_inside_the_text(text):
    words = [word for sentence in split(text, "ja") for word in sentence]
    offsets = [offset for word in words for offset in (word.start, word.end)]
    assert offsets == sorted(offsets)
    assert all(word.form and 0 <= word.start < word.end <= len(text) for word in words)
    assert isinstance(term(text, "ja"), str)


def test_terms_are_dictionary_forms_that_keep_their_negation():
    assert lemma("壊れてしまった", "ja") == "壊れる"
    assert term("美味しかったです", "ja") == term("美味しい", "ja")
    assert term("使えません", "ja") == term("使えなかった", "ja") != term("使えます", "ja")
    assert term("使いやすかった", "ja") != term("使いにくかった", "ja")
    assert negates("良くなかった", "ja")
    assert not negates("少ない", "ja")


def test_threads_do_not_disturb_each_other():
    many = [f"{number}号室は狭かったが、朝食は{'とても' * (number % 5)}美味しかった。" for number in range(200)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(forms, many)) == list(map(forms, many))
