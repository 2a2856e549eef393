"""Places a run's raw opinions. Those that agree in all that placing reads share a phrasing, and are placed once."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from opinery.io.chunks import OPINION_COLUMNS, opinion_of
from opinery.io.run import BATCH, CONFIDENT, Extraction
from opinery.records import Opinion

Place = Callable[[Opinion, str], Opinion]
Placing = tuple[str | None, str, str | None]
_PLACING = "feature", "polarity", "property"
_PLACED = pa.schema([("row", pa.int64()), ("review_id", pa.string()), ("feature", pa.string()), *OPINION_COLUMNS])
RAW = pa.schema([*_PLACED, ("language", pa.string()), ("phrasing", pa.uint64())])
_QUERY = f"""
    SELECT {", ".join(f'"{name}"' for name in RAW.names[:-1])}, hash(language, feature, polarity, negated, property,
        aspect, opinion, aspect_of, aspect = subject_text AND aspect_start = subject_start) AS phrasing
    FROM reviews JOIN (FROM chunks UNION ALL BY NAME SELECT NULL::VARCHAR AS feature WHERE false) -- Not all have it.
    USING (key) WHERE skipped IS NULL AND {CONFIDENT} ORDER BY row, number"""
_REMEMBERED = 300_000  # Phrasings. The common ones are among the first.


def raw_opinions(extraction: Extraction) -> Iterator[pa.Table]:
    """Batches with the columns `RAW`, in the order of the reviews. Unlike DuckDB's, their sizes never vary."""
    waiting = RAW.empty_table()
    for batch in extraction.batches(_QUERY):
        waiting = pa.concat_tables([waiting, pa.table(batch).cast(RAW)])
        if len(waiting) >= BATCH:
            yield waiting.slice(0, BATCH).combine_chunks()
            waiting = waiting.slice(BATCH)
    if len(waiting):
        yield waiting.combine_chunks()


def distinct(raw: pa.Table) -> tuple[pa.Table, NDArray[np.intp]]:
    """A row for each phrasing, and for each row of `raw` the number of its own."""
    _, firsts, which = np.unique(raw["phrasing"].to_numpy(), return_index=True, return_inverse=True)
    return raw.take(firsts), which


def opinions_of(raw: pa.Table) -> Iterator[tuple[Opinion, str]]:
    """Each row's opinion and language."""
    return ((opinion_of(row), row["language"]) for batch in raw.to_batches(BATCH) for row in batch.to_pylist())


def placing(opinion: Opinion) -> Placing:
    return opinion.feature, opinion.polarity, opinion.property


def with_placings(raw: pa.Table, placings: Sequence[Placing], which: NDArray[np.intp]) -> pa.Table:
    """The rows of `opinions.parquet`, given a placing for each distinct phrasing."""
    placed = raw.select(_PLACED.names)
    for part, name in enumerate(_PLACING):
        values = pa.array([one[part] for one in placings], pa.string())
        placed = placed.set_column(_PLACED.names.index(name), name, values.take(which))
    return placed


def write_opinions(path: Path, extraction: Extraction, place: Place) -> None:
    known: dict[int, Placing] = {}
    shared: dict[Placing, Placing] = {}  # There are few, so each is held once.
    with pq.ParquetWriter(path, _PLACED, compression="zstd") as writer:
        for raw in raw_opinions(extraction):
            firsts, which = distinct(raw)
            phrasings = firsts["phrasing"].to_pylist()
            new = firsts.filter(np.array([phrasing not in known for phrasing in phrasings]))
            fresh = {}
            for phrasing, (opinion, language) in zip(new["phrasing"].to_pylist(), opinions_of(new), strict=True):
                found = placing(place(opinion, language))
                fresh[phrasing] = shared.setdefault(found, found)
            writer.write_table(with_placings(raw, [known.get(one) or fresh[one] for one in phrasings], which))
            if len(known) < _REMEMBERED:
                known |= fresh
