"""What a model is tuned for: the measures that a set of labels supports."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from opinery import scoring
from opinery.records import Analysis, Opinion
from opinery.scoring import Counts


def mostly_worded(reviews: Sequence[Analysis]) -> bool:
    """Whether the labels give opinion words as a rule, so that one without them stands for an implicit opinion."""
    worded = [label.opinion is not None for review in reviews for label in review.opinions]
    return 2 * sum(worded) > len(worded)


def _leading(review: Analysis) -> list[Opinion]:
    """The opinions, those of the commonest polarity first."""
    votes = Counter(opinion.polarity for opinion in review.opinions)
    return sorted(review.opinions, key=lambda opinion: (-votes[opinion.polarity], -opinion.confidence))


@dataclass(frozen=True, kw_only=True)
class Goal:
    """`worded`, `aspects`, `features` and `neutral` say what the labels hold."""

    beta: float = 1.0
    worded: bool = True
    aspects: bool = True
    features: bool = False
    neutral: bool = True
    exact: bool = False

    @classmethod
    def of(cls, reviews: Sequence[Analysis], beta: float) -> Goal:
        labels = [label for review in reviews for label in review.opinions]
        return cls(
            beta=beta,
            worded=mostly_worded(reviews),
            aspects=any(label.aspect for label in labels),
            features=2 * sum(label.feature is not None for label in labels) > len(labels),
            neutral=scoring.has_neutral(reviews),
            exact=mostly_worded(reviews) and any(label.aspect for label in labels),
        )

    @property
    def counts_opinions(self) -> bool:
        """Labels with nothing but a polarity judge a review as a whole, however many opinions it has."""
        return self.worded or self.aspects or self.features

    def close(self, predicted: Opinion, gold: Opinion) -> bool:
        """Whether they agree on all that the labels hold, where spans need only overlap."""
        return (
            predicted.polarity == gold.polarity
            and (not self.worded or scoring.same_words(predicted, gold))
            and (not self.aspects or scoring.overlap(scoring.named_aspect(predicted), scoring.named_aspect(gold)))
            and (not self.features or scoring.same_feature(predicted, gold))
        )

    @property
    def matches(self) -> dict[str, scoring.Match]:
        exact = scoring.same_quad if self.features else scoring.exact_triplet
        return {"overlap": self.close} | ({"exact": exact} if self.exact else {})

    def measures(self, predicted: Sequence[Analysis], gold: Sequence[Analysis]) -> dict[str, float]:
        both = list(zip(predicted, gold, strict=True))
        if not self.counts_opinions:
            verdicts = ((_leading(ours)[: len(theirs.opinions)], theirs.opinions) for ours, theirs in both)
            return {"polarity": scoring.count(verdicts, self.close).f(self.beta)}
        counts = {}
        if self.features:
            each = (scoring.recognition(scoring.countable(ours, self.neutral), theirs)[0] for ours, theirs in both)
            counts["recognition"] = sum(each, Counts())
        for name, match in self.matches.items():
            counts[name] = scoring.count(((ours.opinions, theirs.opinions) for ours, theirs in both), match)
        return {name: count.f(self.beta) for name, count in counts.items()}
