"""Sums counts, and gives their rates 95% intervals by the percentile bootstrap over reviews."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from opinery.scoring import Counts

RESAMPLES = 1000
_FEWEST_REVIEWS = 5  # Resampling fewer would give narrow intervals that mean nothing.
_Rates = Mapping[str, Callable[[Counts], float]]
_RATES: _Rates = {
    "precision": lambda counts: counts.precision,
    "recall": lambda counts: counts.recall,
    "f1": lambda counts: counts.f1,
    "f0.5": lambda counts: counts.f(0.5),
}
_ACCURACY: _Rates = {"accuracy": lambda counts: counts.precision}


@dataclass(frozen=True, slots=True)
class Score:
    """Counts, their rates by name, and each rate's interval unless too few reviews bear on it."""

    counts: Counts
    rates: Mapping[str, float]
    intervals: Mapping[str, tuple[float, float]]

    def to_dict(self) -> dict[str, Any]:
        intervals = {name: list(ends) for name, ends in self.intervals.items()}
        return {**self.rates, **asdict(self.counts), "intervals": intervals}


def _score(each: Sequence[Counts], draws: Sequence[Sequence[int]], rates: _Rates) -> Score:
    total = sum(each, Counts())
    intervals = {}
    if len(each) >= _FEWEST_REVIEWS:
        resampled = [Counts(*draw) for draw in draws if any(draw)]
        for name, rate in rates.items():
            low, high = np.percentile([rate(counts) for counts in resampled], (2.5, 97.5))
            intervals[name] = float(low), float(high)
    return Score(total, {name: rate(total) for name, rate in rates.items()}, intervals)


def scores(records: Sequence[Mapping[str, Counts]], groups: Sequence[Sequence[int]], seed: int) -> dict[str, Score]:
    """A score for each name in the records. `groups` are the positions of the records that are drawn together."""
    by_name: dict[str, dict[int, Counts]] = {}
    for number, group in enumerate(groups):
        for name, counts in (item for position in group for item in records[position].items()):
            if counts != Counts():
                each = by_name.setdefault(name, {})
                each[number] = each.get(number, Counts()) + counts
    if not by_name:
        return {}
    rows, columns, values = np.array(
        [
            (3 * row + part, number, value)
            for row, each in enumerate(by_name.values())
            for number, counts in each.items()
            for part, value in enumerate(astuple(counts))
        ]
    ).T
    size = len(groups)
    table = csr_array((values, (rows, columns)), shape=(3 * len(by_name), size))
    random = np.random.default_rng(seed)
    draws = np.array([table @ np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)])
    return {
        name: _score(
            [*each.values()], draws[:, 3 * row : 3 * row + 3].tolist(), _ACCURACY if name == "polarity" else _RATES
        )
        for row, (name, each) in enumerate(by_name.items())
    }
