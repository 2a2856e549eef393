"""A labelled review as terms, so that labels of different reviews can be compared."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from opinery import scoring
from opinery.io.labels import Origin
from opinery.learn.checks.finding import Finding, Kind
from opinery.learn.quoting import quote
from opinery.records import Analysis, Opinion, Span
from opinery.text.sentences import split
from opinery.text.terms import NEGATORS, term, words

Terms = tuple[str, ...]
LONGEST_PHRASE = 3


@lru_cache(100_000)
def terms_of(phrase: str, language: str) -> Terms:
    """Negators stay as they are written, since the lemma of "haven't" is "have"."""
    written = words(phrase, language)
    negators = NEGATORS.get(language, frozenset())
    return tuple(written if negators.intersection(written) else term(phrase, language).split())


class Token(NamedTuple):
    """One term of a word. Punctuation has the empty term."""

    term: str
    start: int
    end: int


@dataclass(frozen=True)
class Wording:
    """A review, with where it stands."""

    review: Analysis
    origin: Origin | None = None

    @property
    def key(self) -> tuple[str, Origin | None]:
        """Ids may repeat from file to file."""
        return self.review.id, self.origin

    @property
    def language(self) -> str:
        return self.review.language or "en"

    @cached_property
    def tokens(self) -> list[Token]:
        """The review's terms, with an empty one after each sentence."""
        found = []
        for sentence in split(self.review.text, self.language):
            for word in sentence:
                terms = terms_of(word.form, self.language) or ("",)
                found += [Token(part, word.start, word.end) for part in terms]
            found.append(Token("", sentence[-1].end, sentence[-1].end))
        return found

    def positions(self, span: Span | None) -> range:
        """The tokens that the span touches."""
        if span is None:
            return range(0)
        first = bisect_right(self.tokens, span.start, key=lambda token: token.end)
        return range(first, bisect_left(self.tokens, span.end, key=lambda token: token.start))

    def terms(self, span: Span | None) -> Terms:
        return tuple(self.tokens[at].term for at in self.positions(span) if self.tokens[at].term)

    def beside(self, span: Span, step: int, reach: int) -> Terms:
        """Up to `reach` terms before (-1) or after (1) the span, the nearest first, stopping at punctuation."""
        inside = self.positions(span)
        at = inside.stop if step > 0 else inside.start - 1
        found: list[str] = []
        while len(found) < reach and 0 <= at < len(self.tokens) and self.tokens[at].term:
            found.append(self.tokens[at].term)
            at += step
        return tuple(found)

    def phrases(self) -> Iterator[tuple[Terms, range]]:
        """Each short run of terms, with its tokens."""
        terms = tuple(token.term for token in self.tokens)
        for start in range(len(terms)):
            for end in range(start + 1, start + LONGEST_PHRASE + 1):
                if not terms[end - 1]:
                    break
                yield terms[start:end], range(start, end)

    def span(self, positions: range) -> Span:
        return Span.of(self.review.text, self.tokens[positions[0]].start, self.tokens[positions[-1]].end)

    def sentence(self, span: Span) -> int | None:
        return scoring.sentence_of(Opinion(opinion=span, polarity="neutral"), self.review)

    def finding(self, kind: Kind, message: str, span: Span | None, weight: float = 0.0) -> Finding:
        return Finding(kind, message, self.review.id, self.origin, span, quote(self.review.text, span), weight)
