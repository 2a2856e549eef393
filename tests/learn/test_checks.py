from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery import Opinion, Span
from opinery.domain.taxonomy import Taxonomy
from opinery.io.labels import Labels
from opinery.learn.checks import Checker, check
from tests.learn.labelled import labelled

PHONE = Taxonomy.from_yaml("name: phone\nfeatures: [{name: battery, words: [charge]}, delivery, case]")


def checked(*reviews, language="en", kind=None):
    numbered = [labelled(*review, id=str(number), language=language) for number, review in enumerate(reviews, 1)]
    return [finding for finding in check(Labels(numbered)) if kind in (None, finding.kind)]


def test_polarity_is_compared_within_a_feature():
    (finding,) = checked(
        ("A long battery life", "battery life|long|battery|+"),
        ("A long wait", "wait|long|delivery|-"),
        ("Very long battery life", "battery life|Very long|battery|-"),
    )
    assert (finding.kind, finding.review_id, finding.span.text) == ("opposite polarity", "3", "Very long")
    assert "positive in 1 other label on 'battery', as in review 1" in finding.message and not finding.broken


def test_the_odd_label_is_flagged_even_if_it_comes_first():
    found = checked(("Good case", "case|Good|case|-"), *[("A good case", "case|good|case|+")] * 5)
    assert [finding.review_id for finding in found] == ["1"]


@pytest.mark.parametrize(
    ("text", "words", "sign"),
    [
        ("It isn't light", "isn't light", "-"),
        ("I do n't find it light", "light", "-"),
        ("It is too light", "too light", "-"),
        ("It is light", "is light", "+"),
        ("Not only light", "light", "+"),
    ],
)
def test_negation_and_dominant_expressions_are_no_conflict(text, words, sign):
    assert checked(("So light", "|light|case|+"), (text, f"|{words}|case|{sign}")) == []


@pytest.mark.parametrize(
    ("language", "plain", "negated", "other"),
    [
        (
            "hr",
            ("Juha je ukusna", "Juha|ukusna||+"),
            ("Juha nije ukusna", "Juha|nije ukusna||-"),
            ("Juhe su ukusne", "Juhe|ukusne||-"),
        ),
        (
            "ja",
            ("部屋が広い。", "部屋|広い||+"),
            ("部屋が広くない。", "部屋|広くない||-"),
            ("部屋は広かった。", "部屋|広かった||-"),
        ),
    ],
)
def test_other_languages_compare_lemmas(language, plain, negated, other):
    assert checked(plain, negated, language=language) == []
    assert [finding.kind for finding in checked(plain, other, language=language)] == ["opposite polarity"]
    assert [finding.kind for finding in checked(plain, other[:1], language=language)] == ["missed opinion"]


def test_missed_opinions():
    found = checked(
        ("Flimsy. Great battery.", "|Flimsy|case|-", "battery|Great|battery|+"),
        ("Great battery, but flimsy.", "battery|Great|battery|+"),
        ("The batteries died.",),
    )
    assert [(f.kind, f.review_id, f.span.text) for f in found] == [
        ("missed opinion", "2", "flimsy"),
        ("missed opinion", "3", "batteries"),
    ]


def test_words_that_are_seldom_labelled_are_no_hint():
    assert checked(("It is light", "|light|case|+"), *[("The light was on",)] * 3) == []


def test_a_sure_prediction_without_a_label_is_a_hint():
    ours = labelled("A lovely case", "case|lovely|phone > case|+")
    assert [finding.span.text for finding in Checker(PHONE).findings(labelled(ours.text), ours)] == ["lovely"]
    assert Checker(PHONE).findings(ours, ours) == []


def test_new_expressions_are_proposed():
    plain = [(f"It is {word}", f"|{word}|case|{sign}") for word, sign in (("soft", "+"), ("thin", "+"), ("slow", "-"))]
    seldom = [(f"It is seldom {word}", f"|seldom {word}|case|{sign}") for word, sign in (("soft", "-"), ("slow", "+"))]
    unduly = [(f"It is unduly {word}", f"|unduly {word}|case|-") for word in ("soft", "thin", "slow")]
    assert [(finding.kind, finding.message.split()[0]) for finding in checked(*plain, *seldom, *unduly)] == [
        ("new negation", "'seldom'"),
        ("new dominant polarity", "'unduly'"),
    ]


def test_broken_labels():
    label = Opinion(opinion=Span("nice", 40, 44), feature="phone > screen", polarity="positive")
    found = Checker(PHONE).findings(replace(labelled("A nice screen"), opinions=(label,)))
    assert [(finding.kind, finding.broken) for finding in found] == [("bad offsets", True), ("unknown feature", True)]


EDITS = st.tuples(
    st.sampled_from("abc"), st.lists(st.sampled_from(["case|thin|case|+", "|thin|case|-", "|ugly||-"]), max_size=2)
)


@given(st.lists(EDITS, max_size=8))
def test_an_edit_leaves_no_trace_of_the_earlier_version(edits):
    edited, fresh, last = Checker(), Checker(), {}
    for name, labels in edits:
        last.pop(name, None)
        last[name] = labelled("A thin case. It is ugly.", *labels, id=name)
        edited.add(last[name])
    for review in last.values():
        fresh.add(review)
    assert [edited.findings(review) for review in last.values()] == [fresh.findings(review) for review in last.values()]
