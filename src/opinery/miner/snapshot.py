"""A run placed in one taxonomy, with all that the app asks of it."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import closing
from functools import lru_cache
from threading import Lock
from typing import Any

import pyarrow.compute as pc

from opinery.discover.suggestions import Suggestions, suggest
from opinery.domain.placing import Placer
from opinery.io.live import LiveRun
from opinery.learn.choosing import Candidate
from opinery.report.page import contents
from opinery.summary import Tally
from opinery.summary.search import Filter, Found, Order, Search
from opinery.text.vectors import embed

_POOL = 3000  # The reviews among which the next one to label is chosen.
_LONGEST_TO_LABEL = 5000  # Characters.


class Snapshot:
    """Threads may share it."""

    def __init__(self, run: LiveRun, place: Placer) -> None:
        self.run, self.place = run, place
        self._tally = Tally(run)
        self._search = Search(self._tally)
        self.products, self.ranges = self._search.products, self._search.ranges
        self._querying, self._reporting = Lock(), Lock()
        self._reports = lru_cache(8)(self._report)
        self._pool: dict[int, Candidate] = {}

    def find(self, wanted: Filter, page: int = 1, order: Order = "newest") -> Found:
        with self._querying:
            return self._search.find(wanted, page, order)

    def report(self, wanted: Filter) -> dict[str, Any] | None:
        """The report's `contents` for the reviews that pass, whatever their features. None if there is none."""
        with self._reporting:
            return self._reports(wanted.on_reviews)

    def _report(self, wanted: Filter) -> dict[str, Any] | None:
        run = self.run
        if wanted != Filter():
            with self._querying:
                run = run.narrowed(self._search.rows(wanted))
        if not len(run.reviews):
            return None
        with closing(Tally(run)) as tally:  # Its own, so that filters need not wait for it.
            return contents(tally, group_views=False)

    def suggestions(self) -> Suggestions:
        with self._querying:
            return self._tally.once("suggestions", lambda: suggest(self._tally, embed))

    def candidate(self, key: int) -> tuple[Candidate, dict[str, Any]] | None:
        """The first review with this key, and its row of the reviews' table."""
        row = pc.index(self.run.reviews["key"], key).as_py()
        if row < 0:
            return None
        [review] = self.run.reviews.slice(row, 1).to_pylist()
        return Candidate(self.run.analysis(row), self._stars(review["rating"])), review

    def _stars(self, rating: float | None) -> float | None:
        scale = self.run.info.get("rating_scale")
        return rating / scale if scale and rating is not None else None

    def candidates(self, done: Collection[int]) -> dict[int, Candidate]:
        """By key, reviews that are not `done`. Keys are hashes, so the lowest are a fair sample of a large run."""
        with self._querying:
            if self._pool.keys() <= set(done):
                rows = self._tally.rows(
                    f"""SELECT key, min(row) AS row, arg_min(rating, row) AS rating FROM reviews
                    WHERE skipped IS NULL AND key NOT IN (SELECT unnest($done::BIGINT[]))
                    GROUP BY key ORDER BY max(length(text)) > {_LONGEST_TO_LABEL}, key LIMIT {_POOL}""",
                    done=list(done),
                )
                self._pool = {
                    row["key"]: Candidate(self.run.analysis(row["row"]), self._stars(row["rating"])) for row in rows
                }
            return {key: candidate for key, candidate in self._pool.items() if key not in done}
