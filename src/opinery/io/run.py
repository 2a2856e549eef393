"""A run folder: reading a finished one, and writing its two tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.chunks import Chunks, Keys, opinion_of
from opinery.io.domain import TAXONOMY, read_taxonomy
from opinery.io.folder import read_info
from opinery.records import Analysis

INFO, REVIEWS, OPINIONS = "run.json", "reviews.parquet", "opinions.parquet"
REVIEW_COLUMNS = pa.schema(
    [
        ("row", pa.int64()),
        ("review_id", pa.string()),
        ("text", pa.string()),
        ("key", pa.int64()),
        ("language", pa.string()),
        ("product", pa.string()),
        ("rating", pa.float64()),
        ("date", pa.date32()),
        ("skipped", pa.string()),
        ("extra", pa.map_(pa.string(), pa.string())),
    ]
)
BATCH = 10_000
CONFIDENT = "confidence >= getvariable('min_confidence')"  # For the queries of an `Extraction`.


def write_table(path: Path, rows: Iterable[dict[str, Any]], schema: pa.Schema) -> None:
    """Streams rows into a Parquet file."""
    remaining = iter(rows)
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while batch := list(islice(remaining, BATCH)):
            writer.write_table(pa.Table.from_pylist(batch, schema))


class Database:
    """Opens DuckDB connections that stay within a memory budget, spill to a private folder, and never download."""

    def __init__(self) -> None:
        self._spill = TemporaryDirectory(prefix="opinery-")

    def connect(self, **views: Sequence[Path]) -> duckdb.DuckDBPyConnection:
        spill = TemporaryDirectory(dir=self._spill.name).name
        settings = {
            "memory_limit": "350MB",
            "threads": 2,
            "temp_directory": spill,
            "autoinstall_known_extensions": False,
        }
        connection = duckdb.connect(config=settings)  # type: ignore[arg-type]
        connection.execute("SET enable_progress_bar = false; SET enable_external_file_cache = false")
        for name, files in views.items():
            connection.read_parquet([_literal(file) for file in files], hive_partitioning=False).create_view(name)
        return connection


def _literal(path: Path) -> str:
    """DuckDB reads every path as a glob pattern."""
    return "".join(f"[{letter}]" if letter in "*?[" else letter for letter in str(path.absolute()))


class Extraction:
    """A table of reviews joined with their raw opinions."""

    def __init__(self, reviews: Path, chunks: Chunks, min_confidence: float) -> None:
        self._database = Database()
        self._views = {"reviews": [reviews], "chunks": chunks.files()}
        self._min_confidence = min_confidence

    def batches(self, query: str) -> Iterator[pa.RecordBatch]:
        """The result of a query on the views `reviews` and `chunks`; nothing if no review was analysed.

        It takes no parameters, as DuckDB holds in memory the whole result of a query that has any.
        """
        if self._views["chunks"]:
            with self._database.connect(**self._views) as connection:
                # The models may still be in memory. A second thread would need a budget of its own, and gain little.
                connection.execute("SET threads = 1; SET memory_limit = '220MB'")
                connection.execute("SET VARIABLE min_confidence = ?", [self._min_confidence])
                yield from connection.sql(query).to_arrow_reader(BATCH)

    def _rows(self, query: str) -> Iterator[dict[str, Any]]:
        return (row for batch in self.batches(query) for row in batch.to_pylist())

    def sample(self, size: int) -> list[Analysis]:
        """Up to `size` distinct reviews. Keys are hashes, so the lowest make a seeded sample."""
        chosen = f"SELECT min(row) FROM reviews WHERE skipped IS NULL GROUP BY key ORDER BY key LIMIT {size}"
        query = f"SELECT key, review_id, text, language FROM reviews WHERE row IN ({chosen}) ORDER BY key"
        reviews, found = list(self._rows(query)), defaultdict(list)
        if reviews:
            query = f"FROM chunks WHERE key <= {reviews[-1]['key']} AND {CONFIDENT} ORDER BY number"
            for row in self._rows(query):
                found[row["key"]].append(opinion_of(row))
        return [Analysis(row["review_id"], row["text"], row["language"], tuple(found[row["key"]])) for row in reviews]


def review_keys(reviews: Path) -> Keys:
    """The distinct keys of the reviews that were analysed; none if there is no such table."""
    if not reviews.exists():
        return np.zeros(0, np.int64)
    try:
        with pq.ParquetFile(reviews) as file:
            table = file.read(["key", "skipped"])
    except pa.ArrowInvalid:
        raise OpineryError(f"{reviews} is damaged. Delete it, and give the 'opinery mine' command again.") from None
    return np.unique(table.filter(table["skipped"].is_null())["key"].to_numpy())


class Run:
    """The results in a run folder."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        info = read_info(self.path / INFO)
        if info is None:
            raise OpineryError(f"{path} is not a run folder. Make one with: opinery mine FILE -o {path}")
        if "settings" not in info or not (self.path / REVIEWS).exists():
            raise OpineryError(f"The run in {path} is not finished. Give the same 'opinery mine' command to resume it.")
        self.info = info
        self._database = Database()

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return read_taxonomy(self.path / TAXONOMY)

    def connect(self) -> duckdb.DuckDBPyConnection:
        """A DuckDB connection with the views `reviews` and `opinions`."""
        return self._database.connect(reviews=[self.path / REVIEWS], opinions=[self.path / OPINIONS])

    def count(self) -> dict[str, Any]:
        """The totals that `run.json` records."""
        with self.connect() as connection:
            totals = connection.sql(
                """SELECT * FROM
                (SELECT count(*) AS reviews, count(skipped) AS skipped FROM reviews),
                (SELECT count(*) AS opinions, count(*) - count(feature) AS unplaced FROM opinions)"""
            )
            counts = dict(zip(totals.columns, totals.fetchall()[0], strict=True))
            reasons = connection.sql("SELECT skipped, count(*) FROM reviews WHERE skipped NOT NULL GROUP BY skipped")
            return counts | {"analysed": counts["reviews"] - counts["skipped"], "skipped_for": dict(reasons.fetchall())}
