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
from opinery.neural.guide import Guide
from opinery.records import Analysis

Guides = Callable[[str], Guide]  # By language.
_THRESHOLDS = [step / 40 for step in range(39)]
_PULL = 30
_LABELS_TO_CALIBRATE, _RARER_TO_CALIBRATE = 150, 25


class Trial:
    """Dev reviews that a model has scored once, to be decoded under any settings."""

    def __init__(self, engine: NeuralEngine, dev: Sequence[Analysis], goal: Goal, guides: Guides | None = None) -> None:
        self.dev, self.goal, self.guides = dev, goal, guides
        self.scored = [list(replace(engine, language=review.language or "en").scores(review.text)) for review in dev]
        self.labels = max(sum(len(review.opinions) for review in dev), 1)

    def decoded(self, decoding: Decoding) -> list[list[Decoded]]:
        decoded = []
        for review, windows in zip(self.dev, self.scored, strict=True):
            guide = self.guides and self.guides(review.language or "en")
            found = (each for window in windows for each in decode(review.text, *window, decoding, guide))
            decoded.append([(guide.place(opinion) if guide else opinion, evidence) for opinion, evidence in found])
        return decoded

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
        """The first value stands unless another is better by more than one label's worth."""
        first, *others = (replace(decoding, **{setting: value}) for value in values)  # type: ignore[arg-type]
        return max([first, *others], key=lambda each: self.score(each) + (each is first) / self.labels)

    def calibrated(self, decoding: Decoding) -> Decoding:
        """With a confidence that is the chance of being right, where there is enough to fit that on."""
        evidence, right = [], []
        for review, found in zip(self.dev, self.decoded(decoding), strict=True):
            for match in self.goal.matches.values():
                matched = dict(scoring.pairs([opinion for opinion, _ in found], review.opinions, match))
                evidence += [inputs for _, inputs in found]
                right += [opinion in matched for opinion, _ in found]
        rarer = min(sum(right), len(right) - sum(right)) / len(self.goal.matches)
        if self.labels < _LABELS_TO_CALIBRATE or rarer < _RARER_TO_CALIBRATE or not self.goal.counts_opinions:
            return decoding
        fit = LogisticRegression(C=10 if len(right) > 600 else 1).fit(evidence, right)
        weights = (*fit.coef_[0], *fit.intercept_)
        return replace(decoding, calibration=tuple(round(float(weight), 4) for weight in weights))

    def with_threshold(self, decoding: Decoding, usual: float) -> Decoding:
        """A small dev part gives a jagged curve. So it is smoothed, and few labels pull only weakly from `usual`."""
        if not self.goal.counts_opinions:
            return decoding
        decoded = self.decoded(decoding)
        scores = [fmean(self._measures(decoded, least).values()) for least in _THRESHOLDS]
        smooth = np.convolve(np.pad(scores, 3, "edge"), np.array([1, 2, 3, 4, 3, 2, 1]) / 16, "valid")
        middle = usual + 0.5 * (1 - self.goal.beta)
        doubt = _PULL / self.labels * (np.array(_THRESHOLDS) - middle) ** 2
        return replace(decoding, min_confidence=_THRESHOLDS[(smooth - doubt).argmax()])


def tune(engine: NeuralEngine, dev: Sequence[Analysis]) -> Decoding:
    """The settings of a shipped model: the best overlap F1, and a calibrated confidence."""
    trial = Trial(engine, dev, Goal())
    best = trial.best(Decoding(min_confidence=0), "implicit_weight", (0.6, 0.8, 1.0))
    return replace(trial.calibrated(best), min_confidence=Decoding().min_confidence)
