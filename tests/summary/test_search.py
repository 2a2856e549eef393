import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery import summary
from opinery.summary.search import NO_FEATURE, Filter, Search
from tests.summary.runs import make_run, review, said, shop

REVIEWS = shop(120)


@pytest.fixture(scope="module")
def tally(tmp_path_factory):
    return summary.Tally(make_run(tmp_path_factory.mktemp("shop"), REVIEWS))


@pytest.fixture(scope="module")
def search(tally):
    return Search(tally)


def passes(one, wanted):
    branch = {"kettle > lid": ["kettle > lid", "kettle > lid > hinge"], NO_FEATURE: [None]}
    features = branch.get(wanted.feature, [wanted.feature])
    return (
        wanted.product in (None, one["product"])
        and (wanted.min_rating or 0) <= one["rating"] <= (wanted.max_rating or 5)
        and (wanted.since or one["date"]) <= one["date"] <= (wanted.until or one["date"])
        and all(phrase.lower() in one["text"].lower() for phrase in wanted.phrases)
        and any(
            (wanted.feature is None or opinion["feature"] in features)
            and wanted.polarity in (None, opinion["polarity"])
            for opinion in one["opinions"]
        )
    )


def maybe(*values):
    return st.none() | st.sampled_from(values)


@settings(max_examples=25)
@given(
    st.builds(
        Filter,
        words=st.sampled_from(["", "", "HOT lid", '"too hot"', '"hot too"', "%", "' OR 1=1 --", "\0"]),
        product=maybe("Acme", "Acme' OR '1'='1"),
        min_rating=maybe(2),
        max_rating=maybe(4),
        since=maybe(datetime.date(2024, 3, 1)),
        until=maybe(datetime.date(2024, 11, 1)),
        feature=maybe("kettle", "kettle > lid", "kettle > li", NO_FEATURE),
        polarity=maybe("positive", "negative"),
    )
)
def test_the_pages_hold_each_matching_review_once(search, wanted):
    pages = [search.find(wanted, page, "lowest") for page in range(1, search.find(wanted).pages + 1)]
    expected = sorted((one["rating"], row) for row, one in enumerate(REVIEWS) if passes(one, wanted))
    assert [(one["rating"], one["row"]) for page in pages for one in page.reviews] == expected


def test_counts_are_the_reports_and_lead_to_as_many_reviews(search, tally):
    counted = search.find(Filter(product="Brio")).features
    assert counted == summary.features_by(tally, "product", ["Brio"]).drop_columns("group").to_pylist()
    for row in counted[1:]:
        assert search.find(Filter(product="Brio", feature=row["feature"], polarity="negative")).total == row["negative"]


def test_copies_and_rivals_are_left_out_as_in_the_report(tmp_path):
    long = [review(said("lid", "-"), after="x" * 100, product=product) for product in ("Acme", "Acme", "Brio")]
    search = Search(summary.Tally(make_run(tmp_path, [*long, review(said("lid", "-", subject="other"))])))
    found = search.find(Filter(feature="kettle > lid"), page=99)
    assert (found.total, found.copies, found.page) == (1, 2, 1)
    assert search.find(Filter(product="Brio")).total == 1
