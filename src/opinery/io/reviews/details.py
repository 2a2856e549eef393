"""A review's product, rating, date and other cells, each read in the light of its whole column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from opinery.errors import OpineryError
from opinery.io.reviews import names
from opinery.io.reviews.dates import DateSurvey, read_date
from opinery.io.reviews.grid import is_missing
from opinery.io.reviews.options import ReadOptions
from opinery.io.reviews.part import Part, naming
from opinery.io.reviews.ratings import RatingSurvey, rating_on

_MAX_EXTRA = 100
_CONTACT = re.compile(r"\w@\w[\w-]*\.\w|https?://")
_INDEX_COLUMN = re.compile(r"|Unnamed: \d+|__index_level_\d+__")


class Details:
    """Surveys all the parts of a table once, and adds to their notes; then fills in each review."""

    def __init__(self, parts: Sequence[Part], options: ReadOptions) -> None:
        self._ratings = {part: RatingSurvey(part.names["rating"]) for part in parts if "rating" in part.roles}
        self._dates = {part: DateSurvey(part.names["date"]) for part in parts if "date" in part.roles}
        products: Counter[str] = Counter()
        for part in parts:
            self._survey(part, products)
        self._spellings = _usual_spellings(products)
        if self._spellings:
            variant, usual = next(iter(self._spellings.items()))
            parts[0].notes.append(f"product names that differ only in form count as one: {variant!r} is {usual!r}")
        self._scales = self._find_scales(options.rating_scale)
        self.rating_scale = max(self._scales.values(), default=None)
        self._day_first = {part: self._find_order(part, options.day_first) for part in self._dates}
        headings: dict[str, str] = {}
        self._extra = {part: list(_extra_columns(part, headings)) for part in parts}

    def fields(self, part: Part, cells: list[str]) -> dict[str, Any]:
        """The `Review` fields that a row gives besides its id and text."""
        short = ((name, _tidy(cells[index])) for index, name in self._extra[part] if len(cells[index]) <= _MAX_EXTRA)
        fields: dict[str, Any] = {"extra": {name: cell for name, cell in short if cell and not _CONTACT.search(cell)}}
        if product := _tidy(part.cell(cells, "product")):
            fields["product"] = self._spellings.get(product, product)
        if part in self._scales and self.rating_scale:
            fields["rating"] = rating_on(self.rating_scale, part.cell(cells, "rating"), self._scales[part])
        if part in self._day_first:
            fields["date"] = read_date(part.cell(cells, "date"))[self._day_first[part]]
        return fields

    def _survey(self, part: Part, products: Counter[str]) -> None:
        for cells, broken in part.spool:
            if broken:
                continue
            if product := _tidy(part.cell(cells, "product")):
                products[product] += 1
            if not is_missing(rating := part.cell(cells, "rating")):
                self._ratings[part].cells[rating] += 1
            if not is_missing(date := part.cell(cells, "date")):
                self._dates[part].add(date)

    def _find_scales(self, given: float | None) -> dict[Part, float]:
        scales, certain = {}, {}
        for part, survey in self._ratings.items():
            with naming(part.name):
                scales[part], certain[part] = survey.scale(given)
        top = max(scales.values(), default=0)
        for part, scale in scales.items():
            if scale != top and not certain[part]:
                raise OpineryError(
                    f"{part.name}: its few ratings could be out of {scale:g}, or out of {top:g} as in another file;"
                    f" pass --rating-scale {top:g}, or write them like 4/{scale:g}"
                )
            part.notes.append(f"ratings are out of {scale:g}" + (f", converted to {top:g}" if scale != top else ""))
            bad = {cell: n for cell, n in self._ratings[part].cells.items() if rating_on(top, cell, scale) is None}
            _note_unreadable(part, "rating", sum(bad.values()), next(iter(bad), ""))
        return scales

    def _find_order(self, part: Part, given: bool | None) -> bool:
        survey = self._dates[part]
        alike = [other for other in self._dates.values() if names.key(other.column) == names.key(survey.column)]
        orders = {other.evidence for other in alike} - {None}
        with naming(part.name):
            day_first = survey.day_first(given, orders.pop() if len(orders) == 1 else None)
        if survey.order_matters:
            part.notes.append(f"dates are read {'day' if day_first else 'month'} first")
        _note_unreadable(part, "date", *survey.unreadable(day_first))
        return day_first


def _note_unreadable(part: Part, role: str, count: int, example: str) -> None:
    if count:
        part.notes.append(f"unreadable {role} cells, left empty: {count:,} (such as {names.listed([example])})")


def _extra_columns(part: Part, headings: dict[str, str]) -> Iterator[tuple[int, str]]:
    """The columns to group reviews by. `headings` gives a column the same name in every part."""
    for index, name in enumerate(part.spool.columns):
        if index not in part.roles.values() and not _INDEX_COLUMN.fullmatch(name) and not names.is_private(name):
            yield index, headings.setdefault(names.key(name), name)


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def _usual_spellings(products: Counter[str]) -> dict[str, str]:
    """Map each product name that differs from a commoner one only in case, width or a final full stop to that one."""
    usual: dict[str, str] = {}
    spellings = {}
    for name, _ in products.most_common():
        if (first := usual.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)) != name:
            spellings[name] = first
    return spellings
