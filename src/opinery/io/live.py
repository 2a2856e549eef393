"""A run held in memory, so that it can be placed again and narrowed without touching its folder."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from opinery.domain.taxonomy import Taxonomy
from opinery.io.chunks import opinion_of
from opinery.io.run import OPINIONS, REVIEWS, Database, Extraction, Run
from opinery.records import Analysis, Opinion

_PLACED = ("feature", "polarity", "property")
# All that placing reads of an opinion. Those that agree in it are placed once.
_PHRASING = """language, feature, polarity, negated, property, lower(aspect), lower(opinion), aspect_of,
    aspect = subject_text AND aspect_start = subject_start"""
_CHUNKS = "(FROM chunks UNION ALL BY NAME SELECT NULL::VARCHAR AS feature WHERE false)"  # Not all have that column.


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
        if self._reviews["skipped"].null_count:
            with extraction.connect() as connection:
                query = f"""SELECT row, review_id, language, found.* EXCLUDE (key, number),
                        hash({_PHRASING}) AS phrasing
                    FROM reviews JOIN {_CHUNKS} AS found USING (key) WHERE skipped IS NULL AND confidence >= ?
                    ORDER BY row, number"""
                raw = connection.sql(query, params=[extraction.min_confidence]).to_arrow_table()
            _, firsts, self._which = np.unique(raw["phrasing"].to_numpy(), return_index=True, return_inverse=True)
            rows = (row for batch in raw.take(firsts).to_batches(10_000) for row in batch.to_pylist())
            self._distinct = [(opinion_of(row), row["language"]) for row in rows]
            self._raw = _rows_joined(raw.drop_columns(["language", "phrasing"]))
        else:  # Nothing was analysed, so there are no chunks to take the columns from.
            with pq.ParquetFile(run.path / OPINIONS) as file:
                self._raw, self._distinct, self._which = file.read(), [], np.zeros(0, int)

    def placed(self, taxonomy: Taxonomy, place: Callable[[Opinion, str], Opinion]) -> LiveRun:
        """The run as `opinery report` would write it with this taxonomy."""
        placed = [place(opinion, language) for opinion, language in self._distinct]
        opinions = self._raw
        for name in _PLACED:
            values = pa.array([getattr(opinion, name) for opinion in placed], pa.string())
            opinions = opinions.set_column(opinions.column_names.index(name), name, values.take(self._which))
        return LiveRun(self._run, taxonomy, self._reviews, opinions)
