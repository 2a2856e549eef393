import subprocess
import sys

import pytest
from scipy.stats import binomtest

from opinery import summary
from opinery.errors import OpineryError
from tests.summary.runs import make_run, review, said

STORY = "I bought this for my mother, who drinks a great deal of tea, and she has used it every day since May. "


def rows(run):
    return {
        (row["product"], row["feature"].removeprefix("kettle > ")): row for row in summary.features(run).to_pylist()
    }


def counts(row):
    return row["reviews"], row["positive"], row["negative"]


def test_a_review_counts_once_per_feature_and_side_up_the_tree(tmp_path):
    reviews = [
        review(said("lid", "-"), said("lid > hinge", "-"), said("lid > hinge", "-", "loose"), product="A"),
        review(said("lid", "+"), said("lid > hinge", "-"), product="B"),
        review(said("lid", "0"), said("", "+")),
        review(said("lid", "-", subject="other"), said(None, "-"), product="A"),
    ]
    found = rows(make_run(tmp_path, reviews))
    assert counts(found["", "lid > hinge"]) == (2, 0, 2)
    assert counts(found["", "lid"]) == (3, 1, 2)
    assert counts(found["", "kettle"]) == (3, 2, 2)
    assert counts(found["A", "lid"]) == (1, 0, 1)
    assert (found["B", "lid"]["score"], found["B", "lid"]["mixed"]) == (0.5, 1)
    assert len(found) == 3 * 6


def test_scores_have_wilson_intervals_and_say_when_they_mean_little(tmp_path):
    reviews = [review(said("lid", "+"))] * 15 + [review(said("lid", "-"))] * 5 + [review(said("price", "+"))]
    found = rows(make_run(tmp_path, reviews))
    lid, price, cord = (found["", name] for name in ("lid", "price", "cord"))
    assert (lid["score"], lid["note"]) == (0.75, None)
    assert (lid["low"], lid["high"]) == pytest.approx(binomtest(15, 20).proportion_ci(method="wilson"), abs=1e-4)
    assert (price["note"], price["high"]) == ("too few to say", 1)
    assert (cord["note"], cord["score"], cord["low"], cord["high"]) == ("not mentioned", None, None, None)


def test_a_pasted_long_text_counts_once_and_everything_is_accounted_for(tmp_path):
    pasted = [review(said("lid", "-"), before=STORY, product=name) for name in "AB" * 20]
    others = [review(said("lid", "+"), said(None, "+"), said("lid", "-", subject="other"))] * 3
    run = make_run(tmp_path, [*pasted, *others, review(skipped="empty")])
    found = rows(run)
    assert [counts(found[product, "lid"]) for product in ("", "A", "B")] == [(4, 3, 1), (1, 0, 1), (1, 0, 1)]
    assert summary.accounts(run).to_pylist() == [
        {"reviews": 44, "counted": 4, "copies": 39, "skipped": 1, "short_repeats": 2}
        | {"opinions": 49, "placed": 4, "unplaced": 3, "other_products": 3, "in_copies": 39}
    ]
    assert summary.skipped(run).to_pylist() == [{"reason": "empty", "reviews": 1, "examples": ["r43"]}]


def test_any_column_makes_groups_and_an_unknown_one_lists_the_choices(kettles):
    assert sorted(summary.overview(kettles, "country")["group"].to_pylist()) == ["Chile", "Kenya"]
    assert sorted(summary.overview(kettles, "Rating")["group"].to_pylist()) == list("12345")
    with pytest.raises(OpineryError, match=r"no column \"x'; --\".*'Country', 'product', 'rating'"):
        summary.comparison(kettles, "x'; --")


def test_importing_loads_no_heavy_library():
    code = "import sys, opinery.summary, opinery.report; print({'sklearn', 'scipy', 'xlsxwriter'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_query_that_cannot_spill_gets_more_memory(tmp_path):
    tally = summary.Tally(make_run(tmp_path, []))
    tally.execute("SET memory_limit = '10MB'")
    assert tally.rows("SELECT len(list(range)) AS size FROM range(3000000)") == [{"size": 3_000_000}]
