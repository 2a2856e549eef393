"""Puts report.html together, and keeps it small however many reviews and products there are."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from markupsafe import escape

from opinery import summary
from opinery.report.evidence import Evidence, evidence, headline_quotes
from opinery.report.packs import pack, pack_quotes
from opinery.report.rendering import render, short
from opinery.report.views import Detail, Row, View, by_group, views
from opinery.summary import Tally

BUDGET = 4_700_000  # Bytes.
WHOLE, FULL, SLIM, BARE = Detail(6, 8, 4), Detail(4, 4, 2), Detail(3, 3, 1), Detail(0, 1, 0)
MOST_GROUPS = 1000
MOST_COMPARED = 100
_FEW, _MANY = 20, 120  # Up to so many groups get the FULL or the SLIM detail. Past that, all but a few are BARE.
_BATCH = 100
_BARE_PER_RICH = 12  # So many BARE views get the room of one with themes.
_FRAME = 25_000  # Bytes of styles and script.
_OPTION = 120  # Bytes of markup around a group's name in the filter, and around its quotes.


@dataclass(frozen=True)
class Grouping:
    """A column to filter and compare by. `groups` are the largest of its `total`."""

    by: str
    total: int
    groups: list[Row]
    compared: pa.Table

    @classmethod
    def of(cls, tally: Tally, by: str) -> Grouping:
        overview = summary.overview(tally, by)
        groups = overview.slice(0, MOST_GROUPS).to_pylist()
        return cls(by, len(overview), groups, summary.comparison(tally, by, [row["group"] for row in groups]))

    def cells(self) -> list[tuple[Row, dict[str, Row]]]:
        """The largest groups, each with its comparison by feature."""
        largest = self.groups[:MOST_COMPARED]
        wanted = pc.is_in(self.compared["group"], pa.array([row["group"] for row in largest]))
        cells = by_group(self.compared.filter(pc.and_(wanted, pc.less_equal(self.compared["depth"], 1))))
        return [(row, {cell["feature"]: cell for cell in cells[row["group"]]}) for row in largest]

    def batches(self, tally: Tally) -> Iterator[tuple[list[View], float]]:
        """The groups' views, a few at a time, each batch with its claim on the room that is then left."""
        total = len(self.groups)
        rich = total if total <= _MANY else _FEW
        # Made together, so that one correction covers the tests of them all.
        detailed = views(tally, self.by, self.groups[:rich], FULL if total <= _FEW else SLIM, self.compared)
        for start in range(0, rich, _FEW):
            batch = detailed[start : start + _FEW]
            yield batch, len(batch) / (rich - start + (total - rich) / _BARE_PER_RICH)
        for start in range(rich, total, _BATCH):
            rows = self.groups[start : start + _BATCH]
            yield views(tally, self.by, rows, BARE, self.compared), len(rows) / (total - start)


def _render(tally: Tally, view: View, quotes: Evidence, **more: Any) -> str:
    return render(
        "view.html", view=view, best=headline_quotes(view, quotes), scale=tally.run.info.get("rating_scale"), **more
    )


def _pack_groups(tally: Tally, grouping: Grouping, room: float) -> Iterator[tuple[list[Row], str, list[str]]]:
    """Batches of groups with their packed views and quotes. Counts come first: quotes get a share of what is left."""
    for batch, claim in grouping.batches(tally):
        rows = [view.overview for view in batch]
        quotes = evidence(tally, batch)
        pages = [_render(tally, view, found, whole=None) for view, found in zip(batch, quotes, strict=True)]
        labels = sum(len(escape(short(row["group"])).encode()) + _OPTION for row in rows)
        while len(packed := pack(pages)) + labels > room and pages:
            pages = pages[: len(pages) * 3 // 4]
        spare = max(0, claim * room - len(packed) - labels)
        packs = []
        for index, found in enumerate(quotes[: len(pages)]):
            packs.append(pack_quotes(found, spare / (len(pages) - index), tally.run.info.get("rating_scale")))
            spare -= len(packs[-1])
        yield rows[: len(pages)], packed, packs
        if len(pages) < len(rows):
            return
        room -= len(packed) + labels + sum(map(len, packs))


def page(tally: Tally, by: str | None = None) -> str:
    """The whole report. All reviews are shown at first; each product's or segment's view lies packed beside them."""
    return render("page.html", title=tally.run.taxonomy.root.name, **contents(tally, by))


def contents(tally: Tally, by: str | None = None, *, group_views: bool = True) -> dict[str, Any]:
    """The `main` view's HTML, the `packs` that report.js opens, and the `filters` that choose among the views."""
    run, scale = tally.run, tally.run.info.get("rating_scale")
    columns = dict.fromkeys(["product", *([tally.column(by)] if by else [])])
    asked = [Grouping.of(tally, column) for column in columns]
    groupings = [grouping for grouping in asked if grouping.total > 1]
    whole = {
        "accounts": summary.accounts(tally).to_pylist()[0],
        "skipped": summary.skipped(tally).to_pylist(),
        "check": next(iter(summary.rating_check(tally).to_pylist()), None),
        "groupings": groupings,
        "uniform": by if by and asked[-1].total < 2 else None,
        "info": run.info,
    }
    overview = summary.overview(tally).to_pylist()
    if not overview:
        return {"main": render("empty.html", whole=whole), "filters": [], "packs": {}}
    [view] = views(tally, None, overview, WHOLE)
    [quotes] = evidence(tally, [view])
    packs = {"quotes-all": pack_quotes(quotes, BUDGET / 4, scale)}
    main = _render(tally, view, quotes, whole=whole)
    room = BUDGET - _FRAME - len(packs["quotes-all"]) - len(main.encode())
    filters = []
    for number, grouping in enumerate(groupings if group_views else ()):
        options: list[tuple[str, str, Row]] = []
        for batch, (rows, packed, quoted) in enumerate(_pack_groups(tally, grouping, room / len(groupings))):
            packs[f"views-{number}-{batch}"] = packed
            for index, (row, found) in enumerate(zip(rows, quoted, strict=True)):
                packs[f"quotes-{number}-{len(options)}"] = found
                options.append((f"{number}-{len(options)}", f"{number}-{batch} {index}", row))
        filters.append((grouping, options))
    return {"main": main, "filters": filters, "packs": packs}
