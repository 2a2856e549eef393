"""A linear classifier over named facts, whose weights a person can read."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

BIAS = "always"
Facts = Sequence[str]
_SHOWN = 3


@dataclass(frozen=True)
class Classifier:
    """Logistic regression. One without weights was given no positive example, and says no to everything."""

    weights: Mapping[str, float]

    def __call__(self, facts: Facts) -> float:
        weights = self.weights
        total = weights.get(BIAS, 0) + sum(filter(None, map(weights.get, facts)))
        return (1 + math.tanh(total / 2)) / 2 if weights else 0.0

    def because(self, facts: Facts) -> str:
        """The facts that weigh most."""
        weighty = sorted((fact for fact in facts if fact in self.weights), key=lambda fact: -abs(self.weights[fact]))
        return ", ".join(f"{fact} ({self.weights[fact]:+.2f})" for fact in weighty[:_SHOWN])


@cache
def _step_facts(name: str, steps: tuple[float, ...]) -> tuple[str, ...]:
    return tuple(f"{name}>{step:g}" for step in steps)


def above(name: str, value: float, steps: tuple[float, ...]) -> Facts:
    """A number as facts, one for each rising step that it passes, so that near values share most of their weight."""
    return _step_facts(name, steps)[: bisect_left(steps, value)]
