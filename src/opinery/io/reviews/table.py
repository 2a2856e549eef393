"""Read any number of sources as one table of reviews."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from opinery.errors import OpineryError
from opinery.io.reviews.details import Details
from opinery.io.reviews.options import ReadOptions
from opinery.io.reviews.part import Part
from opinery.io.reviews.sources import Source
from opinery.io.reviews.spool import Store
from opinery.records import Review

MAX_REVIEW_BYTES = 1 << 20
_DEFAULTS = ReadOptions()


class ReviewTable:
    """The reviews of all sources, in input order. It streams them, any number of times, and raises nothing."""

    def __init__(self, parts: Sequence[Part], details: Details | None) -> None:
        self._parts = parts
        self._details = details
        self.rows: int = sum(part.spool.rows for part in parts)
        self.rating_scale: float | None = details.rating_scale if details else None
        self.columns: dict[str, str] = {}  # Where the sources differ, the name in the first that has the role.
        for part in parts:
            self.columns |= {role: name for role, name in part.names.items() if role not in self.columns}
        self.notes: list[str] = []
        for note in dict.fromkeys(note for part in parts for note in part.notes):
            where = [part.name for part in parts if note in part.notes]
            # A count is of one source, so it keeps that source's name even if another has the same.
            is_common = len(where) == len(parts) and (
                len(parts) == 1 or note.startswith(("columns", "ratings", "dates"))
            )
            self.notes += [note] if is_common else [f"{name}: {note}" for name in where]

    def __iter__(self) -> Iterator[Review]:
        rows = ((part, cells, broken) for part in self._parts for cells, broken in part.spool)
        for number, (part, cells, broken) in enumerate(rows, 1):
            review_id = part.cell(cells, "id").strip() or str(number)
            if broken:
                yield Review(review_id, "", skipped=broken)
                continue
            details = self._details.fields(part, cells) if self._details else {}
            yield review_of(review_id, part.text(cells), **details)


def review_of(review_id: str, text: str, **details: Any) -> Review:
    """A review, marked as skipped if it is empty or too long."""
    if len(text) > MAX_REVIEW_BYTES // 4 and len(text.encode()) > MAX_REVIEW_BYTES:
        return Review(review_id, "", skipped="over 1 MB", **details)
    return Review(review_id, text, skipped=None if text.strip() else "empty", **details)


def read_reviews(sources: Sequence[Source], options: ReadOptions = _DEFAULTS, *, details: bool = True) -> ReviewTable:
    """Read files, standard input ("-") and data frames to their end, raising OpineryError for what needs a decision.

    With `details=False` only ids and texts are read, and the other columns can cause no error.
    """
    if details and options.rating_scale is not None and not 0 < options.rating_scale < math.inf:
        raise OpineryError(f"--rating-scale is {options.rating_scale:g}; give the top of the scale, such as 5 or 10")
    store = Store()
    parts = [Part.read(source, options, store, details) for source in sources]
    if not any(part.spool.rows for part in parts):
        where = ", ".join(part.name for part in parts) or "no input"
        raise OpineryError(f"{where}: there are no reviews to read; give a file with a row or a line for each review")
    return ReviewTable(parts, Details(parts, options) if details else None)
