import importlib

from opinery import summary
from tests.summary.runs import make_run, review, said, shop, shuffled


def test_unrated_reviews_are_filled_and_a_slip_is_listed(tmp_path):
    angry = said("lid", "-", "leaking"), said("handle", "-", "too hot")
    happy = said("handle", "+", "comfortable"), said("", "+", "great")
    tally = summary.Tally(make_run(tmp_path, [review(*angry), review(*happy), review(*happy, rating=1), *shop()]))
    low, high, slip, *rest = summary.ratings(tally).to_pylist()
    assert low["filled"] < 2.5 < 4.5 < high["filled"]
    assert (low["polarity"], high["polarity"]) == ("negative", "positive")
    assert (slip["filled"], slip["disagrees"]) == (1, True)
    assert not any(row["disagrees"] for row in rest)
    [check] = summary.rating_check(tally).to_pylist()
    assert (check["informative"], check["unrated"], check["disagree"]) == (True, 2, 1)
    assert [example["review_id"] for example in check["examples"]] == ["r2"]


def test_predictions_are_out_of_fold(tmp_path):
    # Each text comes twice with the same random rating: a model that had seen either would know the other.
    twins = [
        one | {"text": f"{one['text']} a{n} b{n} c{n} d{n}", "opinions": []}
        for n, one in enumerate(shuffled(shop(300), "rating", 0))
    ]
    twins = [one | {"text": one["text"][-30:]} for one in twins] * 2
    [check] = summary.rating_check(make_run(tmp_path, twins)).to_pylist()
    assert not check["informative"]
    assert check["disagree"] == 0


def test_reviews_beyond_the_sample_are_predicted_too(kettles, monkeypatch):
    monkeypatch.setattr(importlib.import_module("opinery.summary.ratings"), "SAMPLE", 400)
    rows = summary.ratings(kettles).to_pylist()
    assert sum(abs(row["predicted"] - row["rating"]) for row in rows) / len(rows) < 0.5


def test_without_ratings_polarity_comes_from_the_opinions(tmp_path):
    reviews = [
        review(said("lid", "+"), said("cord", "-", strength=0.95)),
        review(said(None, "+")),
        review(said("", "0")),
        review(after="Hm"),
    ]
    run = make_run(tmp_path, reviews)
    found = summary.ratings(run)
    assert found["polarity"].to_pylist() == ["negative", "positive", "neutral", None]
    assert found["predicted"].null_count == 4
    assert len(summary.rating_check(run)) == 0
