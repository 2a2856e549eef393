"""A domain folder, and the taxonomy file. Both are plain data: loading them runs no code."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from opinery.domain.resources import Domain, LexiconRow, Override, ScaleRow
from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.folder import Folder, digest, own, read_info
from opinery.io.tables import number, read_lines, read_rows, write_rows
from opinery.records import POLARITIES, Polarity

INFO, TAXONOMY, OVERRIDES, SCALES, LEXICON = (
    "domain.json",
    "taxonomy.yaml",
    "overrides.csv",
    "scales.csv",
    "lexicon.csv",
)
_KEY = ("term",)
_SIGNS: dict[str, Polarity] = {
    spelling: polarity
    for polarity, sign in zip(POLARITIES, "+-0", strict=True)
    for spelling in (polarity, polarity[:3], sign)
}
_HOW_TO_EDIT = """\
# Edit this file, then run `opinery report` on the run folder: opinions are placed again in seconds.
# A feature has a name, and may have words (that name or imply it), a description and features of its own.
"""


def read_taxonomy(path: Path) -> Taxonomy:
    return Taxonomy.from_yaml("".join(read_lines(path)), str(path))


def taxonomy_file(taxonomy: Taxonomy) -> bytes:
    """The content of a `taxonomy.yaml` for a person to edit."""
    return (_HOW_TO_EDIT + taxonomy.to_yaml()).encode()


def _overrides(path: Path) -> Iterator[Override]:
    for _, (term, feature, polarity) in read_rows(path, Override._fields, required=_KEY):
        if polarity and polarity.lower() not in _SIGNS:
            raise OpineryError(
                f"{path}: the polarity of '{term}' is '{polarity}'. Use {', '.join(POLARITIES)} or none."
            )
        if not term or not (feature or polarity):
            raise OpineryError(
                f"{path}: the row '{term},{feature},{polarity}' needs a term, and a feature or polarity."
            )
        yield Override(term, feature or None, _SIGNS.get(polarity.lower()))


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
            ScaleRow(about, polarity, term, number(strength, scales, line), int(number(uses, scales, line)))
            for line, (about, polarity, term, strength, uses) in read_rows(scales, ScaleRow._fields, required=_KEY)
        ),
        tuple(
            LexiconRow(
                term, kind, number(score, lexicon, line), *(int(number(count, lexicon, line)) for count in counts)
            )
            for line, (term, kind, score, *counts) in read_rows(lexicon, LexiconRow._fields, required=_KEY)
        ),
    )


@contextmanager
def own_domain(path: Path) -> Iterator[Folder]:
    """Lock a folder for `write_domain`, unless that would undo the user's edits."""
    with own(path, INFO, user_files=frozenset({OVERRIDES})) as folder:
        for name in filter(folder.edited, (TAXONOMY, SCALES, LEXICON)):
            raise OpineryError(f"{path / name} has your edits. Give -o a new folder, or move that file away.")
        yield folder


def write_domain(folder: Folder, domain: Domain) -> None:
    """Write everything but the overrides, which only the user writes."""
    if domain.taxonomy:
        (folder.staging / TAXONOMY).write_bytes(taxonomy_file(domain.taxonomy))
    write_rows(folder.staging / SCALES, ScaleRow._fields, domain.scales)
    write_rows(folder.staging / LEXICON, LexiconRow._fields, domain.lexicon)
    folder.stage_info({"written": {file.name: digest(file.read_bytes()) for file in folder.staging.iterdir()}})
    folder.commit()
