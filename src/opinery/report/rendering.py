"""The Jinja environment of every page, and how numbers, dates and highlights are written in it."""

import datetime
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from opinery.records import Opinion, leaf
from opinery.summary.stats import ENOUGH
from opinery.summary.themes import STRONG
from opinery.text.markup import plain

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LONGEST_NAME = 120
_BLANK_LINES = re.compile(r"\n\s+")
Mark = tuple[int, int, str]  # Start, end and class.


def percent(share: float) -> str:
    """Never rounds a few to none, nor nearly all to all."""
    if 0 < share < 0.0095:
        return f"{share:.1%}" if share >= 0.0005 else "<0.1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def period(day: datetime.date, unit: str = "day") -> str:
    """In English whatever the locale, as the rest of the page is."""
    month = f"{_MONTHS[day.month - 1]} {day.year}"
    coarse = {"year": str(day.year), "quarter": f"Q{(day.month + 2) // 3} {day.year}", "month": month}
    return coarse.get(unit, f"{day.day} {month}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def highlighted(text: str, marks: Iterable[tuple[int | None, int | None, str]]) -> Markup:
    """`text`, escaped, with each (start, end, class) marked. Marks may overlap; one with no start is passed over."""
    spans = [(start, end, kind) for start, end, kind in marks if start is not None and end is not None]
    parts = []
    for start, end in pairwise(sorted({0, len(text), *(edge for span in spans for edge in span[:2])})):
        kinds = " ".join(sorted({kind for first, last, kind in spans if first <= start and end <= last}))
        piece = text[start:end]
        parts.append(Markup('<mark class="{}">{}</mark>').format(kinds, piece) if kinds else escape(piece))
    return Markup().join(parts)


def marks_of(opinion: Opinion, also: str = "") -> Iterator[Mark]:
    """The marks of an opinion's words and of its aspect. `also` is a class for both."""
    for span, kind in ((opinion.opinion, opinion.polarity), (opinion.aspect, "aspect")):
        if span:
            yield span.start, span.end, f"{kind} {also}".strip()


def readable(text: str, marks: Iterable[Mark]) -> Markup:
    """Like `highlighted`, but shows the text without its markup."""
    shown, origins = plain(text)
    return highlighted(
        shown, [(bisect_left(origins, start), bisect_left(origins, end), kind) for start, end, kind in marks]
    )


@cache
def environment() -> Environment:
    """Escapes every value. The templates are in opinery/report/templates."""
    jinja = Environment(
        loader=PackageLoader("opinery.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters |= {
        "percent": percent,
        "period": period,
        "counted": counted,
        "short": short,
        "highlighted": highlighted,
        "readable": readable,
        "number": "{:,}".format,
        "stars": "{:g}".format,
        "tidy": lambda text: _BLANK_LINES.sub("\n", text),
        "plain": lambda text: plain(text)[0].strip(),
        "leaf": lambda path: short(leaf(path)),
        "sentence": lambda text: text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text,
    }
    jinja.globals |= {"enough": ENOUGH, "strong": STRONG}
    return jinja


def render(template: str, **values: object) -> str:
    return environment().get_template(template).render(values)
