"""HTML for a notebook's output cell: the summary as a table, and analysed reviews as highlighted text."""

from collections.abc import Sequence
from contextlib import closing

from opinery import summary
from opinery.io.run import Run
from opinery.records import Analysis
from opinery.report.rendering import marks_of, render

_MOST_FEATURES, _MOST_REVIEWS = 60, 50


def summary_html(run: Run) -> str:
    """The mentioned features of all products, with their counts and scores."""
    with closing(summary.Tally(run)) as tally:
        rows = [row for row in summary.features_by(tally).to_pylist() if row["reviews"] or not row["depth"]]
    return render("notebook_summary.html", rows=rows[:_MOST_FEATURES], total=len(rows))


def analyses_html(analyses: Sequence[Analysis]) -> str:
    """Each review with its opinions and aspects marked, and what was made of them."""
    shown = [(one, [mark for said in one.opinions for mark in marks_of(said)]) for one in analyses[:_MOST_REVIEWS]]
    return render("notebook_analyses.html", analyses=shown, total=len(analyses))
