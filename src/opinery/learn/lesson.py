"""What an engine is given to learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from opinery.domain.taxonomy import Taxonomy
from opinery.records import Analysis, Review


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """The features of `reviews` are full paths in `taxonomy`. `beta` is that of the F-score to tune for.

    `options` are the engine's own switches. Only the neural engine reads `dev`, `base` (an encoder's name or folder)
    and `start` (the folder of a model that was learnt earlier).
    """

    reviews: Sequence[Analysis]
    taxonomy: Taxonomy | None = None
    language: str = "en"
    beta: float = 1.0
    unlabelled: Sequence[Review] = ()
    parser: str | None = None
    options: frozenset[str] = frozenset()
    dev: Sequence[Analysis] = ()
    base: str | None = None
    start: Path | None = None
    threads: int | None = None
    note: Callable[[str], None] = lambda line: None
