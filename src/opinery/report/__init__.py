"""Shows a run's summaries: as one HTML page, as spreadsheets, and in notebooks. Every number comes from `summary`."""

from contextlib import closing

from opinery.io.run import Run
from opinery.report.exports import export
from opinery.report.notebook import analyses_html, summary_html
from opinery.report.page import page
from opinery.report.sheets import write_csv
from opinery.summary import Tally
from opinery.summary.features import feature_batches

__all__ = ["analyses_html", "export", "summary_html", "write_report"]


def write_report(run: Run, by: str | None = None) -> None:
    """Write summary.csv and report.html into the run folder. `by` names a column to compare beside the product."""
    with closing(Tally(run)) as tally:
        html = page(tally, by)
        write_csv(feature_batches(tally), run.path / "summary.csv")
    (run.path / "report.html").write_text(html, encoding="utf-8", newline="\n")
