"""A domain: its taxonomy, the tables induced with it, and the user's overrides."""

from dataclasses import dataclass
from typing import NamedTuple

from opinery.domain.taxonomy import Taxonomy
from opinery.records import Polarity


class Override(NamedTuple):
    """Opinions that hold the words of `term` get this feature (a path or a name), this polarity, or both."""

    term: str
    feature: str | None
    polarity: Polarity | None


class ScaleRow(NamedTuple):
    """An opinion word, the property that it implies, and its strength among that property's words."""

    property: str
    polarity: str
    term: str
    strength: float
    uses: int


class LexiconRow(NamedTuple):
    """A clue (`kind` is its polarity) or an `aspect`, and how many good and bad reviews hold it."""

    term: str
    kind: str
    score: float
    good_reviews: int
    bad_reviews: int


@dataclass(frozen=True)
class Domain:
    """Only the taxonomy is needed for placing, and a domain without one places nothing."""

    taxonomy: Taxonomy | None = None
    overrides: tuple[Override, ...] = ()
    scales: tuple[ScaleRow, ...] = ()
    lexicon: tuple[LexiconRow, ...] = ()
