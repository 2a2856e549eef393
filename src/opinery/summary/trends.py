"""Follows complaints and ratings over time."""

from typing import Literal

import pyarrow as pa

from opinery.errors import OpineryError
from opinery.io.run import Run
from opinery.summary.stats import wilson
from opinery.summary.tally import Groups, Tally

Unit = Literal["week", "month", "quarter", "year"]
DAYS: dict[Unit, int] = {"week": 7, "month": 30, "quarter": 91, "year": 365}
_MOST_PERIODS, _MOST_WEEKS = 60, 30
_TYPICAL_SIZE = 30  # Reviews in a period, below which a line is mostly noise.


def _unit(tally: Tally) -> Unit:
    """The finest unit that makes a readable line. A few stray dates do not stretch the span."""
    query = (
        f"SELECT count(date) AS n, quantile_disc(date, 0.99) - quantile_disc(date, 0.01) AS days FROM {tally.members()}"
    )
    [dated] = tally.rows(query)
    most = min(_MOST_PERIODS, max(13, dated["n"] / _TYPICAL_SIZE))
    fits = {unit: days * min(most, _MOST_WEEKS if unit == "week" else most) for unit, days in DAYS.items()}
    return next((unit for unit, days in fits.items() if (dated["days"] or 0) <= days), "year")


def trends(run: Run | Tally, by: str | None = None, groups: Groups = None, unit: Unit | None = None) -> pa.Table:
    """A row per group, top-level feature and period: the `share` of the period's `reviews` that complain about it.

    The root's rows count any placed complaint. `period` is a period's first day; periods without reviews have no row.
    """
    tally = Tally.of(run)
    if unit is not None and unit not in DAYS:
        raise OpineryError(f"There is no unit {unit!r}. Choose one of: {', '.join(DAYS)}.")
    return tally.table(
        f"""WITH dated AS (
            SELECT grp, row, rating, date_trunc($unit, date)::DATE AS period
            FROM {tally.members(by, groups)} WHERE date NOT NULL),
        periods AS (
            SELECT grp, period, count(*) AS reviews, count(rating) AS rated,
                round(sum(rating)::DOUBLE / nullif(count(rating), 0), 3) AS rating
            FROM dated GROUP BY ALL),
        counts AS (
            SELECT grp, period, f, count(*) FILTER (praises) AS praised, count(*) FILTER (complains) AS faulted
            FROM dated JOIN mentions USING (row) SEMI JOIN (FROM features WHERE depth <= 1) USING (f) GROUP BY ALL),
        shares AS (
            SELECT *, coalesce(praised, 0) AS positive, coalesce(faulted, 0) AS negative, negative / reviews AS part
            FROM periods CROSS JOIN features LEFT JOIN counts USING (grp, period, f) WHERE depth <= 1)
        SELECT grp AS "group", feature, $unit AS unit, period, reviews, rated, rating, positive, negative,
            round(part, 4) AS share, {wilson("part", "reviews")}
        FROM shares ORDER BY grp, f, period""",
        unit=unit or tally.once("unit", lambda: _unit(tally)),
    )
