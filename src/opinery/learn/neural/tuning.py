"""Fits a model's decoding settings on dev labels."""

from collections.abc import Sequence
from dataclasses import replace

from sklearn.linear_model import LogisticRegression

from opinery import scoring
from opinery.neural.decode import Decoded, Decoding, decode
from opinery.neural.engine import NeuralEngine
from opinery.records import Analysis

_IMPLICIT_WEIGHTS = 0.6, 0.8, 1.0


def tune(engine: NeuralEngine, dev: Sequence[Analysis]) -> Decoding:
    """The settings with the best overlap F1, and a confidence that is the chance of the whole triplet being right."""
    scored = [list(engine.scores(review.text)) for review in dev]

    def decoded(decoding: Decoding) -> list[list[Decoded]]:
        return [
            [found for window in windows for found in decode(review.text, *window, decoding)]
            for review, windows in zip(dev, scored, strict=True)
        ]

    def f1(decoding: Decoding) -> float:
        predicted = ([opinion for opinion, _ in found] for found in decoded(decoding))
        return scoring.count(zip(predicted, (review.opinions for review in dev), strict=True)).f1

    best = max((Decoding(implicit_weight=weight) for weight in _IMPLICIT_WEIGHTS), key=f1)
    evidence, right = [], []
    for review, found in zip(dev, decoded(best), strict=True):
        matched = dict(scoring.pairs([opinion for opinion, _ in found], review.opinions, scoring.same_triplet))
        evidence += [inputs for _, inputs in found]
        right += [opinion in matched for opinion, _ in found]
    fit = LogisticRegression(C=10).fit(evidence, right)
    return replace(best, calibration=tuple(round(float(value), 4) for value in (*fit.coef_[0], *fit.intercept_)))
