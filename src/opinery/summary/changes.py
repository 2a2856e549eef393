"""Finds the complaints that have lately risen or fallen."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pyarrow as pa

from opinery.io.run import Run
from opinery.summary.stats import ENOUGH, differs, survives
from opinery.summary.tally import Groups, Tally
from opinery.summary.trends import DAYS, Unit, trends

_RECENT = (1, 3, 6, 12)  # So many of the last periods are each set against the `_BASELINE` periods before them.
_BASELINE = 12
_LEAST_ODDS_RATIO = 1.3
_COUNTS = ("negative", "reviews", "negative_before", "reviews_before")
_SCHEMA = pa.schema(
    dict.fromkeys(("group", "feature", "change", "unit"), pa.string())
    | dict.fromkeys(("before", "since", "last"), pa.date32())
    | dict.fromkeys(_COUNTS, pa.int64())
    | dict.fromkeys(("share", "share_before"), pa.float64())
)

Row = dict[str, Any]


def _without_strays(line: list[Row]) -> list[Row]:
    """A few dates long after all the others are typing slips, not the latest period."""
    end = len(line)
    while end > 1 and line[end - 1]["reviews"] < ENOUGH:
        end -= 1
    reach = _BASELINE * DAYS[line[0]["unit"]]
    return [point for point in line if (point["period"] - line[end - 1]["period"]).days <= reach]


def _windows(line: list[Row]) -> Iterator[Row]:
    """A feature's last periods against those before them. `change` is set where the gap is large and still open."""
    latest = None
    for length in _RECENT:
        recent, earlier = line[-length:], line[-length - _BASELINE : -length]
        counts = [sum(point[name] for point in points) for points in (recent, earlier) for name in _COUNTS[:2]]
        if len(earlier) < length or min(counts[1::2]) < ENOUGH:
            continue
        now, then = counts[0] / counts[1], counts[2] / counts[3]
        latest = now if latest is None else latest
        rising = now * (1 - then) > _LEAST_ODDS_RATIO * then * (1 - now) and latest > then
        falling = then * (1 - now) > _LEAST_ODDS_RATIO * now * (1 - then) and latest < then
        yield {
            **{name: line[0][name] for name in ("group", "feature", "unit")},
            **dict(zip(_COUNTS, counts, strict=True)),
            "change": "rising" if rising else "falling" if falling else None,
            "before": earlier[0]["period"],
            "since": recent[0]["period"],
            "last": line[-1]["period"],
            "share": now,
            "share_before": then,
        }


def changes(run: Run | Tally, by: str | None = None, groups: Groups = None, unit: Unit | None = None) -> pa.Table:
    """The top-level features whose share of complaints is "rising" or "falling", largest rise first.

    The periods from `since` are set against those from `before`. A change must survive a correction for every test.
    """
    tally = Tally.of(run)
    batches = trends(tally, by, groups, unit).to_batches(5000)
    root = tally.run.taxonomy.root.name
    points = (point for batch in batches for point in batch.to_pylist() if point["feature"] != root)
    lines = groupby(points, lambda point: (point["group"], point["feature"]))
    windows = [window for _, line in lines for window in _windows(_without_strays(list(line)))]
    if not windows:
        return _SCHEMA.empty_table()
    p = differs(*([window[name] for window in windows] for name in _COUNTS))
    clearest: dict[tuple[str, str], Row] = {}
    for _, real, window in sorted(zip(p, survives(p), windows, strict=True), key=lambda test: test[0]):
        if real and window["change"]:
            clearest.setdefault((window["group"], window["feature"]), window)
    rows = sorted(clearest.values(), key=lambda row: (row["group"], row["share_before"] - row["share"], row["feature"]))
    return pa.Table.from_pylist(rows, _SCHEMA)
