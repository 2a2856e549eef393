"""A run folder: reading a finished one, and writing its two tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.chunks import OPINION_COLUMNS, Chunks, opinion_of
from opinery.io.domain import TAXONOMY, read_taxonomy
from opinery.io.folder import read_info
from opinery.records import Analysis, Opinion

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
_PLACED = pa.schema([("row", pa.int64()), ("review_id", pa.string()), ("feature", pa.string()), *OPINION_COLUMNS])
_BATCH = 10_000


def write_table(path: Path, rows: Iterable[dict[str, Any]], schema: pa.Schema) -> None:
    """Streams rows into a Parquet file."""
    remaining = iter(rows)
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        while batch := list(islice(remaining, _BATCH)):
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
        connection.execute("SET enable_progress_bar = false")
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
        self.min_confidence = min_confidence

    def connect(self) -> duckdb.DuckDBPyConnection:
        """A DuckDB connection with the views `reviews` and `chunks`."""
        return self._database.connect(**self._views)

    def _rows(self, query: str, *parameters: object) -> Iterator[dict[str, Any]]:
        if self._views["chunks"]:
            with self.connect() as connection:
                for batch in connection.sql(query, params=parameters).to_arrow_reader(_BATCH):
                    yield from batch.to_pylist()

    def sample(self, size: int) -> list[Analysis]:
        """Up to `size` distinct reviews. Keys are hashes, so the lowest make a seeded sample."""
        query = """
            WITH chosen AS (
                SELECT key, min(row) AS row FROM reviews WHERE skipped IS NULL GROUP BY key ORDER BY key LIMIT ?
            )
            SELECT review_id, text, language, (
                SELECT list(chunks ORDER BY number) FROM chunks WHERE chunks.key = chosen.key AND confidence >= ?
            ) AS opinions
            FROM chosen JOIN reviews USING (row) ORDER BY chosen.key"""
        return [
            Analysis(row["review_id"], row["text"], row["language"], tuple(map(opinion_of, row["opinions"] or ())))
            for row in self._rows(query, size, self.min_confidence)
        ]

    def write_opinions(self, path: Path, place: Callable[[Opinion, str], Opinion]) -> None:
        query = """
            SELECT row, review_id, language, chunks.* FROM reviews JOIN chunks USING (key)
            WHERE skipped IS NULL AND confidence >= ? ORDER BY row, number"""

        def placed(row: dict[str, Any]) -> dict[str, Any]:
            opinion = place(opinion_of(row), row["language"])
            return row | {"feature": opinion.feature, "polarity": opinion.polarity, "property": opinion.property}

        write_table(path, map(placed, self._rows(query, self.min_confidence)), _PLACED)


def review_keys(reviews: Path) -> set[int]:
    """The keys of the reviews that were analysed; none if there is no such table."""
    if not reviews.exists():
        return set()
    try:
        with pq.ParquetFile(reviews) as file:
            table = file.read(["key", "skipped"])
    except pa.ArrowInvalid:
        raise OpineryError(f"{reviews} is damaged. Delete it, and give the 'opinery mine' command again.") from None
    return set(table.filter(table["skipped"].is_null())["key"].unique().to_pylist())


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
