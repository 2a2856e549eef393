from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery import Analysis, OpineryError, Opinion, Span, scoring

TEXT = "It has a very good screen"


def opinion(aspect, words, polarity="positive"):
    return Opinion(aspect=aspect and Span.of(TEXT, *aspect), opinion=Span.of(TEXT, *words), polarity=polarity)


def test_overlap_counts_use_each_label_once():
    gold = [opinion((19, 25), (14, 18))]
    predicted = [opinion((19, 25), (9, 18)), opinion((19, 25), (14, 18)), opinion((19, 25), (14, 18), "negative")]
    counts = scoring.count([(predicted, gold), ([], gold)])
    assert counts == scoring.Counts(right=1, predicted=3, gold=2)
    assert (counts.precision, counts.recall, counts.f1) == pytest.approx((1 / 3, 1 / 2, 0.4))


def test_a_pronoun_counts_as_implicit():
    assert scoring.same_triplet(opinion(None, (14, 18)), opinion((0, 2), (14, 18)))
    assert not scoring.same_triplet(opinion(None, (14, 18)), opinion((19, 25), (14, 18)))


def test_calibration_error():
    assert scoring.calibration_error([(0.75, True)] * 3 + [(0.75, False)]) == 0
    assert scoring.calibration_error([(1.0, False), (0.2, True)]) == pytest.approx(0.9)


def test_b_cubed():
    assert scoring.b_cubed([("a", 1), ("a", 1), ("b", 2)]) == 1
    assert scoring.b_cubed([("a", 1), ("a", 2)]) == pytest.approx(2 / 3)


def test_order_accuracy_counts_ties():
    assert scoring.order_accuracy([[(0.1, 0), (0.5, 1), (0.9, 1)]]) == pytest.approx(2 / 3)


def review(text, *labels, id="1"):
    """Each label is its opinion words (or None), its feature and its polarity."""
    spans = (words and Span.of(text, text.index(words), text.index(words) + len(words)) for words, *_ in labels)
    opinions = (Opinion(opinion=s, feature=f, polarity=p) for s, (_, f, p) in zip(spans, labels, strict=True))
    return Analysis(id, text, "en", tuple(opinions))


def test_f_half_favours_precision():
    assert scoring.Counts(1, 1, 2).f(0.5) == pytest.approx(1.25 * 0.5 / (0.25 + 0.5))
    assert scoring.Counts().f(0.5) == 0


def test_exact_matches_have_no_pronoun_rule():
    implicit = opinion(None, (14, 18))
    assert scoring.same_quad(implicit, implicit)
    assert not scoring.exact_triplet(implicit, opinion((0, 2), (14, 18)))
    assert not scoring.exact_triplet(implicit, opinion(None, (9, 18)))
    assert not scoring.same_quad(implicit, replace(implicit, feature="screen"))


def test_recognition_is_by_sentence_and_feature():
    text = "Bright but grainy screen. Loud speaker."
    gold = review(
        text, ("Bright", "screen", "positive"), ("grainy", "screen", "negative"), ("Loud", "sound", "positive")
    )
    ours = review(
        text, ("grainy", "screen", "negative"), ("but", "screen", "negative"), ("screen", "sound", "positive")
    )
    assert scoring.recognition(ours, gold) == (scoring.Counts(2, 3, 3), scoring.Counts(1, 2, 2))
    assert scoring.recognition(ours, review(text, (None, "sound", "positive")))[0].right == 1


def test_tokenised_lines_are_sentences():
    assert scoring.sentence_starts("Good ! Really .\nBad .\n", "en") == (16,)
    assert scoring.sentence_starts("Good! Really.\nBad.\n", "en") == (6, 14)


def test_countable_drops_what_labels_do_not_mark():
    found = review("a b c", ("a", "lid", "neutral"), ("b", None, "positive"), ("c", "lid", "positive"))
    found = replace(found, opinions=(*found.opinions, replace(found.opinions[2], subject="other")))
    assert [len(scoring.countable(found, neutral).opinions) for neutral in (False, True)] == [1, 2]


@given(st.lists(st.sampled_from("abcdefgh"), min_size=3).filter(lambda texts: len(set(texts)) > 2), st.integers(0, 9))
def test_folds_test_each_review_once_and_share_no_text(texts, seed):
    reviews = [Analysis(str(number), text) for number, text in enumerate(texts)]
    splits = scoring.folds(reviews, 3, seed)
    assert sorted(r.id for _, test in splits for r in test) == sorted(r.id for r in reviews)
    for train, test in splits:
        assert test and len(train) + len(test) == len(reviews)
        assert {r.text for r in train}.isdisjoint(r.text for r in test)


def test_folds_keep_a_reviews_sentences_together():
    reviews = [Analysis(f"{name}#s{number}", f"{name}{number}") for name in "ab" for number in range(3)]
    assert sorted({r.id[0] for r in test} == {test[0].id[0]} for _, test in scoring.folds(reviews, 2)) == [True, True]
    with pytest.raises(OpineryError, match="3 folds cannot be made of 2"):
        scoring.folds(reviews, 3)
