"""Read typed tables: Parquet files, and pandas, Polars and Arrow tables."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from opinery.errors import OpineryError
from opinery.io.reviews import names
from opinery.io.reviews.grid import Grid, grid_of_records

_BATCH_ROWS = 2000


def read_parquet(file: BinaryIO) -> Grid:
    import pyarrow
    import pyarrow.parquet

    def records() -> Iterator[dict[str, object]]:
        try:
            parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            yield from _arrow_records(parquet.iter_batches(_BATCH_ROWS, use_threads=False))
        except pyarrow.ArrowException:
            raise OpineryError("it is a damaged or incomplete Parquet file; export it again") from None

    return grid_of_records(records())


def read_frame(frame: Any) -> Grid:
    """A table in memory, told by what it can do so that neither pandas nor Polars need be installed."""
    if hasattr(frame, "to_frame"):
        frame = frame.to_frame()
    if hasattr(frame, "itertuples"):
        return grid_of_records(_pandas_records(frame))
    if hasattr(frame, "collect_schema"):
        frame = frame.lazy().collect()
    if not hasattr(frame, "__arrow_c_stream__"):
        raise OpineryError(f"a {type(frame).__name__} is not a table; pass a path, or a pandas, Polars or Arrow table")
    import pyarrow

    return grid_of_records(_arrow_records(pyarrow.RecordBatchReader.from_stream(frame)))


def _pandas_records(frame: Any) -> Iterator[dict[str, object]]:
    # Not by way of Arrow, which refuses a column that mixes numbers and words.
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = names.distinct(map(str, frame.columns))
    for start in range(0, len(frame), _BATCH_ROWS):
        part = frame.iloc[start : start + _BATCH_ROWS].astype(object)
        for row in part.where(part.notna(), None).itertuples(index=False, name=None):
            yield dict(zip(columns, row, strict=True))


def _arrow_records(batches: Iterable[Any]) -> Iterator[dict[str, object]]:
    import pyarrow

    def values(column: Any) -> Any:
        if pyarrow.types.is_timestamp(column.type):  # Python's datetime cannot hold nanoseconds.
            column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
        return column.to_pylist()

    for batch in batches:
        columns = names.distinct(batch.schema.names)
        for start in range(0, len(batch), _BATCH_ROWS):
            for row in zip(*map(values, batch.slice(start, _BATCH_ROWS).columns), strict=True):
                yield dict(zip(columns, row, strict=True))
