import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.neural.windows import LONGEST_SENTENCE, windows
from opinery.text.sentences import split

PIECES = ["good", "Lid", " ", "  ", ".", "!", "\n", "<br />", "&amp;", "&#39;", "😍", "é", "e\u0301", "'s", "<3", "3.5"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=150).map("".join)


def sentences(text):
    return [text[words[0].start : words[-1].end] for words in split(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nice lid!!!weak hinge.works well", ["Nice lid!!!", "weak hinge.", "works well"]),
        ("Kind host<br /><br/>Cold room", ["Kind host", "Cold room"]),
        ("Dr. Lee charged 3.50 at shop.com today. Fine.", ["Dr. Lee charged 3.50 at shop.com today.", "Fine."]),
        ("Five Stars\nIt leaks", ["It leaks"]),
        ("Five stars for the lid", ["Five stars for the lid"]),
        (" \n<p></p>", []),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


def test_forms_are_tidy_and_offsets_are_the_originals():
    text = "It <b>DIDN&#39;T</b> work 👎👎 &amp; sooooo slow <3"
    assert [(word.form, text[word.start : word.end]) for word in split(text)[0]] == [
        ("It", "It"),
        ("didn't", "DIDN&#39;T"),
        ("work", "work"),
        ("thumbs down sign", "👎👎"),
        ("&", "&amp;"),
        ("soo", "sooooo"),
        ("slow", "slow"),
        ("<", "<"),
        ("3", "3"),
    ]


def test_glued_words_come_apart():
    assert [word.form for word in split("bass is goodBattery on iPhone")[0]][2:] == ["good", "Battery", "on", "iPhone"]


@given(texts)
def test_words_are_in_order_and_inside_the_text(text):
    words = [word for sentence in split(text) for word in sentence]
    offsets = [offset for word in words for offset in (word.start, word.end)]
    assert offsets == sorted(offsets)
    assert all(0 <= word.start < word.end <= len(text) for word in words)


@given(texts | st.integers(0, 400).map(lambda count: "word " * count))
def test_windows_hold_every_word_once(text):
    found = list(windows(split(text)))
    own = [word for window in found for word in window.words[window.context :] if word.end > word.start]
    assert own == [word for sentence in split(text) for word in sentence]
    assert all(len(window.words) <= 1.5 * LONGEST_SENTENCE for window in found)


def test_a_window_repeats_the_sentence_that_its_pronoun_points_to():
    text = "We " + "really " * 38 + "tried. Then came the soup. It was cold and far too salty for us."
    last = list(windows(split(text)))[-1]
    assert [word.form for word in last.words[: last.context]] == ["Then", "came", "the", "soup", "."]
