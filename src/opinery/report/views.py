"""Arranges the summary tables into what the page shows of one group of reviews."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from opinery import summary
from opinery.records import PATH_SEPARATOR, leaf
from opinery.report import charts
from opinery.summary import Tally

Row = dict[str, Any]
MOST_FEATURES = 300  # Of a larger taxonomy, the page shows the most mentioned.
_MOST_LINES = 7


@dataclass(frozen=True)
class Detail:
    """How much a view holds. With no `themes` it has no trends or drivers either."""

    themes: int
    quotes_per_feature: int
    quotes_per_theme: int


@dataclass
class Node:
    """A feature in the tree. `number` is its place in the taxonomy, and names its quotes."""

    number: int
    row: Row
    themes: list[Row]
    children: list[Node] = field(default_factory=list)
    unmentioned: list[str] = field(default_factory=list)

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def reasons(self, polarity: str) -> list[Row]:
        """The commonest themes in the branch that say more than "good" or "bad", each with its sub-feature."""
        themes = (
            theme if node is self or theme["aspect"] else theme | {"aspect": leaf(node.row["feature"])}
            for node in self.walk()
            for theme in node.themes
        )
        telling = (theme for theme in themes if theme["polarity"] == polarity and not theme["plain"])
        return sorted(telling, key=lambda theme: -theme["reviews"])


@dataclass
class View:
    """All reviews, or those of one product or segment. The lists hold rows of the summary tables of the same names."""

    by: str | None
    detail: Detail
    overview: Row
    features: list[Row]
    themes: list[Row]
    priorities: list[Row]
    drivers: list[Row]
    changes: list[Row]
    comparison: list[Row]
    trends: pa.Table | None  # Of several groups. Too many rows to hold as objects.

    def __post_init__(self) -> None:
        said = _split([theme for theme in self.themes if theme["reviews"] > 1], "feature")
        by_mentions = sorted(enumerate(self.features), key=lambda item: (-item[1]["reviews"], item[0]))
        self.nodes = {
            row["feature"]: Node(number, row, said[row["feature"]]) for number, row in by_mentions[:MOST_FEATURES]
        }
        self.root = self.nodes[self.features[0]["feature"]]
        self.unplaced = said[None]
        self.standing = {row["feature"]: row for row in self.comparison if row["difference"]}
        for path, node in self.nodes.items():
            if node is not self.root:
                parent = self.nodes[path.rpartition(PATH_SEPARATOR)[0]]
                if node.row["reviews"]:
                    parent.children.append(node)
                else:
                    parent.unmentioned.append(path)
        self.priorities = [row for row in self.priorities if row["feature"] in self.nodes]
        self.drivers = [row for row in self.drivers if row["feature"] in self.nodes]
        self.changes = [row for row in self.changes if row["feature"] in self.nodes]

    def leading(self, polarity: str) -> list[Node]:
        """The top-level features, by how many reviews take this side."""
        return sorted((node for node in self.root.children if node.row[polarity]), key=lambda node: -node.row[polarity])

    def points(self, node: Node) -> list[Row]:
        if self.trends is None:
            return []
        wanted = (pc.field("group") == self.overview["group"]) & (pc.field("feature") == node.row["feature"])
        return list(self.trends.filter(wanted).to_pylist())

    def least_period(self) -> int:
        return charts.least_size(self.points(self.root))

    def rating_line(self) -> charts.Line | None:
        points = charts.drawn(self.points(self.root), "rated")
        if not points:
            return None
        ratings = [point["rating"] for point in points]
        top = math.ceil(max(ratings))
        return charts.line(points, "rating", min(top - 1, math.floor(min(ratings))), top)

    def complaint_lines(self) -> list[tuple[Node, charts.Line, Row | None]]:
        """The features that changed, then those with the most complaints."""
        changed = {row["feature"]: row for row in self.changes}
        paths = list(dict.fromkeys([*changed, *(node.row["feature"] for node in self.leading("negative"))]))
        lines = {
            path: points for path in paths[:_MOST_LINES] if (points := charts.drawn(self.points(self.nodes[path])))
        }
        tops = {path: charts.ceiling(max(point["share"] for point in points)) for path, points in lines.items()}
        return [
            (self.nodes[path], charts.line(points, "share", 0, tops[path]), changed.get(path))
            for path, points in lines.items()
        ]


def _split(rows: list[Row], column: str) -> defaultdict[Any, list[Row]]:
    parts = defaultdict(list)
    for row in rows:
        parts[row[column]].append(row)
    return parts


def by_group(table: pa.Table) -> defaultdict[Any, list[Row]]:
    return _split(table.to_pylist(), "group")


def views(
    tally: Tally, by: str | None, overviews: Sequence[Row], detail: Detail, compared: pa.Table | None = None
) -> list[View]:
    """A view for each of these rows of `summary.overview`."""
    groups = None if by is None else [row["group"] for row in overviews]
    tables = {"features": summary.features_by(tally, by, groups)}
    tables["priorities"] = summary.priorities(tally, by, groups, use_ratings=bool(detail.themes))
    if compared is not None:
        tables["comparison"] = compared.filter(pc.is_in(compared["group"], pa.array(groups, pa.string())))
    if detail.themes:
        tables["themes"] = summary.themes(tally, by, groups, detail.themes)
        tables["drivers"] = summary.drivers(tally, by, groups)
        tables["changes"] = summary.changes(tally, by, groups)
    trends = summary.trends(tally, by, groups) if detail.themes else None
    parts = {name: by_group(table) for name, table in tables.items()}
    names = ("features", "themes", "priorities", "drivers", "changes", "comparison")
    return [
        View(
            by,
            detail,
            row,
            trends=trends,
            **{name: parts[name][row["group"]] if name in parts else [] for name in names},
        )
        for row in overviews
    ]
