"""Fits the weights and picks the threshold, on drafts that were made with resources from other reviews."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from opinery import scoring
from opinery.learn.patterns.labels import Label
from opinery.syntax.filters import fix_overlaps
from opinery.syntax.parsing import Parsed
from opinery.syntax.patterns.resources import Parameter
from opinery.syntax.patterns.weighing import BASE, DEFAULTS, PROBABILITIES, THRESHOLD, WEIGHTS, kind_of
from opinery.syntax.pipeline import Draft, Phrase

_PULL = 10.0  # Towards the starting weights. It decides when there are few labels, and fades when there are many.
_LEAST_WEIGHT = 0.1  # Raising a probability in a file must raise the confidence.
_THRESHOLDS = [step / 100 for step in range(10, 91)]
_NEARBY = 5


class Trial(NamedTuple):
    """A review that the resources have not seen, and every draft that they propose for it."""

    review: Parsed
    labels: Sequence[Label]
    drafts: Sequence[Draft]


def _overlap(first: Phrase | None, second: Phrase | None) -> bool:
    return bool(first and second and first.sentence == second.sentence and first.places & second.places)


def _is_right(draft: Draft, labels: Sequence[Label]) -> bool:
    """It has a label's words and feature. Where the label has no feature, it has the aspect instead."""
    return any(
        label.feature == (draft.feature or "")
        and _overlap(draft.opinion, label.words)
        and (label.feature or draft.aspect == label.aspect or _overlap(draft.aspect, label.aspect))
        for label in labels
    )


def _fitted(evidence: NDArray[np.float64], right: NDArray[np.bool_], start: dict[str, float]) -> NDArray[np.float64]:
    """Logistic regression with a prior and bounds, neither of which scikit-learn offers."""
    prior = np.array([*start.values()])
    pull = np.array([_PULL / 10 if name == BASE else _PULL for name in start])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        sums, drift = evidence @ weights, weights - prior
        value = np.logaddexp(0, sums).sum() - sums @ right + pull @ drift**2 / 2
        return value, evidence.T @ (expit(sums) - right) + pull * drift

    bounds = [(_LEAST_WEIGHT if name in PROBABILITIES else None, None) for name in start]
    return np.round(minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B").x, 3)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Tuning:
    """The fitted weights, and the recognition counts that they give at each threshold."""

    weights: dict[str, float]
    counts: list[scoring.Counts]

    def threshold(self, beta: float) -> float:
        """The best for the F-measure, averaged with its neighbours so that a lucky peak does not win."""
        scores = [counts.f(beta) for counts in self.counts]
        means = [np.mean(scores[max(place - _NEARBY, 0) : place + _NEARBY + 1]) for place in range(len(scores))]
        usual = DEFAULTS[THRESHOLD]
        return max(
            zip(np.round(means, 6), _THRESHOLDS, strict=True), key=lambda each: (each[0], -abs(each[1] - usual))
        )[1]

    def settings(self, beta: float) -> list[Parameter]:
        return [Parameter(*each) for each in (DEFAULTS | self.weights | {THRESHOLD: self.threshold(beta)}).items()]


def _outcomes(trial: Trial, drafts: list[Draft]) -> list[tuple[float, bool]]:
    """Surer drafts take their words and their labels first, so a higher threshold only cuts this list short."""
    unused = defaultdict(list)
    for label in trial.labels:
        unused[label.words.sentence, label.feature].append(label)
    found = []
    for draft in fix_overlaps(trial.review, drafts):
        labels = unused[draft.opinion.sentence if draft.opinion else -1, draft.feature or ""]
        # Without a feature, only the words tell which label is meant.
        fitting = [label for label in labels if label.feature or _is_right(draft, [label])]
        found.append((draft.confidence, bool(fitting)))
        if fitting:
            labels.remove(fitting[0])
    return found


def tune(trials: Sequence[Trial]) -> Tuning:
    weights: dict[str, float] = {}
    weighed: list[list[Draft]] = [[] for _ in trials]
    for kind, start in WEIGHTS.items():
        rows = [
            (place, draft) for place, trial in enumerate(trials) for draft in trial.drafts if kind_of(draft) == kind
        ]
        figures = (dict(draft.evidence) for _, draft in rows)
        evidence = np.array([[each.get(name, 0) for name in start] for each in figures], float).reshape(-1, len(start))
        fitted = _fitted(
            evidence, np.array([_is_right(draft, trials[place].labels) for place, draft in rows], bool), start
        )
        weights |= {f"{kind}: {name}": weight for name, weight in zip(start, fitted.tolist(), strict=True)}
        for (place, draft), confidence in zip(rows, expit(evidence @ fitted).tolist(), strict=True):
            if confidence >= _THRESHOLDS[0]:
                weighed[place].append(replace(draft, confidence=confidence))
    outcomes = [outcome for pair in zip(trials, weighed, strict=True) for outcome in _outcomes(*pair)]
    confidences, right = np.array(outcomes, float).reshape(-1, 2).T
    gold = sum(len(trial.labels) for trial in trials)
    kept = (confidences >= threshold for threshold in _THRESHOLDS)
    return Tuning(weights, [scoring.Counts(int(right[each].sum()), int(each.sum()), gold) for each in kept])
