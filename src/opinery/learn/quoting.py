"""Quotes a label's sentence, for a person who has to judge it."""

from opinery.records import Span
from opinery.summary.excerpts import excerpt

_OPENING = 160


def quote(text: str, span: Span | None) -> str:
    """The sentence around the span on one line, or without a span the text's opening."""
    found = excerpt(text, (span.start, span.end), None).quote if span else text[:_OPENING]
    return " ".join(found.split())
