"""The records that every layer shares."""

from __future__ import annotations

import datetime
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Polarity = Literal["positive", "negative", "neutral"]
POLARITIES: tuple[Polarity, ...] = ("positive", "negative", "neutral")
PATH_SEPARATOR = " > "
# What an opinion can be about in any domain; docs/labelling.md defines each.
PROPERTIES = (
    "overall", "quality", "price", "size", "weight", "quantity", "variety", "durability", "reliability",
    "performance", "functionality", "speed", "punctuality", "usability", "comfort", "fit", "appearance", "texture",
    "cleanliness", "taste", "smell", "temperature", "sound", "noise", "picture", "battery", "connectivity",
    "service", "delivery", "location", "atmosphere", "safety", "accuracy", "content",
)  # fmt: skip
# These end a line for some readers of JSON Lines, although JSON allows them in a string.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_line(fields: object) -> str:
    """A line of JSON Lines, without its end."""
    line = json.dumps(fields, ensure_ascii=False)
    return line if line.isascii() else line.translate(_LINE_ENDS)


def leaf(path: str) -> str:
    """A feature's own name: the last step of its path."""
    return path.rpartition(PATH_SEPARATOR)[2]


@dataclass(frozen=True, slots=True)
class Review:
    """One row of the user's table. `rating` is on the file's own scale; `extra` holds the row's other cells."""

    id: str
    text: str
    product: str | None = None
    rating: float | None = None
    date: datetime.date | None = None
    extra: Mapping[str, str] = field(default_factory=dict)
    skipped: str | None = None


@dataclass(frozen=True, slots=True)
class Span:
    """A piece of a review's text. Offsets count code points, and `end` is exclusive."""

    text: str
    start: int
    end: int

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Span:
        """The span `text[start:end]`."""
        return cls(text[start:end], start, end)

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "start": self.start, "end": self.end}


class Reason(NamedTuple):
    """One step behind an opinion. `source` is a file and line of the domain, or the name of a rule."""

    stage: str
    source: str
    detail: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Opinion:
    """One verdict on one aspect. A label may lack its `opinion` span, and so may what a model learns from such."""

    aspect: Span | None = None
    opinion: Span | None = None
    feature: str | None = None
    polarity: Polarity
    strength: float | None = None
    confidence: float = 1.0
    negated: bool = False
    aspect_of: tuple[Span, ...] = ()
    property: str | None = None
    holder: Literal["writer", "other"] = "writer"
    subject: Literal["this", "other"] = "this"
    subject_span: Span | None = None
    because: tuple[Reason, ...] = field(default=(), compare=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "aspect": self.aspect and self.aspect.to_dict(),
            "opinion": self.opinion and self.opinion.to_dict(),
            "feature": self.feature,
            "polarity": self.polarity,
            "strength": self.strength,
            "confidence": self.confidence,
            "negated": self.negated,
            "aspect_of": [span.to_dict() for span in self.aspect_of],
            "property": self.property,
            "holder": self.holder,
            "subject": self.subject,
            "subject_span": self.subject_span and self.subject_span.to_dict(),
        } | ({"because": [reason._asdict() for reason in self.because]} if self.because else {})

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Opinion:
        """The reverse of `to_dict`, but for the reasons. Missing fields take their defaults."""
        given = {name: fields[name] for name in cls.__dataclass_fields__ if fields.get(name) is not None}
        for name in given.keys() & {"aspect", "opinion", "subject_span"}:
            given[name] = Span(**given[name])
        given["aspect_of"] = tuple(Span(**span) for span in given.get("aspect_of", ()))
        given.pop("because", None)
        return cls(**given)


@dataclass(frozen=True, slots=True)
class Analysis:
    """A review's text with its opinions: a line of `opinery extract`, or of a label file."""

    id: str
    text: str
    language: str | None = None
    opinions: tuple[Opinion, ...] = ()
    skipped: str | None = None

    def to_dict(self) -> dict[str, Any]:
        opinions = [opinion.to_dict() for opinion in self.opinions]
        line = {"id": self.id, "text": self.text, "language": self.language, "opinions": opinions}
        return line | {"skipped": self.skipped} if self.skipped else line
