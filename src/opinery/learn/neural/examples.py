"""Training examples: a window's words with what each head should say, from labels or from a teacher's scores."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opinery.neural.decode import Scores, link_probabilities, probabilities
from opinery.neural.heads import ASPECT, ASPECT_OF, HEADS, LINKS, SUBJECT_SPAN, WIDTH, WIDTHS
from opinery.neural.windows import Window, windows
from opinery.records import POLARITIES, PROPERTIES, Analysis, Opinion, Span
from opinery.text.sentences import split

_HEAD_NUMBER = {name: number for number, name in enumerate(HEADS)}
_NOUN_HEADS = [_HEAD_NUMBER["noun_left"], _HEAD_NUMBER["noun_right"]]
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


def _empty(forms: list[str]) -> Example:
    size = len(forms)
    pairs = len(LINKS), size, size
    shapes = (size, WIDTH), (size, len(HEADS)), pairs, pairs, pairs[:2]
    return Example(forms, *(np.zeros(shape, np.float16) for shape in shapes))


class _Labeller:
    """Writes labels into the example of one window."""

    def __init__(self, window: Window, complete: bool) -> None:
        self.window, self.complete = window, complete
        self.example = _empty([word.form for word in window.words])
        self.example.word_weights[:, _HEAD_NUMBER["opinion"]] = 1 if complete else 0.3

    def covered(self, span: Span | None) -> list[int]:
        words = enumerate(self.window.words) if span else ()
        return [i for i, word in words if span and word.start < span.end and span.start < word.end]

    def set(self, head: str, word: int, value: float, weight: float) -> None:
        target = self.example.words[word, HEADS[head]]
        if value < WIDTHS[head] or WIDTHS[head] == 1:
            target[:] = value if WIDTHS[head] == 1 else np.arange(WIDTHS[head]) == value
            self.example.word_weights[word, _HEAD_NUMBER[head]] = weight

    def reach(self, kind: str, words: list[int]) -> None:
        for word in words:
            self.set(f"{kind}_left", word, word - words[0], len(words) ** -0.5)
            self.set(f"{kind}_right", word, words[-1] - word, len(words) ** -0.5)

    def link(self, kind: int, source: list[int], span: Span | None) -> None:
        """A noun that lies outside the window counts as no link, since that is all that the model can see."""
        target = [word for word in self.covered(span) if word not in source]
        self.reach("noun", target)
        for word in source:
            self.example.links[kind, word, target or word] = 1
            self.example.choices[kind, word, target or word] = 1 / max(len(target), 1)
            self.example.link_weights[kind, word] = len(source) ** -0.5

    def add(self, label: Opinion) -> None:
        words = self.covered(label.opinion)
        fields: dict[str, float] = {"polarity": POLARITIES.index(label.polarity)}
        if label.strength is not None:
            fields["strength"] = label.strength
        if label.property in PROPERTIES:
            fields["property"] = PROPERTIES.index(label.property)
        if self.complete:
            fields |= {"negated": label.negated, "holder": label.holder == "other", "subject": label.subject == "other"}
        for word in words:
            self.set("opinion", word, 1, 1)
            for head, value in fields.items():
                self.set(head, word, value, len(words) ** -0.5)
        self.reach("opinion", words)
        if label.aspect or self.complete:  # Public sets call many an aspect implicit that the text does name.
            self.link(ASPECT, words, label.aspect)
        if self.complete and words:
            self.link(SUBJECT_SPAN, words, label.subject_span)
            for part, whole in zip((label.aspect, *label.aspect_of), (*label.aspect_of, None), strict=True):
                self.link(ASPECT_OF, self.covered(part), whole)


def from_labels(review: Analysis, complete: bool) -> Iterator[Example]:
    """An example per window. `complete` labels follow the guide; in others, an unlabelled word is weak evidence."""
    for window in windows(split(review.text)):
        labeller = _Labeller(window, complete)
        for label in review.opinions:
            labeller.add(label)
        choices = labeller.example.choices
        choices /= np.maximum(choices.sum(axis=-1, keepdims=True), 1)
        yield labeller.example


def from_teacher(forms: list[str], scores: Scores, links: Scores) -> Example:
    """The teacher's own probabilities. An opinion's fields count as far as the teacher sees an opinion there."""
    words = probabilities(scores)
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
