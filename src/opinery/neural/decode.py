"""Turns the model's scores for one window into opinions: first the opinion, then its links."""

import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from opinery.neural.guide import Guide
from opinery.neural.heads import ASPECT, ASPECT_OF, HEADS, SUBJECT_SPAN, WIDTH, layout
from opinery.neural.models import MIN_CONFIDENCE
from opinery.neural.windows import Window
from opinery.records import POLARITIES, PROPERTIES, Opinion, Span

Scores = NDArray[np.float32]
Decoded = tuple[Opinion, list[float]]  # With the inputs of its confidence.
_Words = tuple[int, int]  # The first word of a span, and the one after its last.
_LONGEST_CHAIN = 3
_OPINION, _STRENGTH, _NEGATED, _HOLDER, _SUBJECT = (
    HEADS[name].start for name in ("opinion", "strength", "negated", "holder", "subject")
)


@dataclass(frozen=True, slots=True)
class Decoding:
    """A model's decoding settings, fitted on its dev labels.

    `calibration` is a logistic regression to the confidence. Its inputs are the logarithms of the probabilities of the
    opinion, of its absence, of the polarity and of the aspect, and of the opinion's length in words. A model learnt
    from a user's labels adds the probabilities of the spans' edges and of the feature, and -1 each for an aspect that
    the taxonomy does not list, for no opinion words and for no aspect. The intercept comes last.

    `features` name the columns of the feature head. Where the taxonomy's words suggest one, its odds are multiplied by
    `taxonomy_weight`.
    """

    opinion_threshold: float = 0.4
    implicit_weight: float = 1.0
    calibration: tuple[float, ...] = (1.0, -0.5, 1.0, 1.0, 0.0, 0.0)
    min_confidence: float = MIN_CONFIDENCE
    features: tuple[str, ...] = ()
    taxonomy_weight: float = 1.0

    def cut_at(self, threshold: float) -> "Decoding":
        """With the confidence shifted, so that `threshold` keeps the opinions that `min_confidence` keeps now."""
        shift = _logit(max(threshold, 0.001)) - _logit(self.min_confidence)
        return replace(self, calibration=(*self.calibration[:-1], self.calibration[-1] + shift))


def _logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


@cache
def _segments(width: int) -> tuple[NDArray[np.int64], NDArray[np.int64], Scores]:
    starts = np.array([head.start for head in layout(width).values()])
    sizes = np.diff(starts, append=width)
    return starts, sizes, (sizes == 1).astype(np.float32)


def probabilities(scores: Scores) -> Scores:
    """Each head's sigmoid or softmax, for all words at once."""
    starts, sizes, sigmoids = _segments(scores.shape[-1])
    raised = np.exp(np.minimum(scores, 60))
    totals = np.add.reduceat(raised, starts, axis=-1) + sigmoids
    return raised / np.repeat(totals, sizes, axis=-1)  # type: ignore[return-value]


def link_probabilities(links: Scores) -> tuple[Scores, Scores]:
    """For each kind of link and each pair of words: that the link holds, and that it is the word's best."""
    raised = np.exp(np.minimum(links, 60))
    return raised / (1 + raised), raised / raised.sum(axis=-1, keepdims=True)


