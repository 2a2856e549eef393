"""Read CSV and TSV: find the separator and the header together, then the rows."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from opinery.io.reviews.csv_rows import NO_SEPARATOR, Dialect, Records, Shape, read_rows
from opinery.io.reviews.files import MAX_RECORD
from opinery.io.reviews.grid import Grid, is_blank
from opinery.io.reviews.header import Header, column_kinds, find_header
from opinery.io.reviews.options import ReadOptions


@dataclass(frozen=True)
class Layout:
    """One way to read the first lines of a file as a table."""

    header: Header
    shape: Shape
    header_lines: int
    regularity: float  # The share of rows that are as wide as the header.
    is_tight: bool  # No cell starts with a space.

    @property
    def is_evident(self) -> bool:
        """Whether this is a table of several columns beyond doubt, and not sentences with commas."""
        if self.header.width < 2:
            return False
        if len(self.header.roles) > 1:
            return True
        regular = self.regularity > 0.8 and bool(self.header.cells)
        return regular and (True in self.shape.kinds or (self.header.names_text and not self.shape.dialect.spaced))


def find_layout(head: list[str], options: ReadOptions) -> Layout:
    """The reading of the first lines that names the most columns and has the most regular rows."""
    # The limit is process-wide, and by default refuses cells that we accept. It is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    single = _layout(head, Dialect(NO_SEPARATOR), options)
    separators = [separator for separator in "\t;,|" if any(separator in line for line in head)]
    layouts = [_layout(head, Dialect(separator), options) for separator in separators]

    def is_table(layout: Layout) -> bool:
        header, shape = layout.header, layout.shape
        if layout.is_evident or header.width < 2:
            return layout.is_evident
        if header.names_text:
            return layout.regularity > 0 or not single.header.cells
        # With no name to go by, the rows must agree, and their commas must not be those of sentences.
        plausible = header.cells or True in shape.kinds or layout.is_tight
        return bool(plausible) and layout.regularity > 0.8 and not single.header.cells

    tables = filter(is_table, layouts)
    return max(tables, key=lambda layout: (len(layout.header.roles), layout.regularity), default=single)


def read_delimited(lines: Iterable[str], layout: Layout) -> Grid:
    records = Records(islice(lines, layout.header_lines, None), layout.shape.dialect)
    records.line_number = layout.header_lines
    rows = (row for row in read_rows(records, layout.shape) if not layout.header.is_repeated_in(row[0]))
    return Grid(layout.header.columns, rows, layout.header.notes)


def _layout(head: list[str], dialect: Dialect, options: ReadOptions) -> Layout:
    records = list(_head_records(head, dialect))
    rows = [cells for cells, _ in records]
    header = find_header(rows, options)
    first = header.cells or next((row for row in rows if row), [])
    if not dialect.spaced and len(first) > 1 and all(cell.startswith(" ") for cell in first[1:]) and header.roles:
        return _layout(head, replace(dialect, spaced=True), options)
    data = [row for row in rows[header.start :] if not is_blank(row)]
    widths = {header.width}
    for width, count in Counter(map(len, data)).most_common(1):
        if count > 1 and width > header.width and all(is_blank(row[header.width : width]) for row in data):
            widths.add(width)  # A separator ends the rows, but not the header.
    sound = [row for row in data if len(row) in widths]
    shape = Shape(dialect, column_kinds(sound, header.width), frozenset(widths))
    is_tight = not any(cell.startswith(" ") for row in data for cell in row[1:])
    header_lines = records[header.start - 1][1] if header.start else 0
    return Layout(header, shape, header_lines, len(sound) / max(len(data), 1), is_tight)


def _head_records(head: list[str], dialect: Dialect) -> Iterator[tuple[list[str], int]]:
    """Each record's cells, with the number of its last line."""
    records = Records(head, dialect)
    while (taken := records.take())[1]:
        cells, lines = taken
        yield lines[0].rstrip("\r\n").split(dialect.separator) if cells is None else cells, records.line_number
