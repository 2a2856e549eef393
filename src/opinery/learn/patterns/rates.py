"""Shares that are counted, and drawn towards a prior where the count is small."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
_LEAST = 0.001  # Only a person writes 0, which forbids.


def rounded(share: float) -> float:
    return max(round(share, 3), _LEAST)


class Rates(Generic[K]):
    """For each key, how often it was `seen`, and how often it was `right`."""

    def __init__(self, outcomes: Iterable[tuple[K, bool]]) -> None:
        self.seen: Counter[K] = Counter()
        self.right: Counter[K] = Counter()
        for (key, right), count in Counter(outcomes).items():
            self.seen[key] += count
            self.right[key] += count * right

    def share(self, key: K, prior: float, weight: float) -> float:
        """The prior counts as `weight` observations."""
        return (self.right[key] + weight * prior) / (self.seen[key] + weight)

    def overall(self) -> float:
        return (self.right.total() + 1) / (self.seen.total() + 2)
