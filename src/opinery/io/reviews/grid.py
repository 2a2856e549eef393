"""What every format is reduced to: named columns, and rows of text cells."""

import datetime
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

_SURROGATE = re.compile("[\ud800-\udfff]")
_NUMERIC = re.compile(r"\s*[-+]?\d[\d\s.,:/+TZ-]*")
_MISSING = frozenset(("", "-", "--", "–", "—", "n/a", "#n/a", "na", "nan", "nat", "null", "none", "\\n"))

# A row's cells; then, for a broken row, the reason and where it stands ("line 7").
Row = tuple[list[str], tuple[str, str] | None]


@dataclass(frozen=True)
class Grid:
    """A table that can be read once. `columns` may grow while `rows` is read, so a row may be shorter than it."""

    columns: list[str]
    rows: Iterable[Row]
    notes: list[str] = field(default_factory=list)


def is_blank(cells: Iterable[str]) -> bool:
    return not any(map(str.strip, cells))


def is_missing(cell: str) -> bool:
    """Whether the cell is one of the ways to write "no value"."""
    return cell.strip().lower() in _MISSING


def is_numeric(cell: str) -> bool:
    """Whether the cell is a number, or a date or time in digits."""
    return _NUMERIC.fullmatch(cell) is not None


def cell_text(value: object) -> str:
    """A typed value as a CSV file would hold it."""
    match value:
        case str():
            # Half an emoji, left by an export that cut the text, cannot be written as UTF-8.
            return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
        case None:
            return ""
        case float():
            return "" if math.isnan(value) else str(int(value) if value.is_integer() else value)
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case bytes():
            return value.decode(errors="replace")
        case list():
            return "\n".join(cell_text(item) for item in value if not isinstance(item, dict | list))
    return str(value)


def grid_of_records(records: Iterable[Mapping[str, object] | Row]) -> Grid:
    """A grid of records, whose keys may differ. Nested keys are joined by dots; ready rows pass through."""
    positions: dict[str, int] = {}
    columns: list[str] = []

    def row_of(record: Mapping[str, object]) -> Row:
        cells = [""] * len(columns)
        for name, value in _flatten(record):
            if name not in positions:
                positions[name] = len(columns)
                columns.append(name.strip())
                cells.append("")
            cells[positions[name]] = cell_text(value)
        return cells, None

    return Grid(columns, (record if isinstance(record, tuple) else row_of(record) for record in records))


def _flatten(record: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
