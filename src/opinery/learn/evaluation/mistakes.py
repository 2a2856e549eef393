"""Lists where the predictions and the labels of a review part ways."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from opinery import scoring
from opinery.learn.evaluation.comparing import Compared
from opinery.learn.quoting import quote
from opinery.records import Opinion

Kind = Literal["wrong polarity", "wrong feature", "wrong aspect", "missed", "not labelled"]


@dataclass(frozen=True, slots=True)
class Mistake:
    """A label, a prediction, or both where they are about the same words."""

    kind: Kind
    review_id: str
    text: str
    predicted: Opinion | None
    label: Opinion | None

    @property
    def quote(self) -> str:
        spans = (opinion.opinion or opinion.aspect for opinion in (self.label, self.predicted) if opinion)
        return quote(self.text, next(filter(None, spans), None))

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "review_id": self.review_id,
            "quote": self.quote,
            "predicted": self.predicted and self.predicted.to_dict(),
            "label": self.label and self.label.to_dict(),
        }


def mistakes(review: Compared) -> Iterator[Mistake]:
    def mistake(kind: Kind, predicted: Opinion | None, label: Opinion | None) -> Mistake:
        return Mistake(kind, review.gold.id, review.gold.text, predicted, label)

    extra, missed = list(review.predicted.opinions), list(review.gold.opinions)
    for predicted, label in review.found:
        extra.remove(predicted)
        missed.remove(label)
        if predicted.polarity != label.polarity:
            yield mistake("wrong polarity", predicted, label)
    for label in missed:
        near = scoring.nearest(extra, label)
        if near and label.feature and near.feature != label.feature:
            extra.remove(near)
            yield mistake("wrong feature", near, label)
        elif near and not label.feature and scoring.same_words(near, label):
            extra.remove(near)
            yield mistake("wrong aspect", near, label)
        else:
            yield mistake("missed", None, label)
    yield from (mistake("not labelled", predicted, None) for predicted in extra)
