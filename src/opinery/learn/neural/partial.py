"""Turns a user's labels, however partial, into examples. The starting model fills in what they leave open."""

import random
from collections.abc import Sequence
from dataclasses import replace

from opinery import scoring
from opinery.learn.neural.examples import FRAME, Coverage, Example, from_labels, from_teacher, remember
from opinery.learn.neural.goal import Goal
from opinery.learn.neural.tuning import Guides
from opinery.neural.decode import decode
from opinery.neural.engine import NeuralEngine
from opinery.neural.heads import HEADS
from opinery.records import Analysis, Opinion


def _with_words(review: Analysis, found: Sequence[Opinion]) -> Analysis:
    """A label without opinion words borrows those that the model found for its aspect, or else for its feature."""

    def borrowed(label: Opinion) -> list[Opinion]:
        if label.opinion:
            return [label]
        if label.aspect:
            fitting = [opinion for opinion in found if scoring.overlap(opinion.aspect, label.aspect)]
        else:
            taken = [other.aspect for other in review.opinions if other.aspect]
            free = [o for o in found if not (o.aspect and any(map(o.aspect.overlaps, taken)))]
            fitting = [opinion for opinion in free if label.feature and opinion.feature == label.feature] or free
        fitting = [opinion for opinion in fitting if opinion.polarity == label.polarity] or fitting
        # One opinion a label, as that is how such labels count.
        surest = max(fitting, key=lambda opinion: opinion.confidence, default=label)
        return [replace(label, opinion=surest.opinion)] if fitting or label.aspect or label.feature else []

    return replace(review, opinions=tuple(worded for label in review.opinions for worded in borrowed(label)))


def _is_set(label: Opinion, field: str) -> bool:
    return bool(getattr(label, field) != getattr(Opinion(polarity="neutral"), field))


def coverage_of(reviews: Sequence[Analysis], goal: Goal, features: Sequence[str]) -> Coverage:
    """A field that no label sets was not labelled, unless the labels began as the output of `extract`."""
    labels = [label for review in reviews for label in review.opinions]
    whole = 2 * sum(label.property is not None and label.strength is not None for label in labels) > len(labels)
    return Coverage(
        unlabelled=float(goal.counts_opinions),
        implicit=goal.aspects,
        frame=FRAME if whole else frozenset(name for name in FRAME if any(_is_set(label, name) for label in labels)),
        features=features,
    )


def examples(
    reviews: Sequence[Analysis], goal: Goal, coverage: Coverage, teacher: NeuralEngine, guides: Guides
) -> list[Example]:
    """Of the windows where neither the labels nor the starting model see an opinion, a few are enough."""
    made = []
    chance = random.Random(0)
    for review in reviews:
        guide = guides(review.language or "en")
        scored = list(replace(teacher, language=guide.language).scores(review.text))
        if not goal.worded:
            decoded = (decode(review.text, *window, teacher.decoding, guide) for window in scored)
            review = _with_words(review, [guide.place(opinion) for found in decoded for opinion, _ in found])
        for example, (_, scores, links) in zip(from_labels(review, coverage), scored, strict=True):
            taught = from_teacher(example.forms, scores, links)
            if max(each.words[:, HEADS["opinion"]].max() for each in (example, taught)) > 0.3 or chance.random() < 0.2:
                remember(example, taught)
                made.append(example)
    return made
