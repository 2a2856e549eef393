"""Keep a source's rows in a temporary file, so that it is read once and cannot change under a run."""

import marshal
import os
import re
import tempfile
import threading
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator

from opinery.errors import OpineryError
from opinery.io.reviews.grid import Grid, Row, is_blank, is_numeric

_BATCH_CHARACTERS = 1 << 18
_SAMPLE_CELLS = 500
_SAMPLE_CHARACTERS = 300
_MAX_COLUMNS = 20_000
_TOTAL = re.compile(r"\s*(?:grand |sub)?(?:totals?|sum|average|ukupno|合計):?\s*", re.IGNORECASE)


class Store:
    """Batches of rows, on disk once they pass a few megabytes. One serves all the sources of a table."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(max_size=1 << 24)  # noqa: SIM115 (it lives as long as the store)
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def put(self, rows: list[Row]) -> tuple[int, int]:
        """Keep the rows, and return the offset and size to get them back by."""
        try:
            return self._file.seek(0, os.SEEK_END), self._file.write(marshal.dumps(rows))
        except OSError as error:
            raise OpineryError(f"no working copy can be made ({error.strerror}); free space or set TMPDIR") from None

    def get(self, offset: int, size: int) -> list[Row]:
        with self._lock:
            self._file.seek(offset)
            rows: list[Row] = marshal.loads(self._file.read(size))
        return rows


class Spool:
    """A grid that can be read again, with its row count, its broken rows and a sample of each column."""

    def __init__(self, grid: Grid, store: Store) -> None:
        self.columns = grid.columns
        self.rows = 0
        self.samples: list[list[str]] = []  # The first filled cells of each column.
        self.broken: Counter[str] = Counter()
        self.first_broken: dict[str, str] = {}
        self._store = store
        self._batches: list[tuple[int, int]] = []
        batch: list[Row] = []
        size = 0
        for row in self._kept(grid.rows):
            self._survey(row)
            batch.append(row)
            size += sum(map(len, row[0])) + 50 * (len(row[0]) + 1)
            if size > _BATCH_CHARACTERS:
                self._batches.append(store.put(batch))
                batch, size = [], 0
        self._batches.append(store.put(batch))

    def __iter__(self) -> Iterator[tuple[list[str], str | None]]:
        """Each row's cells, one for every column, and the reason if it is broken."""
        for batch in self._batches:
            for cells, fault in self._store.get(*batch):
                yield cells + [""] * (len(self.columns) - len(cells)), fault[0] if fault else None

    def _kept(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Without the empty rows, and with a last row of totals marked. With one column, empty is an empty review."""
        last: Row | None = None
        for row in rows:
            if row[1] or len(self.columns) == 1 or not is_blank(row[0]):
                if last:
                    yield last
                last = row
        if last:
            label, *figures = [cell for cell in last[0] if cell.strip()] or [""]
            is_total = figures and _TOTAL.fullmatch(label) and all(map(is_numeric, figures))
            yield ([], ("totals row", "the last row")) if is_total else last

    def _survey(self, row: Row) -> None:
        cells, fault = row
        self.rows += 1
        if len(self.samples) < len(self.columns):
            if len(self.columns) > _MAX_COLUMNS:
                raise OpineryError(f"it has over {_MAX_COLUMNS:,} columns; save it with one row for each review")
            self.samples += [[] for _ in self.columns[len(self.samples) :]]
        if fault:
            self.broken[fault[0]] += 1
            self.first_broken.setdefault(*fault)
            return
        for sample, cell in zip(self.samples, cells, strict=False):
            if len(sample) < _SAMPLE_CELLS and cell.strip():
                sample.append(cell.strip()[:_SAMPLE_CHARACTERS])
