"""Raw extraction, stored in chunks that are keyed by their content and the model."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from opinery.io.folder import digest, publish
from opinery.records import Opinion, Span

Keys = NDArray[np.int64]


def _span_columns(name: str) -> list[tuple[str, pa.DataType]]:
    return [(name, pa.string()), (f"{name}_start", pa.int32()), (f"{name}_end", pa.int32())]


OPINION_COLUMNS = pa.schema(
    [
        ("polarity", pa.string()),
        ("strength", pa.float64()),
        ("confidence", pa.float64()),
        *_span_columns("aspect"),
        *_span_columns("opinion"),
        ("negated", pa.bool_()),
        ("aspect_of", pa.list_(pa.string())),
        ("aspect_of_start", pa.list_(pa.int32())),
        ("property", pa.string()),
        ("holder", pa.string()),
        ("subject", pa.string()),
        ("subject_text", pa.string()),
        ("subject_start", pa.int32()),
    ]
)
# `number` orders a review's opinions. A review without any has one row, where it is null.
# `feature` is the engine's own choice, which most engines leave to placing.
_CHUNK = pa.schema([("key", pa.int64()), ("number", pa.int32()), ("feature", pa.string()), *OPINION_COLUMNS])
_NO_OPINION = (None,) * (len(_CHUNK) - 1)


def key(text: str, language: str | None) -> int:
    """Names what extraction is given, so equal reviews share a key."""
    content = f"{language}\n{text}".encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)


def _cells(span: Span | None) -> tuple[str | None, int | None, int | None]:
    return (span.text, span.start, span.end) if span else (None, None, None)


def _row(opinion: Opinion) -> tuple[object, ...]:
    """The feature, and then the `OPINION_COLUMNS`."""
    return (
        *(opinion.feature, opinion.polarity, opinion.strength, opinion.confidence),
        *(*_cells(opinion.aspect), *_cells(opinion.opinion), opinion.negated),
        *([span.text for span in opinion.aspect_of], [span.start for span in opinion.aspect_of]),
        *(opinion.property, opinion.holder, opinion.subject, *_cells(opinion.subject_span)[:2]),
    )


def opinion_of(row: Mapping[str, Any]) -> Opinion:
    """The opinion that a row of a chunk, or of `opinions.parquet`, stands for."""

    def span(text: str | None, start: int) -> Span | None:
        return None if text is None else Span(text, start, start + len(text))

    return Opinion(
        aspect=span(row["aspect"], row["aspect_start"]),
        opinion=span(row["opinion"], row["opinion_start"]),
        feature=row.get("feature"),
        aspect_of=tuple(filter(None, map(span, row["aspect_of"], row["aspect_of_start"]))),
        subject_span=span(row["subject_text"], row["subject_start"]),
        **{
            name: row[name]
            for name in ("polarity", "strength", "confidence", "negated", "property", "holder", "subject")
        },
    )


class Chunks:
    """One model's chunks in a run folder. Another model's lie apart, and are never read with them."""

    def __init__(self, run: Path, model: str) -> None:
        self.path = run / "chunks" / digest(model.encode())

    def files(self) -> list[Path]:
        return sorted(self.path.glob("*.parquet"))

    def keys(self) -> Keys:
        """The reviews that are extracted already. A chunk that was damaged is dropped, to be extracted again."""
        found = [np.zeros(0, np.int64)]
        for file in self.files():
            try:
                with pq.ParquetFile(file, page_checksum_verification=True) as chunk:
                    found.append(np.unique(chunk.read(use_threads=False)["key"].to_numpy()))
            except PermissionError:
                raise
            except (pa.ArrowInvalid, OSError):
                file.unlink()
        return np.concatenate(found)

    def add(self, opinions: Mapping[int, Sequence[Opinion]]) -> None:
        rows = [
            (review, *row)
            for review, found in opinions.items()
            for row in [(number, *_row(opinion)) for number, opinion in enumerate(found)] or [_NO_OPINION]
        ]
        table = pa.table([*zip(*rows, strict=True)], schema=_CHUNK)
        self.path.mkdir(parents=True, exist_ok=True)
        partial = self.path / "partial"
        pq.write_table(table, partial, compression="zstd", write_page_checksum=True)
        publish(partial, self.path / f"{digest(repr(list(opinions)).encode())}.parquet")

    def drop_other_models(self) -> None:
        for folder in self.path.parent.glob("*/"):
            if folder != self.path:
                shutil.rmtree(folder)
