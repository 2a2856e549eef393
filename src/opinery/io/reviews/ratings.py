"""Read rating cells, and find the scale that they are on."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from opinery.errors import OpineryError

_NUMBER = r"\d{1,6}(?:[.,]\d+)?(?:e[-+]?\d{1,2})?"
_RATING = re.compile(
    rf"(?:(?:rated|rating|score|scored|bubble|ocjena|評価)[:_ ]*|[★⭐☆星] ?)?"
    rf"(?P<value>{_NUMBER}) ?(?:stars?|points?|つ星?|[★⭐点])?"
    rf"(?: ?(?:/|out of|of|od|von|sur|de) ?(?P<top>{_NUMBER})|(?P<percent>%))?"
    r"(?: ?(?:stars?|bubbles?|points?|zvjezdic[ae]|bod(?:a|ova)?|sternen?|[★⭐点])(?: rating)?| [-–] \D+| ?\(\D+\))?\.?"
)
_JAPANESE = re.compile(rf"(?P<top>{_NUMBER})(?:つ星のうち|点満点中|段階中) ?(?P<value>{_NUMBER})点?(?P<percent>%)?")
_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_TYPOS = 0.02  # Up to this share of ratings above a scale are slips of the hand.
_CLEAR = 0.1  # From this share on, they show a larger scale.
_ENOUGH = 30  # So many ratings, none of them above 5, are not out of 10.


class Rating(NamedTuple):
    value: float
    top: float | None  # Where the cell itself says it, as in "8/10".


@lru_cache(maxsize=4096)
def read_rating(cell: str) -> Rating | None:
    text = " ".join(unicodedata.normalize("NFKC", cell[:100]).lower().replace("\ufe0f", "").split())
    if re.fullmatch("[★⭐*]+☆*", text):
        return Rating(float(len(text.rstrip("☆"))), len(text) if "☆" in text else None)
    text = re.sub(r"^[a-z]+", lambda word: _WORDS.get(word[0], word[0]), text)
    if not (match := _RATING.fullmatch(text) or _JAPANESE.fullmatch(text)):
        return None
    value = float(match["value"].replace(",", "."))
    top = 100.0 if match["percent"] else float(match["top"].replace(",", ".")) if match["top"] else None
    return Rating(value, top) if top is None or (top > 0 and value <= top) else None


def rating_on(scale: float, cell: str, own_scale: float) -> float | None:
    """The cell's rating on `scale`. A bare number is out of `own_scale`, and unreadable if it is above that."""
    if (rating := read_rating(cell)) is None or rating.value > (top := rating.top or own_scale):
        return None
    return round(rating.value * scale / top, 4)


@dataclass
class RatingSurvey:
    """The rating cells of one source."""

    column: str
    cells: Counter[str] = field(default_factory=Counter)

    def scale(self, given: float | None) -> tuple[float, bool]:
        """The top of the scale, and whether it is certain: a few low ratings could be out of 5 or out of 10."""
        bare: Counter[float] = Counter()
        stated: Counter[float] = Counter()
        for cell, count in self.cells.items():
            if rating := read_rating(cell):
                (stated if rating.top else bare)[rating.top or rating.value] += count

        def share(low: float, high: float = float("inf")) -> float:
            return sum(count for value, count in bare.items() if low < value <= high) / max(bare.total(), 1)

        def doubt(what: str) -> OpineryError:
            fix = "give the top of the scale with --rating-scale, or pass --rating '' to read no ratings"
            return OpineryError(f"{what} ratings in {self.column!r} (the highest is {max(bare):g}); {fix}")

        if given:
            if share(given) > 0.5:
                raise doubt(f"a scale of {given:g} is too small for most")
            return given, True
        if named := re.search(r"(?:of|/|[01]\W*(?:-|–|_|to))[ _]*(5|10|100)\W*$", self.column, re.IGNORECASE):
            return float(named[1]), True
        if stated.total() >= bare.total() and stated:
            return max(stated, key=lambda top: (stated[top], top)), True
        if share(100) > 0.5:
            raise doubt("no usual scale fits the")
        if share(10) > 0.5:
            # TripAdvisor writes its five bubbles as 10 to 50.
            return (50.0 if 50 in bare and bare.keys() <= {10, 20, 30, 40, 50} else 100.0), True
        if share(10) > 0.25 or _TYPOS < share(5, 10) < _CLEAR:
            raise doubt("a few high values leave in doubt the scale of the")
        if share(5, 10) >= _CLEAR:
            return 10.0, True
        return (1.0 if bare.keys() == {0, 1} else 5.0), bare.total() >= _ENOUGH
