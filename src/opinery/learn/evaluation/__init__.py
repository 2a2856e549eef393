"""Scores predictions against labels: measures of Cruz et al. (2013, section 4.2.2) and of the triplet benchmarks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opinery import scoring
from opinery.errors import OpineryError
from opinery.learn.evaluation.comparing import MEASURES, Scope, compare
from opinery.learn.evaluation.intervals import Score, scores
from opinery.learn.evaluation.mistakes import Mistake, mistakes
from opinery.records import Analysis

__all__ = ["Evaluation", "Mistake", "Score", "evaluate"]


@dataclass(frozen=True)
class Evaluation:
    """`measures` holds only those that the labels support. `skipped` counts reviews that the engine did not read."""

    reviews: int
    labels: int
    skipped: int
    measures: Mapping[str, Score]
    features: Mapping[str, Score]
    errors: Sequence[Mistake]

    @property
    def off_labels(self) -> float:
        """The share of the placed predictions that lie on features which no label has."""
        counts = [score.counts for score in self.features.values()]
        return sum(each.predicted for each in counts if not each.gold) / max(sum(each.predicted for each in counts), 1)

    def sample(self, errors: int | None) -> Sequence[Mistake]:
        """That many errors, from all over the labels. None is all."""
        if errors is None or errors >= len(self.errors):
            return self.errors
        return [self.errors[at * len(self.errors) // errors] for at in range(errors)]

    def to_dict(self, errors: int | None = None) -> dict[str, Any]:
        return {
            "reviews": self.reviews,
            "labels": self.labels,
            "skipped": self.skipped,
            **{name: score.to_dict() for name, score in self.measures.items()},
            "features": {path: score.to_dict() for path, score in self.features.items()},
            "errors": [mistake.to_dict() for mistake in self.sample(errors)],
        }


def evaluate(predicted: Sequence[Analysis], gold: Sequence[Analysis], seed: int = 0) -> Evaluation:
    """Compare each review's prediction with its labels. `seed` is that of the bootstrap."""
    if [review.text for review in predicted] != [review.text for review in gold]:
        raise OpineryError("The predictions are not of the labelled texts. Give one for each, in the same order.")
    labels = sum(len(review.opinions) for review in gold)
    if not labels:
        raise OpineryError("There is no label to score against. Give files with labelled opinions.")
    scope = Scope.of(gold)
    compared = [compare(ours, theirs, scope) for ours, theirs in zip(predicted, gold, strict=True)]
    groups = scoring.review_groups(gold)
    measures = scores([review.measures for review in compared], groups, seed)
    features = scores([review.features for review in compared], groups, seed)
    return Evaluation(
        reviews=len(gold),
        labels=labels,
        skipped=sum(bool(review.skipped) for review in predicted),
        measures={name: measures[name] for name in MEASURES if name in measures and measures[name].counts.gold},
        features=dict(sorted(features.items(), key=lambda item: (-item[1].counts.gold, item[0]))),
        errors=[mistake for review in compared for mistake in mistakes(review)],
    )
