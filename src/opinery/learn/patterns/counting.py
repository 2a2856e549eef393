"""Counts the patterns, with their precision and recall (Cruz et al. 2013, section 3.2.7)."""

from collections import Counter
from collections.abc import Iterable, Sequence

from opinery.learn.patterns.observing import Link, Tie, Use
from opinery.learn.patterns.rates import Rates, rounded
from opinery.syntax.patterns.linking import UNLISTED
from opinery.syntax.patterns.resources import (
    AFTER,
    ANY,
    AROUND_CUE,
    BEFORE,
    BETWEEN,
    ROLE,
    TO_MORE,
    TO_OPINION,
    TO_SPECIAL,
    Pattern,
    upwards,
)
from opinery.syntax.patterns.shapes import Spellings

_OWN_ROW = 10  # A feature gets a row of its own for a pattern from this many matches.
_LEAN = 3  # A prior counts as this many matches.


def _counted(kind: str, matches: Iterable[tuple[Spellings, str, bool]], prior: float | None = None) -> list[Pattern]:
    """Rows for the spellings and features of the matches. Each leans on the one above it, up to the looser spelling.

    With a `prior`, which then is what no row means, what was seldom seen and never right is left out.
    """
    outcomes = Counter(matches)
    rates = Rates(
        ((spelt, above), right)
        for spellings, feature, right in outcomes.elements()
        for spelt, aboves in zip(spellings, (upwards(feature), (ANY,)), strict=False)
        for above in aboves
    )
    rights = Counter(above for _, feature, right in outcomes.elements() if right for above in upwards(feature))
    rows: dict[tuple[str, str], Pattern] = {}
    for spellings, feature in sorted({(spellings, feature) for spellings, feature, _ in outcomes if spellings}):
        share = prior or (rights[ANY] + 1) / (outcomes.total() + 2)
        exact, *looser = spellings
        for each in [(spelt, ANY) for spelt in looser] + [(exact, above) for above in upwards(feature)[::-1]]:
            if each[1] == ANY or rates.seen[each] >= _OWN_ROW:
                share = rates.share(each, share, _LEAN if prior and each[1] == ANY else _OWN_ROW)
                recall = round(rates.right[each] / max(rights[each[1]], 1), 3)
                rows[each] = Pattern(kind, *each, rounded(share), recall, rates.seen[each])

    def tells(row: Pattern) -> bool:
        return rates.right[row.pattern, ANY] > 0 or row.precision > 2 * UNLISTED or row.support >= _OWN_ROW

    kept = filter(tells, rows.values())
    return sorted(kept, key=lambda row: (-rates.right[row.pattern, ANY], row.pattern, row.feature))


def linking_patterns(links: Sequence[Link]) -> list[Pattern]:
    """What lies between feature words and opinion words, in the tree and in the text."""
    tree = _counted(TO_OPINION, ((link.shapes[TO_OPINION], link.word.feature, link.right) for link in links), UNLISTED)
    return tree + _counted(BETWEEN, ((link.shapes[BETWEEN], ANY, link.right) for link in links), UNLISTED)


def context_patterns(links: Sequence[Link], cues: Sequence[Use]) -> list[Pattern]:
    """What surrounds the terms that stand beside a feature word, and the cues."""
    rows = _counted(ROLE, ((link.shapes[ROLE], ANY, link.right) for link in links))
    rows += _counted(AROUND_CUE, ((use.shapes[AROUND_CUE], ANY, bool(use.implies)) for use in cues))
    for kind in BEFORE, AFTER:
        rows += _counted(kind, ((use.shapes[kind], ANY, use.judges) for use in (*(link.use for link in links), *cues)))
    return rows


def completing_patterns(ties: Sequence[Tie]) -> list[Pattern]:
    """The paths to more opinion words, and to special expressions, where each leans on what the general rule says."""
    rows = _counted(
        TO_MORE, (((tie.pattern,), tie.feature, tie.right) for tie in ties if tie.kind == TO_MORE), UNLISTED
    )
    special = [tie for tie in ties if tie.kind == TO_SPECIAL]
    rates = Rates((tie.pattern, tie.right) for tie in special)
    rule = Rates((tie.pattern, tie.expected) for tie in special)
    for spelt, seen in sorted(rates.seen.items(), key=lambda item: (-rates.right[item[0]], item[0])):
        precision = rounded(rates.share(spelt, rule.right[spelt] / seen, 2))
        recall = round(rates.right[spelt] / max(rates.right.total(), 1), 3)
        rows.append(Pattern(TO_SPECIAL, spelt, ANY, precision, recall, seen))
    return rows
