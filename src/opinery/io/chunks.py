"""Raw extraction, stored in chunks that are keyed by their content and the model."""

import hashlib
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from opinery.io.folder import digest, publish
from opinery.records import Opinion, Span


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


def key(text: str, language: str | None) -> int:
    """Names what extraction is given, so equal reviews share a key."""
    content = f"{language}\n{text}".encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)


def _row(opinion: Opinion) -> dict[str, Any]:
    row = {name: getattr(opinion, name, None) for name in ("feature", *OPINION_COLUMNS.names)}
    spans = ("aspect", "aspect", opinion.aspect), ("opinion", "opinion", opinion.opinion)
    for text, prefix, span in (*spans, ("subject_text", "subject", opinion.subject_span)):
        if span:
            row |= {text: span.text, f"{prefix}_start": span.start, f"{prefix}_end": span.end}
    row["aspect_of"] = [span.text for span in opinion.aspect_of]
    row["aspect_of_start"] = [span.start for span in opinion.aspect_of]
    return row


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

    def keys(self) -> Iterator[int]:
        """The reviews that are extracted already. A chunk that was damaged is dropped, to be extracted again."""
        for file in self.files():
            try:
                with pq.ParquetFile(file, page_checksum_verification=True) as chunk:
                    yield from chunk.read(use_threads=False)["key"].unique().to_pylist()
            except PermissionError:
                raise
            except (pa.ArrowInvalid, OSError):
                file.unlink()

    def add(self, opinions: Mapping[int, Sequence[Opinion]]) -> None:
        rows = [
            {"key": review, **row}
            for review, found in opinions.items()
            for row in [{"number": number, **_row(opinion)} for number, opinion in enumerate(found)] or [{}]
        ]
        self.path.mkdir(parents=True, exist_ok=True)
        partial = self.path / "partial"
        pq.write_table(pa.Table.from_pylist(rows, _CHUNK), partial, compression="zstd", write_page_checksum=True)
        publish(partial, self.path / f"{digest(repr(list(opinions)).encode())}.parquet")

    def drop_other_models(self) -> None:
        for folder in self.path.parent.glob("*/"):
            if folder != self.path:
                shutil.rmtree(folder)
