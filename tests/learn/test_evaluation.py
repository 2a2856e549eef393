import json
from dataclasses import astuple, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery import OpineryError
from opinery.learn.evaluation import evaluate
from tests.learn.labelled import labelled

TEXT = "The lid is very tight and the jug is big. It leaks. Cheap."


def counts(predicted, gold):
    measures = evaluate([labelled(TEXT, *predicted)], [labelled(TEXT, *gold)]).measures
    return {name: astuple(score.counts) for name, score in measures.items()}


def test_every_measure_and_error():
    gold = labelled(TEXT, "lid|tight|lid|+", "jug|big|jug|+", "|leaks|jug|-", "|Cheap|price|+")
    ours = labelled(TEXT, "lid|very tight|lid|+", "jug|big|jug|-", "|leaks|lid|-", "The|The|lid|+")
    found = evaluate([ours], [gold])
    assert {name: astuple(score.counts) for name, score in found.measures.items()} == {
        "recognition": (2, 4, 4),
        "polarity": (1, 2, 2),
        "exact_triplet": (1, 4, 4),
        "overlap_triplet": (2, 4, 4),
        "quad": (0, 4, 4),
        "implicit": (0, 1, 2),
    }
    assert {path: astuple(score.counts) for path, score in found.features.items()} == {
        "jug": (1, 1, 2),
        "lid": (1, 3, 1),
        "price": (0, 0, 1),
    }
    assert [error.kind for error in found.errors] == ["wrong polarity", "wrong feature", "missed", "not labelled"]
    printed = json.loads(json.dumps(found.to_dict(errors=2)))
    assert (printed["recognition"]["f1"], printed["polarity"]["accuracy"]) == (0.5, 0.5)
    assert [error["quote"] for error in printed["errors"]] == ["The lid is very tight and the jug is big.", "Cheap."]


def test_labels_without_features_or_implicit_aspects():
    found = counts(["lid|tight|lid|+", "|leaks|jug|-", "jug|big|jug|0"], ["lid|tight||+"])
    assert found == dict.fromkeys(("polarity", "exact_triplet", "overlap_triplet"), (1, 1, 1))


def test_labels_with_aspects_only():
    found = counts(["lid|very||+", "lid|tight||+", "jug|big||+"], ["lid|||+", "jug|||-"])
    assert found == {"polarity": (1, 2, 2), "aspect": (1, 2, 2)}


def test_labels_with_features_only():
    assert counts(["lid|tight|lid|+"], ["||lid|+", "||jug|-"]) == {"recognition": (1, 1, 2), "polarity": (1, 1, 1)}


def test_a_label_without_a_feature_does_not_count_against_placing():
    found = counts(["lid|tight|lid|+", "jug|big|jug|+"], ["lid|tight|lid|+", "jug|big||+"])
    assert (found["recognition"], found["quad"], found["exact_triplet"]) == ((1, 1, 1), (1, 1, 1), (2, 2, 2))


def test_predictions_on_features_without_labels_are_counted():
    ours = labelled(TEXT, "lid|tight|kettle|+", "jug|big|jug|+")
    assert evaluate([ours], [labelled(TEXT, "jug|big|jug|+")]).off_labels == 0.5


def test_intervals_are_seeded_and_resample_reviews():
    gold = [labelled(f"{TEXT} {number}", "lid|tight|lid|+") for number in range(40)]
    ours = [replace(review, opinions=review.opinions * (number % 2)) for number, review in enumerate(gold)]
    score = evaluate(ours, gold).measures["recognition"]
    assert score == evaluate(ours, gold).measures["recognition"]
    assert score.intervals["recall"] == pytest.approx((0.345, 0.655), abs=0.035)  # A half, from 40 draws.
    assert evaluate(ours[:1] * 40, gold[:1] * 40).measures["recognition"].intervals == {}


LABELS = st.tuples(*map(st.sampled_from, (["", "lid", "It"], ["", "tight", "leaks"], ["", "lid", "jug"], "+-0")))


@settings(max_examples=60)
@given(st.lists(LABELS.map("|".join), min_size=1, max_size=4))
def test_labels_score_perfectly_against_themselves(labels):
    found = evaluate([labelled(TEXT, *labels)], [labelled(TEXT, *labels)])
    assert {rate for score in found.measures.values() for rate in score.rates.values()} == {1}
    assert not found.errors


def test_nothing_to_score_is_an_error():
    with pytest.raises(OpineryError, match="no label"):
        evaluate([labelled(TEXT)], [labelled(TEXT)])
    with pytest.raises(OpineryError, match="not of the labelled texts"):
        evaluate([labelled("Other")], [labelled(TEXT, "|||+")])
