"""Lays out a line over time as SVG coordinates."""

import datetime
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from opinery.summary.stats import ENOUGH
from opinery.summary.trends import DAYS

WIDTH, HEIGHT = 260, 96
_MOST_POINTS = 66
_LEAST_POINTS = 3

Point = Mapping[str, Any]


@dataclass(frozen=True)
class Line:
    """`dots` are (x, y, point). `path` and `band` break where a period has too few reviews to draw."""

    dots: list[tuple[float, float, Point]]
    path: str
    band: str
    bottom: float
    top: float

    def x_of(self, day: datetime.date) -> float:
        """Halfway between the first dot from `day` on and the dot before it."""
        before = [x for x, _, point in self.dots if point["period"] < day] or [0.0]
        after = [x for x, _, point in self.dots if point["period"] >= day] or [WIDTH]
        return round((before[-1] + after[0]) / 2, 1)


def least_size(points: Sequence[Point]) -> int:
    """The reviews that a period needs to be drawn. Beside large periods, the noise of tiny ones would set the scale."""
    return int(min(5 * ENOUGH, max(ENOUGH, max((point["reviews"] for point in points), default=0) // 200 * 10)))


def drawn(points: Sequence[Point], size: str = "reviews") -> list[Point]:
    """The latest periods with enough reviews, or none if they make no line."""
    least = least_size(points)
    solid = [point for point in points if point[size] >= least][-_MOST_POINTS:]
    return solid if len(solid) >= _LEAST_POINTS else []


def ceiling(value: float) -> float:
    """A round number for the top of an axis."""
    power = 10.0 ** math.floor(math.log10(value or 0.01))
    return next(step * power for step in (1, 2, 3, 4, 5, 6, 8, 10) if step * power >= value - 1e-9)


def line(points: Sequence[Point], value: str, bottom: float, top: float) -> Line:
    """`points` must come from `drawn`. Shares get their interval as a band."""
    days = [(point["period"] - points[0]["period"]).days for point in points]
    step = 1.5 * DAYS[points[0]["unit"]]

    def y(height: float) -> float:
        return round(HEIGHT * (1 - (min(height, top) - bottom) / (top - bottom)), 1)

    dots = [(round(WIDTH * day / days[-1], 1), y(point[value]), point) for day, point in zip(days, points, strict=True)]
    stretch = [0]
    for previous, day in pairwise(days):
        stretch.append(stretch[-1] + (day - previous > step))
    path = band = ""
    for _, members in groupby(zip(stretch, dots, strict=True), lambda pair: pair[0]):
        joined = [dot for _, dot in members]
        path += "M" + "L".join(f"{x:g} {height:g}" for x, height, _ in joined)
        if value == "share":
            edge = [(x, p["high"]) for x, _, p in joined] + [(x, p["low"]) for x, _, p in reversed(joined)]
            band += "M" + "L".join(f"{x:g} {y(share):g}" for x, share in edge) + "Z"
    return Line(dots, path, band, bottom, top)
