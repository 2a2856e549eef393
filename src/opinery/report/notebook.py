"""HTML for a notebook's output cell: the summary as a table, and analysed reviews as highlighted text."""

from collections.abc import Sequence
from contextlib import closing

from opinery import summary
from opinery.io.run import Run
from opinery.records import Analysis
from opinery.report.rendering import render

_MOST_FEATURES, _MOST_REVIEWS = 60, 50


def summary_html(run: Run) -> str:
    """The mentioned features of all products, with their counts and scores."""
    with closing(summary.Tally(run)) as tally:
        rows = [row for row in summary.features_by(tally).to_pylist() if row["reviews"] or not row["depth"]]
    return render("notebook_summary.html", rows=rows[:_MOST_FEATURES], total=len(rows))


def analyses_html(analyses: Sequence[Analysis]) -> str:
    """Each review with its opinions and aspects marked, and what was made of them."""
    shown = []
    for analysis in analyses[:_MOST_REVIEWS]:
        spans = [
            (span, kind)
            for one in analysis.opinions
            for span, kind in ((one.opinion, one.polarity), (one.aspect, "aspect"))
        ]
        shown.append((analysis, [(span.start, span.end, kind) for span, kind in spans if span]))
    return render("notebook_analyses.html", analyses=shown, total=len(analyses))
