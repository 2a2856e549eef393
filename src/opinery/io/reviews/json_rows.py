"""Read JSON Lines and JSON documents, one review at a time."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from opinery.errors import OpineryError
from opinery.io.reviews import names
from opinery.io.reviews.files import MAX_RECORD
from opinery.io.reviews.grid import Grid, Row, grid_of_records

_DECODER = json.JSONDecoder(strict=False)  # Line breaks and tabs typed inside a string are harmless.
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_LIST_NAMES = ("data", "results", "items", "records", "rows", "feed", "entry", "comments", "feedback", "texts")
_BLOCK = 1 << 16

_Record = Mapping[str, object] | Row


def is_json_line(line: str) -> bool:
    return isinstance(_parse_line(line), dict)


def read_json_lines(lines: Iterable[str]) -> Grid:
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    return grid_of_records(
        record for number, line in numbered for record in _records(_parse_line(line), f"line {number}")
    )


def read_json_document(text: TextIO) -> Grid:
    """An array of reviews, objects one after another, or an object that holds the array."""
    values = enumerate(_values(text), 1)
    return grid_of_records(record for number, value in values for record in _records(value, f"item {number}"))


def _parse_line(line: str) -> object:
    try:
        return _DECODER.decode(line.strip().lstrip("\ufeff").removesuffix(","))
    except (ValueError, RecursionError):
        return None


def _records(value: object, place: str) -> Iterator[_Record]:
    if isinstance(value, str):
        yield {"text": value}
    elif not isinstance(value, dict):
        yield [], ("broken row: not a JSON object", place)
    elif (inner := _wrapped(value)) is None:
        yield value
    else:
        for item in inner:
            yield from _records(item, place)


def _wrapped(value: dict[str, Any]) -> list[Any] | None:
    """The reviews inside an object such as {"product": "Buds", "reviews": [...]}; None if it is a review itself."""
    # Beside a list, "message" is more likely the status of an API's answer than a review.
    own = (name for name, cell in value.items() if not isinstance(cell, list | dict) and name != "message")
    if any(names.ranks(name).get("text") == 0 for name in own):
        return None
    if columns := _as_columns(value):
        return [{name: cells.get(row) for name, cells in columns.items()} for row in next(iter(columns.values()))]
    for name, cell in value.items():
        holds_reviews = names.key(name).endswith("reviews")
        may_hold = holds_reviews or (bool(cell) and names.key(name) in _LIST_NAMES)
        if may_hold and isinstance(cell, dict) and (inner := _wrapped(cell)) is not None:
            return inner
        if may_hold and isinstance(cell, list):
            shared = {field: item for field, item in value.items() if "product" in names.ranks(field)}
            items = ({"text": item} if isinstance(item, str) else item for item in cell)
            return [shared | item if isinstance(item, dict) else item for item in items]
    return None


def _as_columns(value: dict[str, Any]) -> dict[str, dict[str, object]]:
    """The object's columns by row number, if it holds nothing else: lists, or the mappings that pandas writes."""
    columns = {}
    for name, cells in value.items():
        if isinstance(cells, list) and not any(isinstance(cell, dict | list) for cell in cells):
            cells = {str(row): cell for row, cell in enumerate(cells)}
        if not (isinstance(cells, dict) and cells and all(map(str.isdigit, cells))):
            return {}
        columns[name] = cells
    return columns if len(set(map(len, columns.values()))) == 1 else {}


def _values(text: TextIO) -> Iterator[object]:
    """The items of a top-level array, or else the top-level values, without loading the whole document."""
    buffer, position, lines_before, in_array = "", 0, 0, False
    while True:
        position += len(gap[0]) if (gap := _BETWEEN_VALUES.match(buffer, position)) else 0
        if buffer.startswith("]" if in_array else "[", position):
            in_array, position = not in_array, position + 1
            continue
        try:
            value, position = _DECODER.raw_decode(buffer, position)
        except json.JSONDecodeError as error:
            # Most likely the value goes on past the buffer. Doubling it keeps the time linear.
            pending = len(buffer) - position
            if pending < MAX_RECORD and (block := text.read(max(_BLOCK, pending))):
                lines_before += buffer.count("\n", 0, position)
                buffer, position = buffer[position:] + block, 0
            elif pending or in_array:
                fault = f"it is not valid JSON at line {lines_before + error.lineno} ({error.msg.removesuffix(' at')})"
                limit = f", or one value is over {MAX_RECORD:,} characters" if pending >= MAX_RECORD else ""
                raise OpineryError(f"{fault}{limit}; correct it, or save the reviews as JSON Lines") from None
            else:
                return
        else:
            yield value
