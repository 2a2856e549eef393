"""What an engine is built from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from opinery.domain.resources import Domain
from opinery.records import Review


@dataclass(frozen=True, kw_only=True)
class Setting:
    """`folder` is the domain's, where each engine keeps what it learnt under its own name.

    `corpus` gives a sample of the input in this language, for an engine that counts words before it starts.
    """

    language: str = "en"
    domain: Domain = field(default_factory=Domain)
    folder: Path | None = None
    corpus: Callable[[], Sequence[Review]] = tuple
    parser: str | None = None
    orientation: str | None = None
