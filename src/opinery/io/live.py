"""A run held in memory, so that it can be placed again and narrowed without touching its folder."""

from __future__ import annotations

from copy import copy

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from opinery.domain.taxonomy import Taxonomy
from opinery.io import phrasings
from opinery.io.chunks import opinion_of
from opinery.io.run import REVIEWS, Database, Extraction, Run
from opinery.records import Analysis


class LiveRun(Run):
    """Takes the place of a `Run`. Its tables are `reviews` and `opinions`, both in the order of their `row`."""

    def __init__(self, run: Run, taxonomy: Taxonomy, reviews: pa.Table, opinions: pa.Table) -> None:
        self.path, self.info, self.taxonomy = run.path, run.info, taxonomy
        self.reviews, self.opinions = reviews, opinions
        self._database = Database()

    def connect(self) -> duckdb.DuckDBPyConnection:
        connection = self._database.connect()
        connection.register("reviews", self.reviews)
        connection.register("opinions", self.opinions)
        return connection

    def narrowed(self, rows: pa.ChunkedArray) -> LiveRun:
        """The same run with only these reviews."""
        part, wanted = copy(self), pc.field("row").isin(rows)
        part.reviews, part.opinions = self.reviews.filter(wanted), self.opinions.filter(wanted)
        return part

    def analysis(self, row: int) -> Analysis:
        [review] = _of_row(self.reviews, row).select(["review_id", "text", "language", "skipped"]).to_pylist()
        opinions = tuple(map(opinion_of, _of_row(self.opinions, row).to_pylist()))
        return Analysis(review["review_id"], review["text"], review["language"], opinions, review["skipped"])


def _of_row(table: pa.Table, row: int) -> pa.Table:
    start, end = np.searchsorted(table["row"].to_numpy(), [row, row + 1])
    return table.slice(start, end - start)


def _rows_joined(table: pa.Table) -> pa.Table:
    """In one piece, `row` can be searched without a copy."""
    return table.set_column(table.column_names.index("row"), "row", table["row"].combine_chunks())


class Phrasings:
    """A run's reviews and raw opinions, read once."""

    def __init__(self, run: Run, extraction: Extraction) -> None:
        self._run = run
        with pq.ParquetFile(run.path / REVIEWS) as file:
            self._reviews = _rows_joined(file.read())
        raw = pa.concat_tables([phrasings.RAW.empty_table(), *phrasings.raw_opinions(extraction)])
        firsts, self._which = phrasings.distinct(raw)
        self._distinct = list(phrasings.opinions_of(firsts))
        self._raw = _rows_joined(raw)

    def placed(self, taxonomy: Taxonomy, place: phrasings.Place) -> LiveRun:
        """The run as `opinery report` would write it with this taxonomy."""
        placings = [phrasings.placing(place(opinion, language)) for opinion, language in self._distinct]
        return LiveRun(self._run, taxonomy, self._reviews, phrasings.with_placings(self._raw, placings, self._which))
