"""Gives a run's summary, opinions and reviews to spreadsheet users."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal

import pyarrow as pa

from opinery.errors import OpineryError
from opinery.io.run import Run
from opinery.report.sheets import write_csv, write_workbook
from opinery.summary import Tally, ratings, themes
from opinery.summary.features import feature_batches

_BATCH = 5000
_ALL_THEMES = 1000


def _tables(tally: Tally) -> Iterator[tuple[str, pa.RecordBatchReader]]:
    """Each table must be read to its end before the next is asked for, as they share a connection."""
    yield "summary", feature_batches(tally)
    yield "themes", themes(tally, top=_ALL_THEMES).drop_columns(["group", "theme"]).to_reader()
    members = tally.members()
    opinions = f"""
        SELECT opinions.row, opinions.review_id, product, reviews.rating, reviews.date,
            feature, polarity, aspect, opinion,
            round(strength, 2) AS strength, round(confidence, 2) AS confidence, negated,
            array_to_string(aspect_of, '; ') AS aspect_of, property, holder, subject, subject_text,
            subject = 'this' AND grp NOT NULL AS counted, aspect_start, aspect_end, opinion_start, opinion_end
        FROM opinions JOIN reviews USING (row) LEFT JOIN {members} USING (row)
        ORDER BY opinions.row, opinion_start, aspect_start, feature, polarity"""
    yield "opinions", tally.query(opinions).to_arrow_reader(_BATCH)
    tally.add("rated", ratings(tally).select(["row", "predicted", "polarity", "disagrees"]))
    reviews = f"""
        SELECT row, review_id, product, reviews.rating, predicted, polarity, disagrees, reviews.date,
            reviews.language, skipped, grp NOT NULL AS counted, text
        FROM reviews LEFT JOIN rated USING (row) LEFT JOIN {members} USING (row) ORDER BY row"""
    yield "reviews", tally.query(reviews).to_arrow_reader(_BATCH)


def export(run: Run, kind: Literal["xlsx", "csv"], folder: Path) -> list[Path]:
    """Write export.xlsx, or an export-NAME.csv for each of its sheets, into `folder`. Returns the files."""
    if kind not in ("xlsx", "csv"):
        raise OpineryError(f"Cannot export to {kind!r}. Choose xlsx or csv.")
    folder.mkdir(parents=True, exist_ok=True)
    files = []
    with closing(Tally(run)) as tally:
        if kind == "xlsx":
            files.append(folder / "export.xlsx")
            write_workbook(_tables(tally), files[0])
        else:
            for name, batches in _tables(tally):
                files.append(folder / f"export-{name}.csv")
                write_csv(batches, files[-1], for_excel=True)
    return files
