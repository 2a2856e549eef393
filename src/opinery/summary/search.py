"""Finds the reviews that match a filter, a page at a time, and counts their features as the report does."""

from __future__ import annotations

import datetime
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

import pyarrow as pa

from opinery.records import Opinion, Polarity
from opinery.summary.features import scores
from opinery.summary.tally import ALL, LONG_TEXT, ROOT, UNPLACED, Tally

PAGE = 20
NO_FEATURE = ">"  # Asks for the unplaced opinions. No path can be written so.
Order = Literal["newest", "oldest", "lowest", "highest", "file"]
_ORDERS: dict[Order, str] = {
    "newest": "date DESC NULLS LAST, row",
    "oldest": "date NULLS LAST, row",
    "lowest": "rating NULLS LAST, row",
    "highest": "rating DESC NULLS LAST, row",
    "file": "row",
}
_WORDS = re.compile(r'["“]([^"”]+)["”]|([^\s"“”]+)')
_TESTS = {
    "product": "product = $product",
    "min_rating": "rating >= $min_rating",
    "max_rating": "rating <= $max_rating",
    "since": "date >= $since",
    "until": "date <= $until",
}
Row = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Filter:
    """A review matches if it passes every test. `feature` and `polarity` must hold for one and the same opinion.

    A feature takes in its sub-features, but the root stands for the overall verdicts alone.
    """

    words: str = ""
    product: str | None = None
    min_rating: float | None = None
    max_rating: float | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None
    feature: str | None = None
    polarity: Polarity | None = None

    @property
    def on_reviews(self) -> Filter:
        """The same without the tests on opinions."""
        return replace(self, feature=None, polarity=None)

    @property
    def phrases(self) -> list[str]:
        """The text must hold each of these, in any case. Quotation marks keep words together."""
        return [quoted or word for quoted, word in _WORDS.findall(self.words)]


@dataclass(frozen=True)
class Found:
    """One page of the `total` matching reviews. `branch` has the features that the filter asks for, if it asks.

    The counts leave `feature` and `polarity` aside, so that they show what each choice would find: `features` has the
    rows of `summary.features`, and `sides` the praise and complaints that are overall verdicts or unplaced.
    """

    total: int
    page: int
    reviews: list[Row]
    features: list[Row]
    sides: dict[str, Row]
    copies: int
    branch: frozenset[str | None] | None
    polarity: Polarity | None

    def asks_for(self, opinion: Opinion) -> bool:
        """Whether the opinion is of the kind that makes a review match."""
        in_branch = self.branch is None or opinion.feature in self.branch
        return opinion.subject == "this" and in_branch and self.polarity in (None, opinion.polarity)

    @property
    def pages(self) -> int:
        return -(-self.total // PAGE)


class Search:
    """It keeps working tables in its tally, so call it from one thread at a time."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._narrow = lru_cache(1)(self._count)  # Only the last, whose tables are still there: paging reuses them.
        self._numbers = {path: number for number, path in enumerate(tally.run.taxonomy.features)}
        tally.execute(
            """CREATE TEMP TABLE searched AS
            SELECT row, key, review_id, product, rating, date, length(text) AS length, lower(text) AS folded
            FROM reviews WHERE skipped IS NULL"""
        )
        tally.execute("CREATE TEMP TABLE sayers AS SELECT DISTINCT row, own, polarity FROM said")
        self.products = tally.rows(
            "SELECT product, count(*) AS reviews FROM searched WHERE product <> '' GROUP BY ALL ORDER BY 2 DESC, 1"
        )
        [self.ranges] = tally.rows(
            """SELECT min(date) AS first, max(date) AS last, min(rating) AS lowest, max(rating) AS highest
            FROM searched"""
        )

    def _count(self, wanted: Filter) -> tuple[list[Row], dict[str, Row], int]:
        """Makes the table `narrowed` of the reviews that pass, and `counted` without copies, and counts these."""
        values = {name: value for name in _TESTS if (value := getattr(wanted, name)) is not None}
        phrases = {f"phrase{number}": phrase for number, phrase in enumerate(wanted.phrases)}
        tests = ["true", *map(_TESTS.__getitem__, values), *(f"contains(folded, lower(${name}))" for name in phrases)]
        self._tally.execute(
            f"""CREATE OR REPLACE TEMP TABLE narrowed AS
            SELECT row, key, length, rating, date FROM searched WHERE {" AND ".join(tests)}""",
            **values,
            **phrases,
        )
        self._tally.execute(
            f"""CREATE OR REPLACE TEMP TABLE counted AS SELECT '{ALL}' AS grp, row, rating, date FROM narrowed
            WHERE length < {LONG_TEXT} OR row IN (SELECT min(row) FROM narrowed GROUP BY key)"""
        )
        features = self._tally.rows(f"SELECT * EXCLUDE (grp, f) FROM ({scores('counted')}) ORDER BY f")
        sides = self._tally.rows(
            f"""SELECT if(own = {ROOT}, 'overall', 'unplaced') AS side, count(DISTINCT row) AS reviews,
                count(*) FILTER (polarity = 'positive') AS positive, count(*) FILTER (polarity = 'negative') AS negative
            FROM sayers SEMI JOIN counted USING (row) WHERE own IN ({ROOT}, {UNPLACED}) GROUP BY own"""
        )
        [left] = self._tally.rows("SELECT (SELECT count(*) FROM narrowed) - count(*) AS copies FROM counted")
        return features, {row["side"]: row for row in sides}, left["copies"]

    def rows(self, wanted: Filter) -> pa.ChunkedArray:
        """The reviews that pass the filter, but for its `feature` and `polarity`."""
        self._narrow(wanted.on_reviews)
        return self._tally.table("SELECT row FROM narrowed")["row"]

    def _branch(self, feature: str) -> dict[str | None, int]:
        if feature == NO_FEATURE:
            return {None: UNPLACED}
        if self._numbers.get(feature) == ROOT:
            return {feature: ROOT}
        return {path: number for path, number in self._numbers.items() if f"{path} > ".startswith(f"{feature} > ")}

    def find(self, wanted: Filter, page: int = 1, order: Order = "newest") -> Found:
        """A page beyond the last gives the last."""
        tally = self._tally
        features, sides, copies = self._narrow(wanted.on_reviews)
        branch = None if wanted.feature is None else self._branch(wanted.feature)
        asked = {"owns": None if branch is None else list(branch.values()), "polarity": wanted.polarity}
        matching = """FROM counted WHERE $owns IS NULL AND $polarity IS NULL OR row IN (
            SELECT row FROM sayers WHERE ($owns IS NULL OR own IN (SELECT unnest($owns::INT[])))
                AND ($polarity IS NULL OR polarity = $polarity))"""
        rows = tally.table(f"SELECT row {matching} ORDER BY {_ORDERS[order]}", **asked)["row"]
        page = max(1, min(page, -(-len(rows) // PAGE)))
        shown = rows.slice((page - 1) * PAGE, PAGE).to_pylist()
        reviews = tally.rows(
            """SELECT row, key, review_id, product, rating, date FROM searched
            WHERE row IN (SELECT unnest($rows::BIGINT[]))""",
            rows=shown,
        )
        reviews.sort(key=lambda review: shown.index(review["row"]))
        paths = None if branch is None else frozenset(branch)
        return Found(len(rows), page, reviews, features, sides, copies, paths, wanted.polarity)
