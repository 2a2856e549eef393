"""The shipped weights fill the whole frame."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import opinery


def opinions(text):
    return opinery.extract(text, language="en")[0].opinions


def triplets(text):
    return {(o.aspect and o.aspect.text, o.polarity) for o in opinions(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The pillows and towels were lovely.", {("pillows", "positive"), ("towels", "positive")}),
        ("Sharp display, dreadful speakers.", {("display", "positive"), ("speakers", "negative")}),
        ("The warranty is long.", {("warranty", "positive")}),
        ("The queue was long.", {("queue", "negative")}),
        ("The pump stopped working after a month.", {("pump", "negative")}),
        ("I wish the handle was sturdier.", {("handle", "negative")}),
        ("We ordered the lasagne. It was delicious.", {("lasagne", "positive")}),
        ("Far too expensive.", {(None, "negative")}),
        ("Does anyone know if the lid is sturdy?", set()),
        ("If the zip breaks I will let you know.", set()),
        ("It was a beautiful sunny day when we drove there.", set()),
    ],
)
def test_aspects_and_polarities(text, expected):
    assert triplets(text) == expected


def test_one_aspect_with_several_opinions():
    found = opinions("The driver was quick and polite.")
    assert [(o.aspect.text, o.opinion.text) for o in found] == [("driver", "quick"), ("driver", "polite")]


def test_negation():
    (found,) = opinions("The soup is not very tasty.")
    assert (found.opinion.text, found.polarity, found.negated) == ("not very tasty", "negative", True)


def test_aspect_of():
    (found,) = opinions("The colours of the screen are gorgeous.")
    assert (found.aspect.text, [span.text for span in found.aspect_of]) == ("colours", ["screen"])


@pytest.mark.parametrize(
    ("text", "about"), [("It died after a week.", "durability"), ("So pricey!", "price"), ("It is tiny.", "size")]
)
def test_property(text, about):
    assert [o.property for o in opinions(text)] == [about]


def test_holder():
    assert [o.holder for o in opinions("My daughter loves the colour, but I hate the smell.")] == ["other", "writer"]


def test_subject():
    old, new = opinions("My old toaster was awful. This toaster is wonderful.")
    assert (old.subject, new.subject) == ("other", "this")
    assert "toaster" in old.subject_span.text
    assert old.subject_span.end < new.subject_span.start


@pytest.mark.parametrize("scale", [("good", "great", "superb"), ("slightly slow", "slow", "very slow")])
def test_strength_orders_opinions(scale):
    weak, middle, strong = (opinions(f"The service is {words}.")[0].strength for words in scale)
    assert weak < middle < strong


def test_a_long_review_and_an_endless_sentence_are_read_to_the_end():
    for filler in ("We went there on Monday. " * 300, "and then we went on " * 300):
        text = filler + "but the coffee was awful"
        last = opinions(text)[-1]
        assert (last.aspect.start, last.polarity) == (text.index("coffee"), "negative")


def test_a_result_depends_on_neither_neighbours_nor_threads(sample_rows):
    texts = [row["review"] for row in sample_rows]
    together = [found.opinions for found in opinery.extract(texts, threads=3)]
    assert together == [found.opinions for found in opinery.extract(texts[::-1], threads=1)][::-1]
    assert together[:20] == [opinions(text) for text in texts[:20]]


PIECES = ["great", "lid", "awful", "hinge", "not", " ", " ", "  ", "\n", ".", "<br>", "&amp;", "😍", "👩‍👧", "\u00a0"]


@given(st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40).map("".join), max_size=5))
def test_every_text_has_a_line_and_every_span_is_exact(texts):
    found = opinery.extract(texts)
    assert [analysis.text for analysis in found] == texts
    for analysis in found:
        for o in analysis.opinions:
            spans = [span for span in (o.opinion, o.aspect, o.subject_span, *o.aspect_of) if span]
            assert all(span.text and analysis.text[span.start : span.end] == span.text for span in spans)
            assert 0 <= o.confidence <= 1
            assert 0 <= o.strength <= 1


def test_a_span_stops_at_the_end_of_an_unpunctuated_line():
    (found,) = [o for o in opinions("👎🏻👎🏻\n\nIt doesn't work properly") if "work" in o.opinion.text]
    assert "\n" not in found.opinion.text
