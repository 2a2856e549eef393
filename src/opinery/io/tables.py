"""The small CSV tables that people edit, in a text editor or a spreadsheet."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from opinery.errors import OpineryError
from opinery.io.reviews import csv_rows
from opinery.io.reviews.delimited import find_layout
from opinery.io.reviews.files import open_text
from opinery.io.reviews.options import ReadOptions

# How a text starts that a spreadsheet would run. The spaces are spelt out so that Arrow reads the pattern alike.
FORMULA = "^([\t\r]|[\\s\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*[=+\\-@＝＋－＠])"
_FORMULA = re.compile(FORMULA)
_MEGABYTES = 2


def read_lines(path: Path, megabytes: int = _MEGABYTES) -> list[str]:
    """The lines of a text file in any encoding that we know."""
    if not path.is_file():
        raise OpineryError(f"There is no file {path}. Check its name and folder.")
    if path.stat().st_size > megabytes << 20:
        raise OpineryError(f"{path} is over {megabytes} MB. Give a smaller file.")
    try:
        with path.open("rb") as file, open_text(file, None) as text:
            return text.readlines()
    except OpineryError:
        raise OpineryError(f"{path} is not text in a known encoding. Save it as UTF-8.") from None


def _is_formula(cell: str) -> bool:
    return _FORMULA.match(cell.lstrip("'")) is not None


def read_rows(
    path: Path, columns: Sequence[str], *, required: Sequence[str] | None = None, megabytes: int = _MEGABYTES
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each row's line number and its cells under `columns`. A file that is missing or empty has no rows.

    The header must name the `required` columns (by default, all) and at least two. The others read as empty.
    """
    lines = read_lines(path, megabytes) if path.exists() else []
    if not any(map(str.strip, lines)):
        return
    needed = columns if required is None else required
    others = [column for column in columns if column != needed[0]]
    layout = find_layout(lines[:100], ReadOptions(text=needed[0], id=others[0], title=others[-1]))
    names = [name.strip().lower() for name in layout.header.columns]
    if not {*needed} <= {*names} or len({*names} & {*columns}) < 2:
        missing = next(column for column in (*needed, *columns) if column not in names)
        raise OpineryError(f"{path} has no header with '{missing}'. Make its first line: {','.join(columns)}")
    records = csv_rows.Records(lines[layout.header_lines :], layout.shape.dialect)
    records.line_number = layout.header_lines
    for cells, broken in csv_rows.read_rows(records, layout.shape):
        if broken:
            raise OpineryError(f"{path}, {broken[1]}: {broken[0]}. Give each row {len(names)} cells.")
        texts = (cell[1:] if cell.startswith("'") and _is_formula(cell) else cell for cell in map(str.strip, cells))
        row = dict(zip(names, texts, strict=False))
        if any(row.values()) and not layout.header.is_repeated_in(cells):
            yield records.line_number, tuple(row.get(column, "") for column in columns)


def number(cell: str, path: Path, line: int) -> float:
    """A number as a spreadsheet may show it: with a decimal comma, or as a percentage. An empty cell is 0."""
    digits = unicodedata.normalize("NFKC", cell).replace(",", ".").replace("−", "-")
    try:
        value = float(digits[:-1]) / 100 if digits.endswith("%") else float(digits or 0)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise OpineryError(f"{path}, line {line}: '{cell}' stands where a number belongs. Correct or remove its row.")
    return value


def write_rows(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A text that a spreadsheet would run as a formula gets an apostrophe in front, which `read_rows` takes off."""
    safe = ([f"'{cell}" if isinstance(cell, str) and _is_formula(cell) else cell for cell in row] for row in rows)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([columns, *safe])
