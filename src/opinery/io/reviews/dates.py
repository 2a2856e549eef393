"""Read date cells, and decide for a whole column whether the day or the month comes first."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from opinery.errors import OpineryError

_MONTH_NAMES = (
    "jan(?:uary?)?|sij(?:e[čc](?:anj|nja))?",
    "feb(?:ruary?)?|velj(?:a[čc][ae])?",
    "mar(?:ch)?|o[žz]u(?:jak|jka)?",
    "apr(?:il)?|tra(?:vanj|vnja)?",
    "may|svi(?:banj|bnja)?",
    "june?|lip(?:anj|nja)?",
    "july?|srp(?:anj|nja)?",
    "aug(?:ust)?|kol(?:ovoza?)?",
    "sep(?:t|tember)?|ruj(?:an|na)?",
    "oct(?:ober)?|lis(?:topada?)?",
    "nov(?:ember)?|stu(?:den(?:i|oga?))?",
    "dec(?:ember)?|pro(?:sinac|sinca)?",
)
_MONTH = rf"(?<![^\W\d])(?P<m>{'|'.join(_MONTH_NAMES)})(?![^\W\d])"
_DAY = r"(?<!\d)(?P<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<y>\d{4}|\d\d)(?![\d:])"
_CLOCK = re.compile(
    r"(?<![\d:])\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt)\b)?(?: ?[-+]\d\d:?\d\d\b)?"
)
_UNAMBIGUOUS = [
    re.compile(pattern)
    for pattern in (
        r"(?<!\d)(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?)(?!\d)",
        r"^(?P<y>(?:19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)(?:t?\d{6}z?)?$",
        rf"(?P<y>\d{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}\b",
        rf"{_DAY}(?: of)?[-/. ]*{_MONTH}[-/., ]*{_YEAR}",
        rf"{_MONTH}[-/. ]*{_DAY}[-/, ]+{_YEAR}",
        rf"{_MONTH}[-/., ]*(?P<y>\d{{4}})(?!\d)",
        r"^(?P<y>\d{4}) ?[-/年] ?(?P<m>\d\d?) ?月?$",
        r"^(?P<m>\d\d?)/(?P<y>\d{4})$",
    )
]
_EITHER_ORDER = re.compile(rf"(?<!\d)(\d\d?)(?:[-/ ]|\. ?)(\d\d?)(?:[-/]|[.,] ?){_YEAR}")
_ERAS = {"令和": 2018, "r": 2018, "平成": 1988, "h": 1988}  # The year before each Japanese era's first.
_ERA = re.compile(r"(令和|平成|^[rh]) ?(\d\d?|元)(?= ?[年./])")
_CLEAR = 0.9  # With this share of the telling cells on one side, the rest are slips.


class Readings(NamedTuple):
    """A cell's date under each order: the same where the order is no matter, and None where it is impossible."""

    month_first: date | None
    day_first: date | None


def read_date(cell: str) -> Readings:
    """The calendar day as it is written, whatever the time and zone. A month without a day is its first day."""
    return _read_day(_CLOCK.sub(" ", unicodedata.normalize("NFKC", cell[:100]).lower()))


def _western_year(era: re.Match[str]) -> str:
    return str(_ERAS[era[1]] + int(era[2].replace("元", "1")))


@lru_cache(maxsize=16384)
def _read_day(text: str) -> Readings:
    text = _ERA.sub(_western_year, " ".join(text.split()))
    if match := next(filter(None, (pattern.search(text) for pattern in _UNAMBIGUOUS)), None):
        day = _date(match["y"], match["m"], match.groupdict().get("d", "1"))
    elif match := _EITHER_ORDER.search(text):
        return Readings(_date(match["y"], match[1], match[2]), _date(match["y"], match[2], match[1]))
    else:
        day = _counted(float(text.replace(",", "."))) if re.fullmatch(r"\d+(?:[.,]\d+)?", text) else None
    return Readings(day, day)


def _date(year: str, month: str, day: str) -> date | None:
    if not month.isdigit():
        month = next(str(number) for number, name in enumerate(_MONTH_NAMES, 1) if re.fullmatch(name, month))
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        found = date(century + int(year), int(month), int(day))
    except ValueError:
        return None
    return found if 1970 < found.year < 2100 else None  # Exports write 0001, 1900, 1970 or 9999 for "no date".


def _counted(number: float) -> date | None:
    """A spreadsheet's serial day, or Unix time in any of its units; from 1990 to 2060."""
    if 32_874 <= number < 58_440:
        return date(1899, 12, 30) + timedelta(int(number))
    seconds = next((number / unit for unit in (1, 1e3, 1e6, 1e9) if 6.3e8 <= number / unit < 2.84e9), None)
    return None if seconds is None else date(1970, 1, 1) + timedelta(seconds // 86_400)


@dataclass
class DateSurvey:
    """What the date cells of one source say about their order."""

    column: str
    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def add(self, cell: str) -> None:
        month_first, day_first = read_date(cell)
        if month_first == day_first:
            kind = "plain" if day_first else "unreadable"
        elif month_first and day_first:
            kind = "dotted" if re.search(r"\d\. ?\d\d?\.", cell) else "either"
        else:
            kind = "day" if day_first else "month"
        self.counts[kind] += 1
        self.examples.setdefault(kind, cell.strip()[:60])

    @property
    def order_matters(self) -> bool:
        return bool(self.counts.keys() - {"plain", "unreadable"})

    @property
    def evidence(self) -> bool | None:
        """Whether the day comes first, if the cells agree on that."""
        day, month = self.counts["day"], self.counts["month"]
        return day > month if max(day, month) >= _CLEAR * (day + month) > 0 else None

    def day_first(self, given: bool | None, elsewhere: bool | None) -> bool:
        """The column's order. `elsewhere` is what the same column shows in the other sources."""
        fix = "pass --day-first or --month-first"
        if given is not None:
            shown, flag = ("month", "--day-first") if given else ("day", "--month-first")
            if self.evidence == (not given):
                raise OpineryError(f"{self.examples[shown]!r} in {self.column!r} has the {shown} first; drop {flag}")
            return given
        if self.evidence is not None:
            return self.evidence
        if self.counts["day"]:
            both = f"{self.examples['day']!r} and {self.examples['month']!r}"
            raise OpineryError(f"the dates in {self.column!r} mix two orders, as in {both}; correct them, or {fix}")
        if self.counts["either"] and elsewhere is None:
            example = self.examples["either"]
            raise OpineryError(f"dates in {self.column!r}, such as {example!r}, could be day or month first; {fix}")
        return elsewhere is not False  # Nobody writes 03.04.2024 with the month first.

    def unreadable(self, day_first: bool) -> tuple[int, str]:
        """How many cells are no date in this order, and one of them."""
        kinds = [kind for kind in ("unreadable", "month" if day_first else "day") if self.counts[kind]]
        return sum(self.counts[kind] for kind in kinds), self.examples[kinds[0]] if kinds else ""
