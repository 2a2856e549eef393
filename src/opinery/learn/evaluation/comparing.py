"""Counts one review under each measure that its set of labels supports."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from opinery import scoring
from opinery.records import Analysis, Opinion
from opinery.scoring import Counts

MEASURES = "recognition", "polarity", "exact_triplet", "overlap_triplet", "quad", "aspect", "implicit"
Pairs = list[tuple[Opinion, Opinion]]


@dataclass(frozen=True, slots=True)
class Scope:
    """What a set of labels marks. It says nothing for or against a prediction of any other kind."""

    features: bool
    words: bool
    aspects: bool
    implicit: bool
    neutral: bool

    @classmethod
    def of(cls, gold: Sequence[Analysis]) -> Scope:
        labels = [label for review in gold for label in review.opinions]
        return cls(
            features=any(label.feature for label in labels),
            words=any(label.opinion for label in labels),
            aspects=any(label.aspect for label in labels),
            implicit=any(map(_is_implicit, labels)),
            neutral=scoring.has_neutral(gold),
        )


@dataclass(frozen=True, slots=True)
class Compared:
    """A review's counts. `predicted`, `gold` and the `found` pairs are those of its main measure."""

    predicted: Analysis
    gold: Analysis
    found: Pairs
    measures: dict[str, Counts]
    features: dict[str, Counts]


def _is_implicit(opinion: Opinion) -> bool:
    return scoring.named_aspect(opinion) is None


def _only(review: Analysis, keep: Callable[[Opinion], object]) -> Analysis:
    return replace(review, opinions=tuple(filter(keep, review.opinions)))


def _same_place(predicted: Opinion, label: Opinion) -> bool:
    """Overlap in the aspect, and in the opinion words if the label gives them."""
    aspects_agree = scoring.overlap(scoring.named_aspect(predicted), scoring.named_aspect(label))
    return aspects_agree and (not label.opinion or scoring.same_words(predicted, label))


def _same_verdict(predicted: Opinion, label: Opinion) -> bool:
    return _same_place(predicted, label) and predicted.polarity == label.polarity


def _once_per_aspect(review: Analysis) -> Analysis:
    """Where no opinion words are labelled, "hot and tasty soup" is one verdict."""
    first: dict[object, Opinion] = {}
    for opinion in review.opinions:
        place = opinion.aspect or scoring.sentence_of(opinion, review)
        first.setdefault((place, opinion.feature, opinion.polarity), opinion)
    return replace(review, opinions=tuple(first.values()))


def _with_features(predicted: Analysis, gold: Analysis) -> tuple[Analysis, Analysis]:
    """A label without a feature cannot judge placing, so it is left out together with the prediction that found it."""
    partial = [label for label in gold.opinions if not label.feature]
    gold = _only(gold, lambda label: label.feature)
    kept = [opinion for opinion in predicted.opinions if opinion.feature]
    spare = [
        o for o in kept if not any(o.feature == label.feature and _same_place(o, label) for label in gold.opinions)
    ]
    for opinion, _ in scoring.pairs(spare, partial, _same_place):
        kept.remove(opinion)
    return replace(predicted, opinions=tuple(kept)), gold


def _counts(predicted: Analysis, gold: Analysis, match: scoring.Match) -> Counts:
    return scoring.count([(predicted.opinions, gold.opinions)], match)


def _by_feature(found: Pairs, predicted: Analysis, gold: Analysis) -> dict[str, Counts]:
    def tally(opinions: Iterable[Opinion]) -> Counter[str]:
        return Counter(opinion.feature or "" for opinion in opinions)

    right, ours, labelled = tally(label for _, label in found), tally(predicted.opinions), tally(gold.opinions)
    return {path: Counts(right[path], ours[path], labelled[path]) for path in ours | labelled}


def compare(predicted: Analysis, gold: Analysis, scope: Scope) -> Compared:
    predicted = _only(replace(gold, opinions=predicted.opinions), lambda o: scope.neutral or o.polarity != "neutral")
    if not scope.words:
        predicted, gold = _once_per_aspect(predicted), _once_per_aspect(gold)
    marked = _only(predicted, lambda opinion: scope.implicit or not _is_implicit(opinion))
    if not scope.aspects:
        marked = replace(marked, opinions=tuple(replace(opinion, aspect=None) for opinion in marked.opinions))
    measures = {}
    if scope.words:
        measures["exact_triplet"] = _counts(marked, gold, scoring.exact_triplet)
        measures["overlap_triplet"] = _counts(marked, gold, _same_verdict)
    elif scope.aspects:
        measures["aspect"] = _counts(marked, gold, _same_verdict)
    if scope.words and scope.features:
        measures["quad"] = _counts(*_with_features(marked, gold), scoring.same_quad)

    features = {}
    if scope.features:
        predicted, gold = (scoring.countable(side, scope.neutral) for side in _with_features(predicted, gold))
        found = scoring.recognised(predicted, gold)
        measures["recognition"] = Counts(len(found), len(predicted.opinions), len(gold.opinions))
        features = _by_feature(found, predicted, gold)
    else:
        predicted = marked
        found = scoring.pairs(predicted.opinions, gold.opinions, _same_place)
    measures["polarity"] = scoring.agreement(found)
    if scope.aspects and scope.implicit:
        implicit = _only(predicted, _is_implicit), _only(gold, _is_implicit)
        measures["implicit"] = (
            scoring.recognition(*implicit)[0] if scope.features else _counts(*implicit, _same_verdict)
        )
    return Compared(predicted, gold, found, measures, features)
