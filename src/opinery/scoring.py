"""Every metric, once. Scores are counts that add up; precision and recall derive from them."""

from __future__ import annotations

import random
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from opinery.errors import OpineryError
from opinery.records import Analysis, Opinion, Span
from opinery.text.sentences import split

Match = Callable[[Opinion, Opinion], bool]
# Formats that label single sentences give each an id such as "17#s3": the fourth sentence of review 17.
SENTENCE_MARK = "#s"
_SENTENCE_ID = re.compile(rf"(.+){SENTENCE_MARK}\d+")
_TOKENISED_LINE_END = re.compile(r" [.!?]+\n")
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
        return self.f(1)

    def f(self, beta: float) -> float:
        """The F-measure. A `beta` under 1 favours precision."""
        return (1 + beta**2) * self.right / (self.predicted + beta**2 * self.gold) if self.right else 0.0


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


def exact_triplet(predicted: Opinion, gold: Opinion) -> bool:
    """The same offsets of aspect and opinion words, and the same polarity. An absent span matches an absent one."""
    return (predicted.aspect, predicted.opinion, predicted.polarity) == (gold.aspect, gold.opinion, gold.polarity)


def same_quad(predicted: Opinion, gold: Opinion) -> bool:
    return exact_triplet(predicted, gold) and same_feature(predicted, gold)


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


@lru_cache(20_000)
def sentence_starts(text: str, language: str | None) -> tuple[int, ...]:
    """Where each sentence after the first begins. Tokenised text with a sentence a line, as TBOD's, keeps its lines."""
    if text.endswith("\n") and _TOKENISED_LINE_END.search(text):
        return tuple(line.end() for line in re.finditer("\n", text[:-1]))
    return tuple(sentence[0].start for sentence in split(text, language or "en")[1:])


def sentence_of(opinion: Opinion, review: Analysis) -> int | None:
    """The number of the sentence with the opinion's words, else with its aspect. None if it has neither."""
    span = opinion.opinion or opinion.aspect
    if _SENTENCE_ID.fullmatch(review.id):
        return 0
    return bisect_right(sentence_starts(review.text, review.language), span.start) if span else None


def has_neutral(labels: Iterable[Analysis]) -> bool:
    return any(opinion.polarity == "neutral" for review in labels for opinion in review.opinions)


def countable(review: Analysis, neutral: bool = False) -> Analysis:
    """The review with what recognition counts: opinions on a feature of this product, neutral ones only if asked."""
    kept = (o for o in review.opinions if o.feature and o.subject == "this" and (neutral or o.polarity != "neutral"))
    return replace(review, opinions=tuple(kept))


def recognised(predicted: Analysis, gold: Analysis) -> list[tuple[Opinion, Opinion]]:
    """Predictions with a label on the same feature in the same sentence, each used once (Cruz et al., section 4.2.2).

    Of several such labels, one with the same words comes first. Polarity plays no part, as it is scored afterwards.
    A label without spans may be in any sentence.
    """
    labels: dict[tuple[str | None, int | None], list[Opinion]] = {}
    for label in gold.opinions:
        labels.setdefault((label.feature, sentence_of(label, gold)), []).append(label)
    found = []
    left = [(opinion, sentence_of(opinion, gold)) for opinion in predicted.opinions]
    for by_words, anywhere in ((True, False), (False, False), (False, True)):
        waiting, left = left, []
        for opinion, sentence in waiting:
            unused = labels.get((opinion.feature, None if anywhere else sentence), [])
            if fitting := [label for label in unused if not by_words or same_words(opinion, label)]:
                unused.remove(fitting[0])
                found.append((opinion, fitting[0]))
            else:
                left.append((opinion, sentence))
    return found


def agreement(found: Sequence[tuple[Opinion, Opinion]]) -> Counts:
    """How many of the pairs have the same polarity. The accuracy is the result's `precision`."""
    return Counts(sum(opinion.polarity == label.polarity for opinion, label in found), len(found), len(found))


def recognition(predicted: Analysis, gold: Analysis) -> tuple[Counts, Counts]:
    """The counts of recognition, and of polarity among the recognised. Pass the prediction through `countable`."""
    found = recognised(predicted, gold)
    return Counts(len(found), len(predicted.opinions), len(gold.opinions)), agreement(found)


def review_groups(reviews: Sequence[Analysis]) -> list[list[int]]:
    """The positions of the records that are not independent: those with equal text, and the sentences of one review."""
    groups: dict[tuple[str, str], list[int]] = {}
    for position, review in enumerate(reviews):
        sentence = _SENTENCE_ID.fullmatch(review.id)
        key = ("review", sentence[1]) if sentence else ("text", " ".join(review.text.split()))
        groups.setdefault(key, []).append(position)
    return list(groups.values())


def folds(reviews: Sequence[Analysis], n: int, seed: int = 0) -> list[tuple[list[Analysis], list[Analysis]]]:
    """`n` (train, test) splits in which each review is tested once. Both parts keep the reviews' order."""
    groups = review_groups(reviews)
    if not 2 <= n <= len(groups):
        raise OpineryError(
            f"{n} folds cannot be made of {len(groups)} different reviews. Ask for 2 or more, at most one a review."
        )
    random.Random(seed).shuffle(groups)
    tested = [{position for group in groups[fold::n] for position in group} for fold in range(n)]
    return [
        ([r for i, r in enumerate(reviews) if i not in test], [r for i, r in enumerate(reviews) if i in test])
        for test in tested
    ]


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
