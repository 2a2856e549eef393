"""Counts in a corpus, which stand in for the web hits of the papers (Turney 2002)."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable

from opinery.syntax.parsing import Parsed

_SMOOTHING = 0.01  # Turney's, so that no count is zero.


class Counts:
    """Which units hold which terms. A unit is any bag of terms: a sentence, a clause, a review, or a pair of words."""

    def __init__(self, units: Iterable[Iterable[str]]) -> None:
        places: dict[str, set[int]] = defaultdict(set)
        self.total = 0
        for self.total, unit in enumerate(units, 1):
            for term in unit:
                places[term].add(self.total)
        self._places = dict(places)

    @classmethod
    def of(cls, reviews: Iterable[Parsed]) -> Counts:
        """The lemmas of each sentence."""
        return cls((token.lemma for token in each.tokens) for review in reviews for each in review.sentences)

    def hits(self, term: str, *others: str) -> int:
        """How many units hold all these terms."""
        found = [self._places.get(each, set()) for each in (term, *others)]
        return len(set.intersection(*found) if others else found[0])

    def pmi(self, first: str, second: str, smoothing: float = _SMOOTHING) -> float:
        """Pointwise mutual information in bits. `smoothing` is added to the found and the expected joint count."""
        expected = self.hits(first) * self.hits(second) / max(self.total, 1)
        return math.log2((self.hits(first, second) + smoothing) / (expected + smoothing))
