import pytest

from opinery import Opinion, Span, scoring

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
