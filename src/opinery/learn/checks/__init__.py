"""Checks labels for what is broken, inconsistent or probably missing (Cruz et al. 2013, section 3.2.3)."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from opinery.domain.taxonomy import Taxonomy
from opinery.io.labels import Labels, Origin
from opinery.io.labels.features import FeatureNames
from opinery.learn.checks.expressions import proposals
from opinery.learn.checks.finding import Finding
from opinery.learn.checks.omissions import Omissions
from opinery.learn.checks.polarity import Polarities
from opinery.learn.checks.wording import Wording
from opinery.records import Analysis

__all__ = ["Checker", "Finding", "check"]


class Checker:
    """Remembers labelled reviews, and judges one review by all the others. A review is known by its id and origin."""

    def __init__(self, taxonomy: Taxonomy | None = None) -> None:
        self._names = FeatureNames(taxonomy) if taxonomy else None
        self._added: dict[object, Wording] = {}
        self._polarities = Polarities()
        self._omissions = Omissions(taxonomy)

    def add(self, review: Analysis, origin: Origin | None = None) -> None:
        """Learn from the review, in place of any earlier version of it."""
        self.remove(review, origin)
        wording = Wording(review, origin)
        self._added[wording.key] = wording
        self._polarities.add(wording)
        self._omissions.add(wording)

    def remove(self, review: Analysis, origin: Origin | None = None) -> None:
        if stored := self._added.pop(Wording(review, origin).key, None):
            self._polarities.remove(stored)
            self._omissions.add(stored, -1)

    def findings(
        self, review: Analysis, predicted: Analysis | None = None, origin: Origin | None = None
    ) -> list[Finding]:
        """What to look at in the review, added or not. `predicted` is an engine's reading of it."""
        wording = Wording(review, origin)
        stored = self._added.get(wording.key)
        if stored and stored == wording:
            wording = stored  # Its tokens are ready.
        return [
            *self._broken(wording),
            *self._polarities.findings(wording),
            *self._omissions.findings(wording, stored, predicted),
        ]

    def proposals(self) -> list[Finding]:
        """Negation and dominant-polarity expressions that the added labels show and the word lists lack."""
        return list(proposals(self._polarities))

    def _broken(self, wording: Wording) -> Iterator[Finding]:
        review = wording.review
        for label in review.opinions:
            spans = label.opinion, label.aspect, label.subject_span, *label.aspect_of
            wrong = [span for span in spans if span and review.text[max(span.start, 0) : span.end] != span.text]
            for span in wrong:
                message = f"{span.text!r} is not at {span.start} to {span.end} of the text. Mark it again."
                yield wording.finding("bad offsets", message, None)
            if self._names and label.feature and not self._names.path(label.feature):
                message = f"{self._names.doubt(label.feature)}. Correct the label or the taxonomy."
                yield wording.finding("unknown feature", message, None if wrong else label.opinion or label.aspect)


def check(labels: Labels, predicted: Sequence[Analysis] | None = None) -> list[Finding]:
    """The readers' problems, then each review's findings, then the proposals."""
    found = [Finding(problem.kind, problem.message, problem.review_id, problem.origin) for problem in labels.problems]
    checker = Checker(labels.taxonomy)
    reviews = list(zip_longest(labels.reviews, labels.origins, predicted or ()))
    for review, origin, _ in reviews:
        checker.add(review, origin)
    found += [finding for review, origin, reading in reviews for finding in checker.findings(review, reading, origin)]
    return found + checker.proposals()
