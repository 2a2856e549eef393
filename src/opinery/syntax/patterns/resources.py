"""The domain resources of Cruz et al. (2013, section 3.2) as rows. A row's `source` is its file and line."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from opinery.records import PATH_SEPARATOR, Reason
from opinery.syntax.special import Expression
from opinery.syntax.spotting import FeatureWord

ANY = ""  # The feature of a row that sums up the whole tree.
PATTERN_KINDS = TO_OPINION, BETWEEN, ROLE, AROUND_CUE, BEFORE, AFTER, TO_MORE, TO_SPECIAL = (
    "feature to opinion",
    "words between",
    "role of feature",
    "around cue",
    "word before",
    "word after",
    "opinion to opinion",
    "opinion to special",
)
LABELS = "labels"  # The origin of what is counted, not guessed.


class Entry(NamedTuple):
    """A term of the opinion lexicon.

    It stood `support` times beside the feature's words, and `probability` is that of being an opinion there.
    `orientation` comes from its `opinions` on the feature, implicit ones included.
    """

    term: str
    feature: str
    orientation: float
    probability: float = 1.0
    support: int = 0
    opinions: int = 0
    origin: str = ""
    source: str = "lexicon"

    def reason(self, stage: str, figure: str) -> Reason:
        detail = f"'{self.term}' on {self.feature or 'any feature'}: {figure} {getattr(self, figure):g}"
        return Reason(stage, self.source, detail)


class Cue(NamedTuple):
    """A term that stood `support` times in the text, and its probability of being an implicit opinion on a feature."""

    term: str
    feature: str
    probability: float = 1.0
    support: int = 0
    origin: str = ""
    source: str = "cues"

    def reason(self) -> Reason:
        detail = f"'{self.term}' implies {self.feature or 'an opinion'}: probability {self.probability:g}"
        return Reason("spot", self.source, detail)


class Pattern(NamedTuple):
    """Of its `support` matches, the share `precision` was right. They are the share `recall` of all right links."""

    kind: str
    pattern: str
    feature: str
    precision: float = 1.0
    recall: float = 0.0
    support: int = 0
    source: str = "patterns"

    def reason(self, stage: str = "link") -> Reason:
        return Reason(stage, self.source, f"{self.kind} '{self.pattern}': precision {self.precision:g}")


class Parameter(NamedTuple):
    """A tuned threshold or weight."""

    name: str
    value: float
    source: str = "settings"


@dataclass(frozen=True, kw_only=True)
class Resources:
    """All that the engine knows. Of two rows for the same thing, the later counts."""

    words: Sequence[FeatureWord] = ()
    lexicon: Sequence[Entry] = ()
    cues: Sequence[Cue] = ()
    patterns: Sequence[Pattern] = ()
    expressions: Sequence[Expression] = ()
    settings: Sequence[Parameter] = ()


@lru_cache(10_000)
def upwards(feature: str | None) -> tuple[str, ...]:
    """The features whose rows speak for this one, nearest first. The root's rows are for verdicts on the whole."""
    steps = feature.split(PATH_SEPARATOR) if feature else []
    return *(PATH_SEPARATOR.join(steps[:end]) for end in range(len(steps), len(steps) > 1, -1)), ANY


def nearest(entries: Sequence[Entry], feature: str | None) -> Entry | None:
    """The entry for the feature, or else for the nearest one above it."""
    by_feature = {entry.feature: entry for entry in entries}
    return next(filter(None, map(by_feature.get, upwards(feature))), None)


class Patterns:
    """Looks patterns up."""

    def __init__(self, rows: Iterable[Pattern]) -> None:
        self._rows = {(row.kind, row.pattern, row.feature): row for row in rows}

    def find(self, kind: str, spellings: Iterable[str], feature: str | None = None) -> Pattern | None:
        """The row of the first spelling that has one, for the feature or the nearest one above it."""
        for spelling in spellings:
            for above in upwards(feature):
                if row := self._rows.get((kind, spelling, above)):
                    return row
        return None

    def each(self, spelt: Mapping[str, Iterable[str]], feature: str | None) -> dict[str, Pattern | None]:
        """The row for the spellings of each kind."""
        return {kind: self.find(kind, spellings, feature) for kind, spellings in spelt.items()}
