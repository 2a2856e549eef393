"""The one pipeline of the parse-based engines (Cruz et al. 2013, section 3.3).

An engine is a list of stages. Each gets a parsed review with the drafts so far, and returns the drafts that go on:
it may add some (spot), complete them (link, modify, orient), or drop some (filter, resolve overlaps).
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Protocol

from opinery.records import Opinion, Polarity, Reason, Span
from opinery.syntax.parsing import Parsed, Parser, Token


class Phrase(NamedTuple):
    """Tokens of one sentence, in order and not always adjacent. `sentence` is its place in `Parsed.sentences`."""

    sentence: int
    tokens: tuple[Token, ...]

    @classmethod
    def at(cls, review: Parsed, span: Span) -> Phrase | None:
        """The tokens under a span, such as a label's, within the first sentence that it touches."""
        for number, sentence in enumerate(review.sentences):
            if sentence.tokens and sentence.tokens[-1].end > span.start:
                tokens = tuple(token for token in sentence.tokens if token.start < span.end and span.start < token.end)
                return cls(number, tokens) if tokens else None
        return None

    @property
    def head(self) -> Token:
        """The token that ties the phrase to the rest of its sentence; of several, the last."""
        if len(self.tokens) == 1:
            return self.tokens[0]
        inside = {token.index for token in self.tokens}
        outward = [token for token in self.tokens if token.head not in inside or token.head == token.index]
        return ([token for token in outward if token.pos != "PUNCT"] or outward or self.tokens)[-1]

    @property
    def term(self) -> str:
        """Its lemmas in lower case."""
        return " ".join(token.lemma.lower() for token in self.tokens)

    @property
    def places(self) -> set[tuple[int, int]]:
        """The sentence and index of each token. Two phrases overlap if they share a place."""
        return {(self.sentence, token.index) for token in self.tokens}

    def plus(self, tokens: Iterable[Token]) -> Phrase:
        """The phrase with more tokens of its sentence."""
        return Phrase(self.sentence, tuple(sorted({*self.tokens, *tokens})))

    def span(self, text: str) -> Span:
        """From its first token to its last."""
        return Span.of(text, self.tokens[0].start, self.tokens[-1].end)


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """A tentative opinion. One that ends without `opinion` words is dropped.

    `aspect` is None when implicit, and may lie in an earlier sentence than `opinion`. `orientation` (-1 to 1) is that
    of the opinion words alone; `negated` inverts it, and `dominant` (1 for "enough", -1 for "too") replaces it.
    `modifiers` are tokens of the opinion's sentence, such as those, that join its span. `feature` is a full path, or
    None to leave the opinion to placing. `evidence` holds named figures for a later stage to weigh.
    """

    aspect: Phrase | None = None
    opinion: Phrase | None = None
    feature: str | None = None
    orientation: float = 0.0
    negated: bool = False
    dominant: int = 0
    modifiers: tuple[Token, ...] = ()
    confidence: float = 1.0
    strength: float = 0.5
    aspect_of: tuple[Phrase, ...] = ()
    property: str | None = None
    holder: Literal["writer", "other"] = "writer"
    subject: Literal["this", "other"] = "this"
    subject_phrase: Phrase | None = None
    evidence: tuple[tuple[str, float], ...] = ()
    because: tuple[Reason, ...] = ()

    def changed(self, *because: Reason, **fields: Any) -> Draft:
        """A copy with other `fields`, and the reasons for them."""
        return replace(self, because=(*self.because, *because), **fields)

    def polarity(self) -> Polarity:
        sign = (self.dominant or self.orientation) * (-1 if self.negated else 1)
        return "positive" if sign > 0 else "negative" if sign < 0 else "neutral"

    def finished(self, text: str) -> Opinion:
        """The record that every engine gives."""
        return Opinion(
            aspect=self.aspect and self.aspect.span(text),
            opinion=self.opinion and self.opinion.plus(self.modifiers).span(text),
            feature=self.feature,
            polarity=self.polarity(),
            strength=round(self.strength, 3),
            confidence=round(self.confidence, 3),
            negated=self.negated,
            aspect_of=tuple(phrase.span(text) for phrase in self.aspect_of),
            property=self.property,
            holder=self.holder,
            subject=self.subject,
            subject_span=self.subject_phrase and self.subject_phrase.span(text),
            because=self.because,
        )


class Stage(Protocol):
    """A function or an object. It keeps nothing between reviews, as several threads may call it at once."""

    def __call__(self, review: Parsed, drafts: list[Draft], /) -> list[Draft]: ...


def run(stages: Iterable[Stage], review: Parsed) -> list[Draft]:
    """What the stages make of a review."""
    drafts: list[Draft] = []
    for stage in stages:
        drafts = stage(review, drafts)
    return drafts


@dataclass(frozen=True)
class Pipeline:
    """An engine: a parser, then the stages in order."""

    parser: Parser
    stages: Sequence[Stage]

    def extract(self, texts: Sequence[str]) -> list[list[Opinion]]:
        """The opinions of each text, in text order."""
        return [self.opinions(review) for review in self.parser.parse(texts)]

    def opinions(self, review: Parsed) -> list[Opinion]:
        """The opinions of a review that is parsed already, in text order."""
        found = [draft.finished(review.text) for draft in run(self.stages, review) if draft.opinion]
        return sorted(found, key=lambda each: [span.start for span in (each.opinion, each.aspect) if span])
