"""Gathers the quotes behind the counts of each view, under the keys that the counts' buttons carry."""

from collections.abc import Sequence

from opinery import summary
from opinery.report.views import Row, View, by_group
from opinery.summary import Tally

Evidence = list[tuple[str, Row]]
_SHORT_QUOTE = 30  # Characters; too few to stand on the first screen.
_MOST_BARE = 20  # Features in a view without themes, beyond which those below the top level would find no room.


def evidence(tally: Tally, views: Sequence[View]) -> list[Evidence]:
    """Each view's (key, quote) pairs, those that a reader would miss most first. The views share `by` and `detail`.

    Keys are "3positive" for the fourth feature's praise, "t7" for a theme, and "r3" for a feature's recent complaints.
    """
    by, detail = views[0].by, views[0].detail
    crowded = not detail.themes and sum(len(list(view.root.walk())) for view in views) > _MOST_BARE * len(views)
    quotes = summary.quotes(
        tally,
        by,
        None if by is None else [view.overview["group"] for view in views],
        per_feature=detail.quotes_per_feature,
        per_theme=detail.quotes_per_theme,
        themes=detail.themes,
        features=[row["feature"] for row in views[0].features if row["depth"] <= 1] if crowded else None,
    )
    found = by_group(quotes)
    return [_recent(tally, view) + _keyed(view, found[view.overview["group"]]) for view in views]


def _keyed(view: View, quotes: list[Row]) -> Evidence:
    sizes = {f"t{theme['theme']}": theme["reviews"] for theme in view.themes}
    pairs = []
    for quote in quotes:
        if quote["theme"] is not None:
            if quote["feature"] is None or quote["feature"] in view.nodes:
                pairs.append((f"t{quote['theme']}", quote))
        elif node := view.nodes.get(quote["feature"]):
            pairs.append((f"{node.number}{quote['polarity']}", quote))
            sizes[pairs[-1][0]] = node.row[quote["polarity"]]
    return sorted(pairs, key=lambda pair: (pair[1]["rank"], -sizes.get(pair[0], 0)))


def _recent(tally: Tally, view: View) -> Evidence:
    pairs = []
    groups = None if view.by is None else [view.overview["group"]]
    for since in sorted({change["since"] for change in view.changes}):
        paths = [change["feature"] for change in view.changes if change["since"] == since]
        quotes = summary.quotes(tally, view.by, groups, themes=0, features=paths, since=since).to_pylist()
        pairs += [
            (f"r{view.nodes[quote['feature']].number}", quote) for quote in quotes if quote["polarity"] == "negative"
        ]
    return pairs


def headline_quotes(view: View, quotes: Evidence) -> dict[str, Row]:
    """For each of the first priorities, the best quote of its main reason, each from a different review."""
    chosen: dict[str, Row] = {}
    for priority in view.priorities[:3] if view.detail.themes else ():
        node = view.nodes[priority["feature"]]
        keys = [*(f"t{theme['theme']}" for theme in node.reasons("negative")[:1]), f"{node.number}negative"]
        used = {quote["row"] for quote in chosen.values()}
        if fresh := [quote for wanted in keys for key, quote in quotes if key == wanted and quote["row"] not in used]:
            chosen[priority["feature"]] = min(fresh, key=lambda quote: len(quote["quote"]) < _SHORT_QUOTE)
    return chosen
