"""Fits a model's decoding settings on dev labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from opinery import scoring
from opinery.learn.neural.goal import Goal
from opinery.neural.decode import Decoded, Decoding, decode
from opinery.neural.engine import NeuralEngine
from opinery.records import Analysis, Opinion

_THRESHOLDS = [step / 40 for step in range(39)]
_ENOUGH_TO_CALIBRATE = 150


class Trial:
    """Dev reviews that a model has scored once, to be decoded under any settings."""

    def __init__(
        self,
        engine: NeuralEngine,
        dev: Sequence[Analysis],
        goal: Goal,
        place: Callable[[Opinion, str], Opinion] = lambda opinion, language: opinion,
    ) -> None:
        self.dev, self.goal, self.place = dev, goal, place
        self.scored = [list(replace(engine, language=review.language or "en").scores(review.text)) for review in dev]

    def decoded(self, decoding: Decoding) -> list[list[Decoded]]:
        def found(review: Analysis, windows: Sequence[tuple]) -> list[Decoded]:  # type: ignore[type-arg]
            language = review.language or "en"
            return [
                (self.place(opinion, language), evidence)
                for scored in windows
                for opinion, evidence in decode(
                    review.text, *scored, decoding, lambda o: self.place(o, language).feature
                )
            ]

        return list(map(found, self.dev, self.scored))

    def _measures(self, decoded: Sequence[list[Decoded]], least: float) -> dict[str, float]:
        predicted = [
            replace(review, opinions=tuple(opinion for opinion, _ in found if opinion.confidence >= least))
            for review, found in zip(self.dev, decoded, strict=True)
        ]
        return self.goal.measures(predicted, self.dev)

    def measures(self, decoding: Decoding) -> dict[str, float]:
        return self._measures(self.decoded(decoding), decoding.min_confidence)

    def score(self, decoding: Decoding) -> float:
        return fmean(self.measures(decoding).values())

    def best(self, decoding: Decoding, setting: str, values: Sequence[float]) -> Decoding:
        """The first of equally good values wins."""
        return max((replace(decoding, **{setting: value}) for value in values), key=self.score)  # type: ignore[arg-type]

    def calibrated(self, decoding: Decoding) -> Decoding:
        """With a confidence that is the chance of being right, where there is enough to fit that on."""
        evidence, right = [], []
        for review, found in zip(self.dev, self.decoded(decoding), strict=True):
            for match in self.goal.matches.values():
                matched = dict(scoring.pairs([opinion for opinion, _ in found], review.opinions, match))
                evidence += [inputs for _, inputs in found]
                right += [opinion in matched for opinion, _ in found]
        if min(sum(right), len(right) - sum(right)) < _ENOUGH_TO_CALIBRATE / 3:
            return decoding
        fit = LogisticRegression(C=10 if len(right) > 4 * _ENOUGH_TO_CALIBRATE else 1).fit(evidence, right)
        weights = (*fit.coef_[0], *fit.intercept_)
        return replace(decoding, calibration=tuple(round(float(weight), 4) for weight in weights))

    def with_threshold(self, decoding: Decoding) -> Decoding:
        """The middle of the best stretch of thresholds, since a small dev part gives a jagged curve."""
        decoded = self.decoded(decoding)
        scores = [fmean(self._measures(decoded, least).values()) for least in _THRESHOLDS]
        smooth = np.convolve(np.pad(scores, 3, "edge"), [1, 2, 3, 4, 3, 2, 1], "valid")
        return replace(decoding, min_confidence=_THRESHOLDS[smooth.argmax()])


def tune(engine: NeuralEngine, dev: Sequence[Analysis]) -> Decoding:
    """The settings of a shipped model: the best overlap F1, and a calibrated confidence."""
    trial = Trial(engine, dev, Goal())
    best = trial.best(Decoding(min_confidence=0), "implicit_weight", (0.6, 0.8, 1.0))
    return replace(trial.calibrated(best), min_confidence=Decoding().min_confidence)
