"""A domain folder, and the taxonomy file. Both are plain data: loading them runs no code."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from opinery.domain.resources import Domain, LexiconRow, Override, ScaleRow
from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.folder import Folder, digest, own, read_info
from opinery.io.reviews.delimited import find_layout, read_delimited
from opinery.io.reviews.files import open_text
from opinery.io.reviews.options import ReadOptions
from opinery.records import POLARITIES, Polarity

INFO, TAXONOMY, OVERRIDES, SCALES, LEXICON = (
    "domain.json",
    "taxonomy.yaml",
    "overrides.csv",
    "scales.csv",
    "lexicon.csv",
)
_LARGEST_FILE = 2 << 20
_SIGNS: dict[str, Polarity] = {
    spelling: polarity
    for polarity, sign in zip(POLARITIES, "+-0", strict=True)
    for spelling in (polarity, polarity[:3], sign)
}
_HOW_TO_EDIT = """\
# Edit this file, then run `opinery report` on the run folder: opinions are placed again in seconds.
# A feature has a name, and may have words (that name or imply it), a description and features of its own.
"""


def _lines(path: Path) -> list[str]:
    if not path.is_file():
        raise OpineryError(f"There is no file {path}. Check its name and folder.")
    if path.stat().st_size > _LARGEST_FILE:
        raise OpineryError(f"{path} is over {_LARGEST_FILE >> 20} MB. Give a smaller file.")
    try:
        with path.open("rb") as file, open_text(file, None) as text:
            return text.readlines()
    except OpineryError:
        raise OpineryError(f"{path} is not text in a known encoding. Save it as UTF-8.") from None


def read_taxonomy(path: Path) -> Taxonomy:
    return Taxonomy.from_yaml("".join(_lines(path)), str(path))


def taxonomy_file(taxonomy: Taxonomy) -> bytes:
    """The content of a `taxonomy.yaml` for a person to edit."""
    return (_HOW_TO_EDIT + taxonomy.to_yaml()).encode()


def _rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The cells under `columns`, from a CSV file that may have been through a spreadsheet."""
    lines = _lines(path) if path.exists() else []
    if not any(map(str.strip, lines)):
        return
    grid = read_delimited(lines, find_layout(lines[:100], ReadOptions(text="term", title=columns[1], id=columns[0])))
    names = [name.strip().lower() for name in grid.columns]
    if "term" not in names or len({*names} & {*columns}) < 2:
        raise OpineryError(f"{path} has no header. Make its first line: {','.join(columns)}")
    for cells, broken in grid.rows:
        if broken:
            raise OpineryError(f"{path}, {broken[1]}: {broken[0]}. Give each row {len(names)} cells.")
        row = {name: cell.strip() for name, cell in zip(names, cells, strict=False)}
        if any(row.values()):
            yield tuple(row.get(column, "") for column in columns)


def _overrides(path: Path) -> Iterator[Override]:
    for term, feature, polarity in _rows(path, Override._fields):
        if polarity and polarity.lower() not in _SIGNS:
            raise OpineryError(
                f"{path}: the polarity of '{term}' is '{polarity}'. Use {', '.join(POLARITIES)} or none."
            )
        if not term or not (feature or polarity):
            raise OpineryError(
                f"{path}: the row '{term},{feature},{polarity}' needs a term, and a feature or polarity."
            )
        yield Override(term, feature or None, _SIGNS.get(polarity.lower()))


def _number(cell: str, path: Path) -> float:
    try:
        return float(cell.replace(",", ".") or 0)
    except ValueError:
        raise OpineryError(f"{path}: '{cell}' stands where a number belongs. Correct or remove its row.") from None


def read_domain(path: Path) -> Domain:
    """Any of the files may be missing, but not all."""
    read_info(path / INFO)
    if not any((path / name).exists() for name in (TAXONOMY, OVERRIDES, INFO)):
        raise OpineryError(f"{path} is not a domain folder. Make one with: opinery discover FILE -o {path}")
    scales, lexicon = path / SCALES, path / LEXICON
    return Domain(
        read_taxonomy(path / TAXONOMY) if (path / TAXONOMY).exists() else None,
        tuple(_overrides(path / OVERRIDES)),
        tuple(
            ScaleRow(about, polarity, term, _number(strength, scales), int(_number(uses, scales)))
            for about, polarity, term, strength, uses in _rows(scales, ScaleRow._fields)
        ),
        tuple(
            LexiconRow(term, kind, _number(score, lexicon), int(_number(good, lexicon)), int(_number(bad, lexicon)))
            for term, kind, score, good, bad in _rows(lexicon, LexiconRow._fields)
        ),
    )


@contextmanager
def own_domain(path: Path) -> Iterator[Folder]:
    """Lock a folder for `write_domain`, unless that would undo the user's edits."""
    with own(path, INFO, user_files=frozenset({OVERRIDES})) as folder:
        for name in filter(folder.edited, (TAXONOMY, SCALES, LEXICON)):
            raise OpineryError(f"{path / name} has your edits. Give -o a new folder, or move that file away.")
        yield folder


def _write_rows(path: Path, columns: Sequence[str], rows: Sequence[NamedTuple]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([columns, *rows])


def write_domain(folder: Folder, domain: Domain) -> None:
    """Write everything but the overrides, which only the user writes."""
    if domain.taxonomy:
        (folder.staging / TAXONOMY).write_bytes(taxonomy_file(domain.taxonomy))
    _write_rows(folder.staging / SCALES, ScaleRow._fields, domain.scales)
    _write_rows(folder.staging / LEXICON, LexiconRow._fields, domain.lexicon)
    folder.stage_info({"written": {file.name: digest(file.read_bytes()) for file in folder.staging.iterdir()}})
    folder.commit()
