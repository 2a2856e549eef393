"""Read the sheet of a workbook that holds the reviews."""

from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from opinery.errors import OpineryError
from opinery.io.reviews import names
from opinery.io.reviews.grid import Grid, cell_text, is_blank
from opinery.io.reviews.header import HEAD_ROWS, Header, find_header
from opinery.io.reviews.options import ReadOptions


def read_workbook(file: BinaryIO, options: ReadOptions) -> Grid:
    try:
        with CalamineWorkbook.from_filelike(file) as book:
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in _sheet_names(book, options)]
            several = len(book.sheet_names) > 1
    except CalamineError as error:
        raise OpineryError(
            f"it cannot be read as a workbook ({error}); unpack it if it is a zip archive, or save it again as xlsx"
        ) from None
    found = [(sheet, find_header(list(islice(_rows(sheet), HEAD_ROWS)), options)) for sheet in sheets if sheet.height]
    if not found:
        return Grid([], [])
    sheet, header = _choose(found)
    rows = islice(_rows(sheet), header.start, None)
    data = ((cells, None) for cells in rows if not is_blank(cells) and not header.is_repeated_in(cells))
    return Grid(header.columns, data, [f"read the sheet {sheet.name!r}"] * several + header.notes)


def _sheet_names(book: CalamineWorkbook, options: ReadOptions) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    titles = [sheet.name for sheet in sheets]
    if (index := names.position(options.sheet, titles)) is None:
        raise OpineryError(f"it has no sheet {options.sheet!r}; give --sheet one of {names.listed(titles)}")
    return [titles[index]]


def _choose(found: list[tuple[CalamineSheet, Header]]) -> tuple[CalamineSheet, Header]:
    with_text = [(sheet, header) for sheet, header in found if header.names_text and sheet.height > 1] or found
    if len(with_text) > 1:
        titles = names.listed(sheet.name for sheet, _ in with_text)
        raise OpineryError(f"the sheets {titles} could each hold the reviews; choose one with --sheet NAME")
    return with_text[0]


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    return ([cell_text(value) for value in row] for row in sheet.iter_rows())
