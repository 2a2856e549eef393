"""Split CSV lines into rows, so that a broken row never shifts or swallows another."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from opinery.io.reviews.grid import Row, is_blank, is_numeric

NO_SEPARATOR = "\x1f"  # For a table of one column, where a comma is part of the review.
_MOST_MENDED_LINES = 40


@dataclass(frozen=True)
class Dialect:
    separator: str
    spaced: bool = False  # A space follows each separator.

    def split_loosely(self, record: str, most: int) -> list[str] | None:
        """Split a record whose quotes break the rules: a quote closes a cell only just before a separator."""
        separator = re.escape(self.separator)
        end = f"(?:{separator}|\\Z)"
        quoted = rf'[ ]*"((?:[^"\\]++|\\"|\\|""|"(?![ ]*{end}))*+)"[ ]*'
        pattern = re.compile(rf"(?:{quoted}|{'[ ]*+' if self.spaced else ''}([^{separator}\r\n]*+))({end})")
        record, cells, position = record.rstrip("\r\n"), list[str](), 0
        while len(cells) < most and (match := pattern.match(record, position)):
            cells.append(match[2] if match[1] is None else re.sub(r'[\\"]"', '"', match[1]))
            if not match[3]:
                return cells
            position = match.end()
        return None


@dataclass(frozen=True)
class Shape:
    """What a sound row of this file looks like."""

    dialect: Dialect
    kinds: list[bool | None]  # For each column, whether it holds numbers.
    widths: frozenset[int]

    def admits(self, cells: list[str]) -> bool:
        """Whether no cell seems to have moved. A cell that starts with a space is the rest of a sentence."""
        if self.dialect.separator != "\t" and any(cell.startswith(" ") and not is_numeric(cell) for cell in cells[1:]):
            return False
        filled = ((cell, kind) for cell, kind in zip(cells, self.kinds, strict=False) if cell.strip())
        return is_blank(cells[len(self.kinds) :]) and all(kind in (None, is_numeric(cell)) for cell, kind in filled)

    def mend(self, record: str) -> list[str] | None:
        """The cells of a record with stray quotes, if some reading of it makes a sound row."""
        most = max(self.widths)
        literal = None if "\n" in record.rstrip("\r\n") else record.rstrip("\r\n").split(self.dialect.separator, most)
        readings = (self.dialect.split_loosely(record, most), literal)
        return next((cells for cells in readings if cells and self.is_row(cells)), None)

    def is_row(self, cells: list[str] | None) -> bool:
        return cells is not None and len(cells) in self.widths and self.admits(cells)

    def are_rows(self, lines: list[str]) -> bool:
        """Whether the lines of one quoted cell are really rows, caught between two stray quotes."""
        # Valid CSV is overruled only on strong signs, as prose can pass for short rows ("Paid\n1,000 rupees").
        start = list(islice(filter(str.strip, lines), 3))
        separator, width = self.dialect.separator, len(self.kinds)
        needed = 2 if width > 2 else 3
        ids = [int(match[1]) for line in start[:needed] if (match := re.match(rf"(\d{{1,18}})[{separator}]\S", line))]
        counts_on = len(ids) == needed and ids == list(range(ids[0], ids[0] + needed))
        if self.kinds[0] and counts_on and start[0].count(separator) >= width - 1:
            return True
        is_typed = True in self.kinds if width > 2 else self.kinds[-1] and len(start) == needed
        return bool(is_typed or separator == "\t") and all(map(self.mend, start))

    def may_continue_cell(self, line: str) -> bool:
        """Whether a line can be the rest of a quoted cell: it is no row, and its first quote opens no cell."""
        before, quote, _ = line.partition('"')
        return not (quote and before.endswith(self.dialect.separator)) and not self.mend(line)


class Records:
    """Strict CSV records, with the lines that each came from. Lines can be put back to be read again."""

    def __init__(self, lines: Iterable[str], dialect: Dialect) -> None:
        self.line_number = 0
        self._lines = iter(lines)
        self._ahead: deque[str] = deque()
        self._taken: list[str] = []
        self._dialect = dialect

    def take(self) -> tuple[list[str] | None, list[str]]:
        """The next record's cells, or None if its quotes are broken; and its lines, of which none means the end."""
        self._taken = []
        lines = iter(self._next_line, "")
        reader = csv.reader(
            lines, delimiter=self._dialect.separator, skipinitialspace=self._dialect.spaced, strict=True
        )
        try:
            return next(reader, None), self._taken
        except csv.Error:
            self.put_back(self._taken[1:])
            return None, self._taken[:1]

    def put_back(self, lines: list[str]) -> None:
        self._ahead.extendleft(reversed(lines))
        self.line_number -= len(lines)

    def _next_line(self) -> str:
        if line := self._ahead.popleft() if self._ahead else next(self._lines, ""):
            self._taken.append(line)
            self.line_number += 1
        return line


def read_rows(records: Records, shape: Shape) -> Iterator[Row]:
    """Every row that is left in `records`. Blank lines are not rows."""
    while True:
        place = f"line {records.line_number + 1}"
        cells, lines = records.take()
        if not lines:
            return
        if not lines[0].strip():
            continue
        if len(lines) > 1 and shape.are_rows(lines):
            records.put_back(lines[1:])
            cells, lines = None, lines[:1]
        if cells is not None and (len(cells) in shape.widths or is_blank(cells)):
            yield cells, None
        elif '"' in lines[0] and (mended := _mend(lines, records, shape)):
            yield mended, None
        elif cells is None:
            yield lines[0].split(shape.dialect.separator, 1)[:-1], ("broken row: stray quote", place)
        elif len(cells) > 1 and shape.admits(cells):  # Only empty cells at its end are missing or surplus.
            yield cells, None
        else:
            reason = f"broken row: too {'many' if len(cells) > len(shape.kinds) else 'few'} cells"
            yield cells[:-1][:1], (reason, place)


def _mend(lines: list[str], records: Records, shape: Shape) -> list[str] | None:
    """Mend a record, with those of the next lines that are no rows themselves and so may be the rest of it."""
    following: list[str] = []
    while len(following) < _MOST_MENDED_LINES:
        cells, taken = records.take()
        if not taken or shape.is_row(cells) or not shape.may_continue_cell(taken[0]):
            records.put_back(taken)
            break
        following += taken
    counts = [count for count, line in enumerate(following[:_MOST_MENDED_LINES], 1) if '"' in line]
    for count in (*counts, 0):
        record = lines + following[:count]
        if not (count and shape.are_rows(record)) and (mended := shape.mend("".join(record))):
            records.put_back(following[count:])
            return mended
    records.put_back(following)
    return None
