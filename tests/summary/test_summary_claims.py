"""Planted differences, drivers and changes are found, and none is claimed once the data is shuffled."""

import datetime

import pytest
from scipy.stats import fisher_exact

from opinery import summary
from opinery.summary.stats import differs, survives
from tests.summary.runs import START, make_run, review, said, shop, shuffled


def marked(table, column):
    return {(row["group"], row["feature"]): row[column] for row in table.to_pylist() if row[column]}


def test_only_the_planted_difference_is_marked(kettles):
    found = marked(summary.comparison(kettles), "difference")
    assert (found["Acme", "kettle > handle"], found["Cato", "kettle > handle"]) == ("worse", "better")
    assert {feature for _, feature in found} <= {"kettle", "kettle > handle"}
    assert not marked(summary.comparison(kettles, "Country"), "difference")


def test_drivers_recover_the_planted_costs_and_order_the_priorities(kettles):
    lid, handle, price = summary.drivers(kettles).to_pylist()
    for row, cost in ((lid, 2), (handle, 1), (price, 0)):
        assert row["low"] - 0.02 < cost < row["high"] + 0.02
        assert row["significant"] == (cost > 0)
    order = summary.priorities(kettles)["feature"].to_pylist()
    assert order == ["kettle > lid", "kettle > handle", "kettle > price"]
    assert summary.priorities(kettles, use_ratings=False)["feature"][0].as_py() == "kettle > handle"


def test_a_worse_product_does_not_make_its_common_complaint_a_driver(tmp_path):
    reviews = [
        review(*[said("cord", "-")] * (number % 10 < often), product=name, rating=stars + number // 10 % 2)
        for name, often, stars in (("cheap", 8, 1), ("dear", 2, 4))
        for number in range(200)
    ]
    [cord] = summary.drivers(make_run(tmp_path, reviews)).to_pylist()
    assert (cord["cost"], cord["significant"]) == (0, False)


def test_complaints_that_always_come_together_get_no_cost(tmp_path):
    reviews = [review(said("lid", "-"), said("cord", "-"), rating=1), review(rating=5)] * 40
    assert len(summary.drivers(make_run(tmp_path, reviews))) == 0


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_claimed_of_shuffled_data(tmp_path, seed):
    reviews = shop()
    for offset, field in enumerate(("rating", "product", "date")):
        reviews = shuffled(reviews, field, 10 * seed + offset)
    tally = summary.Tally(make_run(tmp_path, reviews))
    assert len(summary.drivers(tally)) == 3
    assert not marked(summary.drivers(tally), "significant")
    assert not marked(summary.comparison(tally), "difference")
    assert len(summary.changes(tally)) == 0


def test_a_rising_complaint_is_called_out_despite_stray_dates(tmp_path):
    strays = [review(date=datetime.date(year, 1, 1)) for year in (1970, 2099)]
    [change] = summary.changes(make_run(tmp_path, shop() + strays)).to_pylist()
    assert (change["feature"], change["change"], change["unit"]) == ("kettle > lid", "rising", "month")
    assert change["since"] == datetime.date(2024, 12, 1)


def test_a_short_span_goes_by_week(tmp_path):
    reviews = [review(*[said("lid", "-")] * (day < 7), date=START + datetime.timedelta(day)) for day in range(21)]
    lid = [row for row in summary.trends(make_run(tmp_path, reviews)).to_pylist() if row["feature"] == "kettle > lid"]
    assert [(row["unit"], row["reviews"], row["share"]) for row in lid] == [
        ("week", 7, 1),
        ("week", 7, 0),
        ("week", 7, 0),
    ]


@pytest.mark.parametrize(
    ("hits", "size", "other_hits", "other_size"), [(3, 20, 50, 90), (18, 20, 5, 40), (5, 10, 5, 10)]
)
def test_p_values_are_twice_fishers_smaller_tail(hits, size, other_hits, other_size):
    table = [[hits, size - hits], [other_hits, other_size - other_hits]]
    tail = min(fisher_exact(table, side).pvalue for side in ("less", "greater"))
    assert differs([hits], [size], [other_hits], [other_size])[0] == pytest.approx(min(1, 2 * tail))


def test_holm_stops_at_the_first_failure():
    assert survives([0.009, 0.001, 0.006]).tolist() == [False, True, False]
