"""Writes tables for spreadsheets, in which users' text stays text."""

import datetime
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from opinery.io.tables import FORMULA

ROWS, CELL = 1_048_576, 32_767  # Excel's limits: rows in a sheet, and UTF-16 units in a cell.
_WIDTHS = {"text": 80, "quote": 70, "feature": 40, "says": 32, "product": 26, "group": 26, "aspect": 22, "opinion": 26}


def write_csv(batches: pa.RecordBatchReader, path: Path, *, for_excel: bool = False) -> None:
    """A text that a spreadsheet would run as a formula gets an apostrophe in front. Excel needs a byte order mark."""
    options = pyarrow.csv.WriteOptions(include_header=False)
    with path.open("wb") as file:
        file.write((",".join(batches.schema.names) + "\n").encode("utf-8-sig" if for_excel else "utf-8"))
        for batch in batches:
            columns = [
                pc.replace_substring_regex(column, FORMULA, r"'\1") if pa.types.is_string(column.type) else column
                for column in batch.columns
            ]
            pyarrow.csv.write_csv(pa.record_batch(columns, batch.schema.names), file, options)


def _pieces(text: str) -> list[str]:
    """The text in as many cells as it needs. An emoji takes two of a cell's units."""
    if len(text) * 2 <= CELL or len(text.encode("utf-16-le")) <= 2 * CELL:
        return [text]
    return [text[start : start + CELL // 2] for start in range(0, len(text), CELL // 2)]


def _fill(sheet: Any, names: list[str], rows: Iterable[dict[str, Any]], heading: Any) -> None:
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(names):
        sheet.set_column(column, column, _WIDTHS.get(name, max(11, len(name) + 3)))
    sheet.write_row(0, 0, names, heading)
    line = 0
    for line, row in enumerate(rows, 1):
        rest = []
        for column, value in enumerate(row.values()):
            if isinstance(value, str):
                first, *more = _pieces(value)
                sheet.write_string(line, column, first)
                rest += more
            else:
                sheet.write(line, column, value)
        for column, piece in enumerate(rest, len(names)):
            sheet.write_string(line, column, piece)
    sheet.autofilter(0, 0, line, len(names) - 1)


def write_workbook(tables: Iterable[tuple[str, pa.RecordBatchReader]], path: Path) -> None:
    """A sheet per table. Rows past Excel's limit go on in "name 2", and a text past it in the cells after its row."""
    from xlsxwriter import Workbook

    options = {
        "constant_memory": True,
        "default_date_format": "yyyy-mm-dd",
        "nan_inf_to_errors": True,
        "use_zip64": True,
    }
    with path.open("wb") as file, Workbook(file, options) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same run gives the same bytes.
        heading = book.add_format({"bold": True, "bottom": 1})
        for name, batches in tables:
            rows: Iterator[dict[str, Any]] = (row for batch in batches for row in batch.to_pylist())
            for number in count(1):
                first = list(islice(rows, 1))
                if number > 1 and not first:
                    break
                sheet = book.add_worksheet(name if number == 1 else f"{name} {number}")
                _fill(sheet, batches.schema.names, chain(first, islice(rows, ROWS - 2)), heading)