class _Reading:
    """The scores of one window."""

    def __init__(self, text: str, window: Window, scores: Scores, links: Scores, decoding: Decoding) -> None:
        self.text, self.window, self.decoding = text, window, decoding
        self.holds, self.choices = link_probabilities(links)
        self.words = probabilities(scores)

    def reach(self, word: int, kind: Literal["opinion", "noun"]) -> _Words:
        row = self.words[word]
        left, right = int(row[HEADS[f"{kind}_left"]].argmax()), int(row[HEADS[f"{kind}_right"]].argmax())
        start, end = max(word - left, 0), min(word + right + 1, len(self.words))
        line_ends = [i for i in range(start, end) if i != word and not self.span((i, i + 1)).text]
        start = max([start, *(i + 1 for i in line_ends if i < word)])
        start += start < word and self.window.words[start].form in ".,"  # That is the end of the clause before.
        return start, min([end, *(i for i in line_ends if i > word)])

    def span(self, words: _Words) -> Span:
        return Span.of(self.text, self.window.words[words[0]].start, self.window.words[words[1] - 1].end)

    def opinion_spans(self) -> list[tuple[_Words, float]]:
        """The surest words claim their spans first. A word that would share one of those is only a scrap of it."""
        inside = self.words[:, _OPINION].tolist()
        seeds = [
            i for i in range(self.window.context, len(inside)) if inside[i] > self.decoding.opinion_threshold
            if self.window.words[i].end > self.window.words[i].start
        ]  # fmt: skip
        taken = [False] * len(inside)
        found = []
        for seed in sorted(seeds, key=lambda i: -inside[i]):
            if not taken[seed]:
                start, end = self.reach(seed, "opinion")
                start = max(start, self.window.context)
                if not any(taken[start:end]):
                    taken[start:end] = [True] * (end - start)
                    found.append(((start, end), inside[seed]))
        return sorted(found)

    def linked(self, kind: int, source: _Words, weights: Scores, none_weight: float = 1) -> list[tuple[_Words, float]]:
        """The nouns that `source` points at, best first and each with its probability."""
        start, end = source
        choice = weights @ self.choices[kind, start:end]
        none = float(choice[start:end].sum())
        if none * none_weight > 0.5:
            return []
        each = weights @ self.holds[kind, start:end]
        choice[start:end] = each[start:end] = 0
        found: list[tuple[_Words, float]] = []
        word = int(choice.argmax())
        while choice[word] > 0 and (not found or each[word] > 0.5):
            left, right = self.reach(word, "noun")
            left, right = (left, min(right, start)) if word < start else (max(left, end), right)
            mass = float(choice[left:right].sum())
            if not found and max(mass, float(each[word])) < none * none_weight:
                break
            shared = any(left < other[1] and other[0] < right for other, _ in found)
            if not shared and self.span((word, word + 1)).text:
                found.append(((left, right), max(mass, float(each[word]))))
            choice[left:right] = each[left:right] = 0
            word = int(each.argmax())
        return found

    def chain(self, aspect: _Words, product: _Words | None) -> tuple[Span, ...]:
        chain = [aspect]
        while len(chain) <= _LONGEST_CHAIN:
            size = chain[-1][1] - chain[-1][0]
            owners = self.linked(ASPECT_OF, chain[-1], np.full(size, 1 / size, np.float32))
            if not owners or owners[0][0] in (*chain, product):
                break
            chain.append(owners[0][0])
        return tuple(self.span(words) for words in chain[1:])

    def edges(self, words: _Words | None, kind: Literal["opinion", "noun"]) -> float:
        """The probability that a span starts and ends just where it does."""
        if words is None:
            return 1.0
        left, right = self.words[words[0], HEADS[f"{kind}_left"]], self.words[words[1] - 1, HEADS[f"{kind}_right"]]
        return float(left[0] * right[0])

    def with_feature(
        self, opinion: Opinion, fields: Scores, aspect: _Words | None, guide: Guide | None
    ) -> tuple[Opinion, float]:
        """Only a feature that differs from the taxonomy's is set, so that the others follow later edits of it."""
        if not (guide and self.decoding.features):
            return opinion, 1.0
        features = guide.current(self.decoding.features)
        odds = fields[WIDTH + 1 :].copy()
        if aspect:
            odds = np.sqrt(odds * self.words[slice(*aspect), WIDTH + 1 :].mean(axis=0))
        suggested = guide.place(opinion).feature
        if suggested and suggested in features:
            odds[features.index(suggested)] *= self.decoding.taxonomy_weight
        best, chance = features[odds.argmax()], float(odds.max() / odds.sum())
        # The model cannot have ruled out a feature that was added later, and it must be sure to place the unplaced.
        overrules = suggested in features if suggested else chance > 0.5
        return replace(opinion, feature=best) if overrules and best != suggested else opinion, chance

    def opinions(self, words: _Words, sure: float, guide: Guide | None) -> Iterator[Decoded]:
        start, end = words
        weights = self.words[start:end, _OPINION] / self.words[start:end, _OPINION].sum()
        fields = weights @ self.words[start:end]
        polarity = fields[HEADS["polarity"]]
        product = next((noun for noun, _ in self.linked(SUBJECT_SPAN, words, weights)), None)
        aspects: Sequence[tuple[_Words | None, float]] = sorted(
            self.linked(ASPECT, words, weights, self.decoding.implicit_weight)
        )
        for aspect, linked in aspects or [(None, (weights @ self.choices[ASPECT, start:end, start:end]).sum())]:
            chances = [sure, 1 - sure, polarity.max(), linked, end - start]
            opinion = Opinion(
                aspect=aspect and self.span(aspect),
                opinion=self.span(words),
                polarity=POLARITIES[polarity.argmax()],
                strength=round(float(fields[_STRENGTH]), 3),
                negated=bool(fields[_NEGATED] > 0.5),
                aspect_of=self.chain(aspect, product) if aspect else (),
                property=PROPERTIES[fields[HEADS["property"]].argmax()],
                holder="other" if fields[_HOLDER] > 0.5 else "writer",
                subject="other" if fields[_SUBJECT] > 0.5 else "this",
                subject_span=product and self.span(product),
            )
            if len(fields) > WIDTH:
                if fields[WIDTH] > 0.5:
                    opinion = replace(opinion, opinion=None)
                opinion, placed = self.with_feature(opinion, fields, aspect, guide)
                chances += self.edges(words, "opinion") * self.edges(aspect, "noun"), placed
                flags = guide and guide.unlisted(opinion), opinion.opinion is None, aspect is None
                chances += (1 / math.e if flag else 1 for flag in flags)
            evidence = [math.log(max(value, 1e-4)) for value in chances]
            logit = sum(map(operator.mul, (*evidence, 1), self.decoding.calibration))
            yield replace(opinion, confidence=round(1 / (1 + math.exp(-logit)), 3)), evidence


def decode(
    text: str, window: Window, scores: Scores, links: Scores, decoding: Decoding, guide: Guide | None
) -> list[Decoded]:
    """The window's opinions in text order."""
    if scores[window.context :, _OPINION].max() <= _logit(decoding.opinion_threshold):
        return []
    reading = _Reading(text, window, scores, links, decoding)
    return [found for words, sure in reading.opinion_spans() for found in reading.opinions(words, sure, guide)]
