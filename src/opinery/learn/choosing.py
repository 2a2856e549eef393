"""Chooses the review whose labels would teach the most for the time that reading it takes.

It is uncertainty sampling, damped for what the labels so far cover already, so that one doubt is not settled ten times.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from opinery.records import Analysis, Opinion, leaf

UNSURE = 0.65  # The confidence below which an opinion is worth a second look.
_ANY, _UNPLACED, _AGAINST_STARS, _NOTHING_FOUND = 0.1, 0.3, 0.5, 0.3
_OVERHEAD = 200  # Characters that could be read in the time that any review takes.
_ENOUGH_LABELS = 5
_SHORT = 40


@dataclass(frozen=True)
class Candidate:
    """An unlabelled review. `stars` is its rating as a share of the scale."""

    review: Analysis
    stars: float | None = None

    @property
    def contradicts_stars(self) -> bool:
        sides = {one.polarity for one in self.review.opinions if one.subject == "this"} - {"neutral"}
        if self.stars is None:
            return False
        return (self.stars > 0.7 and sides == {"negative"}) or (self.stars < 0.5 and sides == {"positive"})


def _wording(opinion: Opinion) -> tuple[str, ...]:
    return tuple(span.text.lower() if span else "" for span in (opinion.aspect, opinion.opinion))


class Chooser:
    """Knows what the `labelled` reviews cover."""

    def __init__(self, labelled: Collection[Analysis]) -> None:
        self._features = Counter(one.feature for review in labelled for one in review.opinions)
        self._wordings = Counter(_wording(one) for review in labelled for one in review.opinions)
        self._empty = sum(not review.opinions for review in labelled)

    def worth(self, candidate: Candidate) -> float:
        review = candidate.review
        gain = _AGAINST_STARS * candidate.contradicts_stars
        if not review.opinions and len(review.text) > _SHORT:
            gain += _NOTHING_FOUND / (1 + self._empty / _ENOUGH_LABELS)
        seen: Counter[str | None] = Counter()
        for one in review.opinions:
            doubt = _ANY + 1 - one.confidence + _UNPLACED * (one.feature is None)
            covered = self._features[one.feature] / _ENOUGH_LABELS + seen[one.feature]
            gain += doubt / (1 + covered) ** 0.5 / (1 + 2 * self._wordings[_wording(one)])
            seen[one.feature] += 1
        return gain / (_OVERHEAD + len(review.text))

    def best(self, candidates: Mapping[int, Candidate]) -> int:
        """The key of the candidate that is worth the most."""
        return max(candidates, key=lambda key: self.worth(candidates[key]))

    def reasons(self, candidate: Candidate) -> list[str]:
        """Why this review is worth a look, in words."""
        opinions = candidate.review.opinions
        rare = dict.fromkeys(leaf(one.feature) for one in opinions if one.feature and not self._features[one.feature])
        reasons = {
            "the model is unsure": any(one.confidence < UNSURE for one in opinions),
            "an opinion fits no feature": any(one.feature is None for one in opinions),
            "the opinions found contradict its rating": candidate.contradicts_stars,
            "no opinion was found": not opinions,
            f"no label yet for {', '.join([*rare][:3])}": bool(rare),
        }
        return [reason for reason, holds in reasons.items() if holds]
