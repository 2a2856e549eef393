"""What a check says about a label."""

from dataclasses import dataclass
from typing import Any, Literal

from opinery.io.labels.source import Origin, ProblemKind
from opinery.records import Span

Kind = ProblemKind | Literal["opposite polarity", "missed opinion", "new negation", "new dominant polarity"]
_BROKEN = ("bad label", "bad offsets", "unknown feature")


@dataclass(frozen=True, slots=True)
class Finding:
    """`span` is the place in the review's text. `weight` orders the findings of one kind, the best founded first."""

    kind: Kind
    message: str
    review_id: str | None = None
    origin: Origin | None = None
    span: Span | None = None
    quote: str = ""
    weight: float = 0.0

    @property
    def broken(self) -> bool:
        """Whether the label is certainly wrong. Other findings are hints."""
        return self.kind in _BROKEN

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "message": self.message,
            "review_id": self.review_id,
            "file": self.origin and str(self.origin.path),
            "line": self.origin and self.origin.line,
            "span": self.span and self.span.to_dict(),
            "quote": self.quote,
            "broken": self.broken,
        }
