"""Find the header among the first rows of a CSV file or a worksheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from opinery.io.reviews import names
from opinery.io.reviews.grid import is_blank, is_numeric
from opinery.io.reviews.options import ReadOptions

HEAD_ROWS = 200
_TEXT_ROLES = {"text", "pros", "cons"}


@dataclass(frozen=True)
class Header:
    """Where a table's data starts, and the roles that its column names are known for."""

    cells: list[str]  # Empty for a table without a header.
    start: int
    width: int
    roles: frozenset[str] = frozenset()

    @property
    def names_text(self) -> bool:
        return bool(self.roles & _TEXT_ROLES)

    @property
    def columns(self) -> list[str]:
        return names.distinct(self.cells) or [f"column {number + 1}" for number in range(self.width)]

    @property
    def notes(self) -> list[str]:
        if not self.cells:
            return ["no header found, so the first row is read as a review; if it is a header, pass --text NAME"]
        return [f"the header is row {self.start}; the rows above it are left out"] if self.start > 1 else []

    def is_repeated_in(self, cells: Sequence[str]) -> bool:
        """Whether a row is this header again, as where files were joined end to end."""
        return len(cells) > 1 and cells[1:] == self.cells[1:] and names.key(cells[0]) == names.key(self.cells[0])


def find_header(rows: Sequence[list[str]], options: ReadOptions) -> Header:
    """The row with the most known column names; failing that, the first full row, if it is unlike the data."""
    given = {names.key(name): role for role, name in options.named_columns.items() if name}
    sizes = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = max(Counter(filter(None, sizes)).items(), key=lambda item: (item[1], item[0]), default=(1, 0))[0]
    headers = [Header(row, index + 1, len(row), _roles(row, given)) for index, row in enumerate(rows)]
    first_full = next((index for index, size in enumerate(sizes) if size >= min(usual, max(2, usual - 1))), None)
    if first_full is None:
        return Header([], 0, 0)

    def is_credible(header: Header) -> bool:
        # One known word may be a title ("Reviews") or a cell of the data, unless it stands where a header would.
        index = header.start - 1
        in_place = sizes[index] >= min(usual, 2) and sum(size >= sizes[index] for size in sizes[:index]) < 3
        if sizes[index] == 1 and index > 1 and sizes[index - 1] and not re.search("[:#]", "".join(rows[index - 1])):
            return False  # Above a lone name stands a title, an empty row or details ("Source: shop"), not reviews.
        if any(map(is_numeric, header.cells)):
            return len(header.roles) > 2 or (index == first_full and "text" in given.values() and header.names_text)
        return (len(header.roles) > 1 and (header.names_text or in_place)) or (header.names_text and in_place)

    if credible := [header for header in headers if header.roles and is_credible(header)]:
        return max(credible, key=lambda header: (len(header.roles), sizes[header.start - 1]))
    if _is_unlike_data(rows[first_full], rows[first_full + 1 :]):
        return headers[first_full]
    return Header([], 0, Counter(len(row) for row in rows if not is_blank(row)).most_common(1)[0][0])


def column_kinds(rows: Sequence[list[str]], width: int) -> list[bool | None]:
    """For each column, True if it holds numbers, False if it holds words, and None if that is unclear."""
    kinds: list[bool | None] = []
    for index in range(width):
        numeric = [is_numeric(row[index]) for row in rows if len(row) >= width and row[index].strip()]
        share = sum(numeric) / len(numeric) if numeric else 0.5
        kinds.append(True if share > 0.7 else False if share < 0.3 else None)
    return kinds


def _is_unlike_data(first: list[str], below: Sequence[list[str]]) -> bool:
    """Whether a row has words above a column of numbers, or else only short names, one of them above prose."""
    if any(map(is_numeric, first)):
        return False
    columns = list(zip(first, zip(*(row for row in below if len(row) == len(first)), strict=True), strict=False))
    terse = len(first) > 1 and all(len(name.split()) <= 3 and name not in cells for name, cells in columns)
    above_prose = any(fmean(map(len, cells)) > 2 * len(name) + 5 for name, cells in columns)
    return (terse and above_prose) or True in column_kinds(below, len(first))


def _roles(row: list[str], given: dict[str, str]) -> frozenset[str]:
    short = [cell for cell in row if len(cell) < 300]
    roles = (given.get(names.key(cell)) or next(iter(names.ranks(cell)), None) for cell in short)
    return frozenset(filter(None, roles))
