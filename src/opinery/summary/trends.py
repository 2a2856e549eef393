"""Follows complaints and ratings over time, and finds the complaints that have lately risen or fallen."""

import datetime
from itertools import groupby
from typing import Any, Literal

import pyarrow as pa

from opinery.errors import OpineryError
from opinery.io.run import Run
from opinery.summary.stats import ENOUGH, differs, survives, wilson
from opinery.summary.tally import Groups, Tally

Unit = Literal["week", "month", "quarter", "year"]
_DAYS: dict[Unit, int] = {"week": 7, "month": 30, "quarter": 91, "year": 365}
_MOST_PERIODS = 40
_TYPICAL_SIZE = 30  # Reviews in a period, below which a line is mostly noise.
_RECENT, _BASELINE = (1, 3), 12  # The last period and the last three are each set against the twelve before them.
_LEAST_RATIO = 1.25
_CHANGES = pa.schema(
    dict.fromkeys(("group", "feature", "change", "unit"), pa.string())
    | dict.fromkeys(("before", "since", "last"), pa.date32())
    | dict.fromkeys(("negative", "reviews", "negative_before", "reviews_before"), pa.int64())
    | dict.fromkeys(("share", "share_before"), pa.float64())
)


def _unit(tally: Tally) -> Unit:
    """The finest unit that makes a readable line. A few stray dates do not stretch the span."""
    query = (
        f"SELECT count(date) AS n, quantile_disc(date, 0.99) - quantile_disc(date, 0.01) AS days FROM {tally.members()}"
    )
    [dated] = tally.rows(query)
    most = min(_MOST_PERIODS, max(8, dated["n"] / _TYPICAL_SIZE))
    return next((unit for unit, days in _DAYS.items() if (dated["days"] or 0) / days <= most), "year")


def trends(run: Run | Tally, by: str | None = None, groups: Groups = None, unit: Unit | None = None) -> pa.Table:
    """A row per group, top-level feature and period: the `share` of the period's `reviews` that complain about it.

    The root's rows count any placed complaint. `period` is a period's first day; periods without reviews have no row.
    """
    tally = Tally.of(run)
    if unit is not None and unit not in _DAYS:
        raise OpineryError(f"There is no unit {unit!r}. Choose one of: {', '.join(_DAYS)}.")
    return tally.table(
        f"""WITH dated AS (
            SELECT grp, row, rating, date_trunc($unit, date)::DATE AS period FROM {tally.members(by, groups)} WHERE date NOT NULL),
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


def _window(line: list[dict[str, Any]], length: int) -> dict[str, Any] | None:
    """The last `length` periods of a feature's line against the periods before them, if both hold enough reviews."""
    recent, earlier = line[-length:], line[-length - _BASELINE : -length]
    counts = {
        name + suffix: sum(point[name] for point in points)
        for suffix, points in (("", recent), ("_before", earlier))
        for name in ("negative", "reviews")
    }
    if len(earlier) < length or min(counts["reviews"], counts["reviews_before"]) < ENOUGH:
        return None
    shares = {f"share{suffix}": counts[f"negative{suffix}"] / counts[f"reviews{suffix}"] for suffix in ("", "_before")}
    dates: dict[str, datetime.date] = {
        "before": earlier[0]["period"],
        "since": recent[0]["period"],
        "last": line[-1]["period"],
    }
    return {name: line[0][name] for name in ("group", "feature", "unit")} | dates | counts | shares


def changes(run: Run | Tally, by: str | None = None, groups: Groups = None, unit: Unit | None = None) -> pa.Table:
    """The top-level features whose share of complaints is "rising" or "falling", largest rise first.

    The periods from `since` are set against those from `before`. A change must be of a quarter or more, and survive a
    correction for every test made.
    """
    tally = Tally.of(run)
    points = trends(tally, by, groups, unit).to_pylist()
    windows = []
    for (_, feature), found in groupby(points, lambda point: (point["group"], point["feature"])):
        line = list(found)
        while line and line[-1]["reviews"] < ENOUGH and len(line) > 1 and _is_stray(line[-2], line[-1]):
            line.pop()
        if feature != tally.run.taxonomy.root.name:
            windows += filter(None, (_window(line, length) for length in _RECENT))
    if not windows:
        return _CHANGES.empty_table()
    p = differs(
        *([window[name] for window in windows] for name in ("negative", "reviews", "negative_before", "reviews_before"))
    )
    clearest: dict[tuple[str, str], dict[str, Any]] = {}
    for _, real, window in sorted(zip(p, survives(p), windows, strict=True), key=lambda test: test[0]):
        low, high = sorted((window["share"], window["share_before"]))
        if real and high >= _LEAST_RATIO * low:
            change = "rising" if window["share"] == high else "falling"
            clearest.setdefault((window["group"], window["feature"]), window | {"change": change})
    rows = sorted(clearest.values(), key=lambda row: (row["group"], row["share_before"] - row["share"], row["feature"]))
    return pa.Table.from_pylist(rows, _CHANGES)


def _is_stray(previous: dict[str, Any], last: dict[str, Any]) -> bool:
    """A date long after all the others is a typing slip, not the latest period."""
    return bool((last["period"] - previous["period"]).days > _BASELINE * _DAYS[last["unit"]])
