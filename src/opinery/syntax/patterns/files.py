"""Keeps the resources as CSV files that a person reads and edits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.labels.features import FeatureNames
from opinery.io.tables import number, read_rows, write_rows
from opinery.records import PATH_SEPARATOR
from opinery.syntax.patterns.resources import PATTERN_KINDS, Cue, Entry, Parameter, Pattern, Resources
from opinery.syntax.patterns.weighing import DEFAULTS
from opinery.syntax.special import KINDS, Expression
from opinery.syntax.spotting import FeatureWord

_ROWS: dict[str, Any] = {
    "words": FeatureWord,
    "lexicon": Entry,
    "cues": Cue,
    "patterns": Pattern,
    "expressions": Expression,
    "settings": Parameter,
}
_CHOICES: dict[tuple[type, str], Sequence[str]] = {
    (Pattern, "kind"): PATTERN_KINDS,
    (Expression, "kind"): KINDS,
    (Parameter, "name"): tuple(DEFAULTS),
}
_LOWEST = {"probability": 0, "precision": 0, "recall": 0, "orientation": -1}
_COUNTS = "support", "opinions"
_FOR_READERS = *_COUNTS, "recall", "origin"
_MEGABYTES = 100


def _columns(row: Any) -> list[str]:
    return [name for name in row._fields if name != "source"]


def write(resources: Resources, folder: Path) -> None:
    for name, row in _ROWS.items():
        columns = _columns(row)
        cells = ([getattr(each, column) for column in columns] for each in getattr(resources, name))
        write_rows(folder / f"{name}.csv", columns, cells)


def _value(row: Any, column: str, cell: str, path: Path, line: int) -> object:
    if not cell and (column in row._field_defaults or column == "feature"):
        return row._field_defaults.get(column, "")
    if not cell:
        raise OpineryError(f"{path}, line {line}: the row has no {column}. Fill it in, or remove the row.")
    if column in _COUNTS:
        return int(number(cell, path, line))
    if column in _LOWEST and not _LOWEST[column] <= number(cell, path, line) <= 1:
        raise OpineryError(f"{path}, line {line}: the {column} is {cell}. Give one from {_LOWEST[column]} to 1.")
    if column in _LOWEST or column == "value":
        return number(cell, path, line)
    text = " ".join(cell.split())
    if (choices := _CHOICES.get((row, column))) and (text := text.lower()) not in choices:
        raise OpineryError(f"{path}, line {line}: there is no {column} '{cell}'. Use one of: {'; '.join(choices)}.")
    return text


def _read(folder: Path, name: str) -> Iterator[Any]:
    path, row = folder / f"{name}.csv", _ROWS[name]
    if not path.is_file():
        raise OpineryError(f"{path} is missing. Put it back, or run `opinery learn --engine patterns` again.")
    columns = _columns(row)
    required = [column for column in columns if column not in _FOR_READERS]
    for line, cells in read_rows(path, columns, required=required, megabytes=_MEGABYTES):
        values = {column: _value(row, column, cell, path, line) for column, cell in zip(columns, cells, strict=True)}
        yield row(**values, source=f"{folder.name}/{path.name}:{line}")


def _with_paths(resources: Resources, taxonomy: Taxonomy, folder: Path) -> Resources:
    """A person may write a feature's bare name. A path that was learnt stays, even if the taxonomy has lost it."""
    names = FeatureNames(taxonomy)
    paths = {word.feature for word in resources.words if PATH_SEPARATOR in word.feature or word.support}
    learnt = {"", *paths, *(path.split(PATH_SEPARATOR)[0] for path in paths)}

    def resolved(row: Any) -> Any:
        if path := row.feature and names.path(row.feature):
            return row if path == row.feature else row._replace(feature=path)
        if row.feature in learnt:
            return row
        where = folder.parent / row.source.replace(".csv:", ".csv, line ")
        raise OpineryError(f"{where}: {names.doubt(row.feature)}. Write its name or its full path.")

    tables = ("words", "lexicon", "cues", "patterns")
    return replace(resources, **{name: [resolved(row) for row in getattr(resources, name)] for name in tables})


def read(folder: Path, taxonomy: Taxonomy | None = None) -> Resources:
    """The resources in a domain's folder `patterns`."""
    resources = Resources(**{name: list(_read(folder, name)) for name in _ROWS})
    return _with_paths(resources, taxonomy, folder) if taxonomy else resources
