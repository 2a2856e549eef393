"""What `mine` returns."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal

from opinery.io.folder import own
from opinery.io.run import INFO, OPINIONS, REVIEWS, Run

if TYPE_CHECKING:
    import pyarrow as pa


class Results(Run):
    """A finished run; a notebook shows it as a table. The functions of `opinery.summary` take it too."""

    def __init__(self, path: str | Path, scratch: TemporaryDirectory[str] | None = None) -> None:
        super().__init__(path)
        self._scratch = scratch  # A temporary folder lasts as long as its results do.

    @property
    def report(self) -> Path:
        return self.path / "report.html"

    @property
    def summary(self) -> pa.Table:
        """The rows of `summary.csv`."""
        from opinery.summary import features

        return features(self)

    @property
    def opinions(self) -> pa.Table:
        return self._table(OPINIONS)

    @property
    def reviews(self) -> pa.Table:
        return self._table(REVIEWS)

    def export(self, kind: Literal["xlsx", "csv"]) -> list[Path]:
        """Write the opinions and the summary for a spreadsheet, into the run folder."""
        from opinery.report import export

        with own(self.path, INFO) as folder:
            names = [file.name for file in export(self, kind, folder.staging)]
            folder.commit()
        return [self.path / name for name in names]

    def _table(self, name: str) -> pa.Table:
        import pyarrow.parquet as pq

        with pq.ParquetFile(self.path / name) as file:
            return file.read()

    def _repr_html_(self) -> str:
        from opinery.report import summary_html

        return summary_html(self)
