"""Every metric, once. Scores are counts that add up; precision and recall derive from them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from opinery.records import Opinion, Span

Match = Callable[[Opinion, Opinion], bool]
_PRONOUNS = frozenset(
    {"it", "its", "this", "that", "they", "them", "these", "those", "he", "she", "one", "this one", "which"}
)


@dataclass(frozen=True, slots=True)
class Counts:
    """How many were right, of those predicted and of those labelled."""

    right: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: Counts) -> Counts:
        return Counts(self.right + other.right, self.predicted + other.predicted, self.gold + other.gold)

    @property
    def precision(self) -> float:
        return self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.predicted + self.gold, 1)


def named_aspect(opinion: Opinion) -> Span | None:
    """The aspect, where a pronoun counts as implicit."""
    return None if opinion.aspect and opinion.aspect.text.lower() in _PRONOUNS else opinion.aspect


def overlap(first: Span | None, second: Span | None) -> bool:
    """Whether the spans overlap, or are both absent."""
    return first.overlaps(second) if first and second else first is second


def same_words(predicted: Opinion, gold: Opinion) -> bool:
    return overlap(predicted.opinion, gold.opinion)


def same_triplet(predicted: Opinion, gold: Opinion) -> bool:
    """Overlapping opinion words and aspects, and the same polarity."""
    aspects_agree = overlap(named_aspect(predicted), named_aspect(gold))
    return aspects_agree and same_words(predicted, gold) and predicted.polarity == gold.polarity


def same_feature(predicted: Opinion, gold: Opinion) -> bool:
    """Recognition as in Cruz et al. (2013, section 4.2.2), for the opinions of one sentence."""
    return predicted.feature == gold.feature


def nearest(predicted: Sequence[Opinion], label: Opinion) -> Opinion | None:
    """The prediction that found a label: by its words and aspect, else by its words, else by its aspect."""
    touching = [
        (same_words(opinion, label), bool(label.aspect) and overlap(opinion.aspect, label.aspect), opinion)
        for opinion in predicted
    ]
    words, aspect, best = max(touching, key=lambda found: found[:2], default=(False, False, None))
    return best if words or aspect else None


def pairs(predicted: Sequence[Opinion], gold: Sequence[Opinion], match: Match) -> list[tuple[Opinion, Opinion]]:
    """Predictions with the labels that they match, each used once."""
    found = []
    unused = list(gold)
    for prediction in predicted:
        label = next((label for label in unused if match(prediction, label)), None)
        if label:
            found.append((prediction, label))
            unused.remove(label)
    return found


def count(reviews: Iterable[tuple[Sequence[Opinion], Sequence[Opinion]]], match: Match = same_triplet) -> Counts:
    """The counts over each review's predicted and gold opinions."""
    each = (Counts(len(pairs(predicted, gold, match)), len(predicted), len(gold)) for predicted, gold in reviews)
    return sum(each, Counts())


def calibration_error(outcomes: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """The expected calibration error of (confidence, was right) pairs, over bins of equal width."""
    gaps = [0.0] * bins
    for confidence, right in outcomes:
        gaps[min(int(confidence * bins), bins - 1)] += confidence - right
    return sum(map(abs, gaps)) / len(outcomes)


def b_cubed(items: Sequence[tuple[Hashable, Hashable]]) -> float:
    """The B-cubed F1 of items given as (predicted cluster, gold cluster)."""
    both, predicted, gold = Counter(items), Counter(item[0] for item in items), Counter(item[1] for item in items)
    precision = sum(both[item] / predicted[item[0]] for item in items) / len(items)
    recall = sum(both[item] / gold[item[1]] for item in items) / len(items)
    return 2 * precision * recall / (precision + recall)


def order_accuracy(scales: Iterable[Sequence[tuple[float, float]]]) -> float:
    """Of all pairs within a scale of (predicted, gold) ranks, the share that is weaker, equal or stronger in both."""
    agree = [
        (first[0] < second[0], first[0] > second[0]) == (first[1] < second[1], first[1] > second[1])
        for scale in scales
        for first, second in combinations(scale, 2)
    ]
    return sum(agree) / len(agree)
