"""Training examples: a window's words with what each head should say, from labels or from a teacher's scores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opinery.neural.decode import Scores, link_probabilities, probabilities
from opinery.neural.heads import ASPECT, ASPECT_OF, HEADS, LINKS, SUBJECT_SPAN, WIDTH, WIDTHS, layout, own_width
from opinery.neural.windows import Window, windows
from opinery.records import POLARITIES, PROPERTIES, Analysis, Opinion, Span
from opinery.text.sentences import split

_HEAD_NUMBER = {name: number for number, name in enumerate(layout(own_width(2)))}
_NOUN_HEADS = [_HEAD_NUMBER["noun_left"], _HEAD_NUMBER["noun_right"]]
_REMEMBERED = 0.3
_OVERLOOKED = 0.6  # People miss opinions, so where the starting model sees one, its lack of a label counts less.
FRAME = frozenset({"negated", "holder", "subject", "subject_span", "aspect_of"})
Values = NDArray[np.float16]


@dataclass(frozen=True, slots=True)
class Example:
    """Probabilities to learn, and how much each counts. A weight of zero stands for a label that was not given."""

    forms: list[str]
    words: Values  # word, head column
    word_weights: Values  # word, head
    links: Values  # kind, from, to: whether each link holds
    choices: Values  # kind, from, to: which link is the best
    link_weights: Values  # kind, from


@dataclass(frozen=True, slots=True, kw_only=True)
class Coverage:
    """What a set of labels can teach. The defaults are those of labels that follow the guide."""

    unlabelled: float = 1.0  # How far a word without a label counts as no opinion.
    implicit: bool = True  # Whether a label without an aspect says that there is none.
    frame: frozenset[str] = FRAME  # Those of these fields that are labelled.
    features: Sequence[str] | None = None  # The columns of the feature head, if the model has heads of its own.

    @property
    def width(self) -> int:
        return WIDTH if self.features is None else own_width(len(self.features))


# Public sets leave opinions out, and call many an aspect implicit that the text does name.
SPARSE = Coverage(unlabelled=0.3, implicit=False, frame=frozenset())
COMPLETE = Coverage()


class _Labeller:
    """Writes labels into the example of one window."""

    def __init__(self, window: Window, coverage: Coverage) -> None:
        self.window, self.coverage, self.heads = window, coverage, layout(coverage.width)
        size = len(window.words)
        pairs = len(LINKS), size, size
        shapes = (size, coverage.width), (size, len(self.heads)), pairs, pairs, pairs[:2]
        self.example = Example([word.form for word in window.words], *(np.zeros(shape, np.float16) for shape in shapes))
        self.example.word_weights[:, _HEAD_NUMBER["opinion"]] = coverage.unlabelled

    def covered(self, span: Span | None) -> list[int]:
        words = enumerate(self.window.words) if span else ()
        return [i for i, word in words if span and word.start < span.end and span.start < word.end]

    def set(self, head: str, words: list[int], values: Sequence[float]) -> None:
        """Two labels on one word, as when an opinion has two aspects, share its probability."""
        for word, value in zip(words, values, strict=False):
            target = self.example.words[word, self.heads[head]]
            if len(target) == 1:
                target[:] = value
            elif value < len(target):
                target[int(value)] = 1
                target[:] = (target > 0) / np.count_nonzero(target)
            else:
                continue
            self.example.word_weights[word, _HEAD_NUMBER[head]] = 1 if head == "opinion" else len(words) ** -0.5

    def reach(self, kind: str, words: list[int]) -> None:
        self.set(f"{kind}_left", words, [word - words[0] for word in words])
        self.set(f"{kind}_right", words, [words[-1] - word for word in words])

    def link(self, kind: int, source: list[int], span: Span | None) -> None:
        """A noun that lies outside the window counts as no link, since that is all that the model can see."""
        target = [word for word in self.covered(span) if word not in source]
        self.reach("noun", target)
        for word in source:
            self.example.links[kind, word, target or word] = 1
            self.example.choices[kind, word, target or word] = 1 / max(len(target), 1)
            self.example.link_weights[kind, word] = len(source) ** -0.5

    def fields(self, label: Opinion, wordless: bool) -> dict[str, float]:
        fields: dict[str, float] = {"opinion": 1, "polarity": POLARITIES.index(label.polarity), "wordless": wordless}
        if label.strength is not None:
            fields["strength"] = label.strength
        if label.property in PROPERTIES:
            fields["property"] = PROPERTIES.index(label.property)
        if self.coverage.features and label.feature in self.coverage.features:
            fields["feature"] = self.coverage.features.index(label.feature)
        frame = {"negated": label.negated, "holder": label.holder == "other", "subject": label.subject == "other"}
        fields |= {head: value for head, value in frame.items() if head in self.coverage.frame}
        return {head: value for head, value in fields.items() if head in self.heads}

    def add(self, label: Opinion, anchor: Span | None) -> None:
        words = self.covered(label.opinion or anchor)
        for head, value in self.fields(label, label.opinion is None).items():
            for part in (words, self.covered(label.aspect)) if head == "feature" else (words,):
                self.set(head, part, [value] * len(part))
        self.reach("opinion", words)
        if label.aspect or self.coverage.implicit:
            self.link(ASPECT, words, label.aspect)
        if "subject_span" in self.coverage.frame and words:
            self.link(SUBJECT_SPAN, words, label.subject_span)
        if "aspect_of" in self.coverage.frame and words:
            for piece, whole in zip((label.aspect, *label.aspect_of), (*label.aspect_of, None), strict=True):
                self.link(ASPECT_OF, self.covered(piece), whole)


def from_labels(review: Analysis, coverage: Coverage = COMPLETE) -> Iterator[Example]:
    """An example per window. The last word of its sentence stands for an opinion that has no words."""
    sentences = split(review.text, review.language or "en")
    ends = [Span.of(review.text, words[-1].start, words[-1].end) for words in sentences]

    def anchor(label: Opinion) -> Span | None:
        later = [end for end in ends if label.aspect is None or end.end >= label.aspect.end]
        return later[0 if label.aspect else -1] if later and coverage.features is not None else None

    for window in windows(sentences):
        labeller = _Labeller(window, coverage)
        for label in review.opinions:
            labeller.add(label, None if label.opinion else anchor(label))
        choices = labeller.example.choices
        choices /= np.maximum(choices.sum(axis=-1, keepdims=True), 1)
        yield labeller.example


def from_teacher(forms: list[str], scores: Scores, links: Scores) -> Example:
    """The teacher's own probabilities. An opinion's fields count as far as the teacher sees an opinion there."""
    words = probabilities(scores[:, :WIDTH])
    holds, choices = link_probabilities(links)
    reach = sum(words[:, HEADS[side]] @ np.arange(WIDTHS[side]) for side in ("opinion_left", "opinion_right"))
    opinion = words[:, HEADS["opinion"].start]
    weight = opinion / np.sqrt(1 + reach)
    noun = (opinion[:, None] * holds[:ASPECT_OF] * (1 - np.eye(len(forms)))).max(axis=(0, 1))
    owner = (noun[:, None] * holds[ASPECT_OF] * (1 - np.eye(len(forms)))).max(axis=0)
    word_weights = np.repeat(weight[:, None], len(HEADS), axis=1)
    word_weights[:, _HEAD_NUMBER["opinion"]] = 1
    word_weights[:, _NOUN_HEADS] = np.maximum(noun, owner)[:, None]
    arrays = words, word_weights, holds, choices, np.stack([weight, weight, noun])
    return Example(forms, *(array.astype(np.float16) for array in arrays))


def remember(example: Example, teacher: Example) -> None:
    """Where the labels say nothing, teach what the starting model said, so that learning does not erase it."""
    opinion = _HEAD_NUMBER["opinion"]
    overlooked = (example.words[:, opinion] == 0) * teacher.words[:, opinion]
    example.word_weights[:, opinion] *= 1 - _OVERLOOKED * overlooked
    for number, head in enumerate(HEADS.values()):
        silent = example.word_weights[:, number] == 0
        example.words[silent, head] = teacher.words[silent, head]
        example.word_weights[silent, number] = teacher.word_weights[silent, number] * _REMEMBERED
    silent = example.link_weights == 0
    example.links[silent], example.choices[silent] = teacher.links[silent], teacher.choices[silent]
    example.link_weights[silent] = teacher.link_weights[silent] * _REMEMBERED
