"""A domain folder, and the taxonomy file. Both are plain data: loading them runs no code."""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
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
_LEARNT = "learnt.json"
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
    finished = "written" in (read_info(path / INFO) or {})
    if not (finished or any((path / name).exists() for name in (TAXONOMY, OVERRIDES))):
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


def learnt_languages(folder: Path) -> list[str]:
    """The languages that an engine's folder serves; none if nothing was learnt there."""
    try:
        return [*map(str, json.loads((folder / _LEARNT).read_bytes())["languages"])]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (ValueError, KeyError, TypeError):
        raise OpineryError(f"{folder / _LEARNT} is damaged. Give the 'opinery learn' command again.") from None


def _files(folder: Path, name: str = "") -> list[str]:
    return [file.relative_to(folder).as_posix() for file in (folder / name).rglob("*") if file.is_file()]


def _refuse_edited(folder: Folder, names: Iterable[str]) -> None:
    for name in filter(folder.edited, names):
        raise OpineryError(f"{folder.path / name} has your edits. Give -o a new folder, or move that file away.")


@contextmanager
def own_domain(path: Path, engine: str | None = None, taxonomy: bytes | None = None) -> Iterator[Folder]:
    """Lock a folder to discover into, or to learn `engine` into, unless that would undo the user's edits."""
    with own(path, INFO, user_files=frozenset({OVERRIDES, TAXONOMY})) as folder:
        if not engine and any(path.glob(f"*/{_LEARNT}")):
            raise OpineryError(f"{path} holds what was learnt for its taxonomy. Give -o a new folder.")
        replaced = _files(path, engine) if engine else [SCALES, LEXICON]
        if not engine or (taxonomy and (path / TAXONOMY).exists() and (path / TAXONOMY).read_bytes() != taxonomy):
            replaced.append(TAXONOMY)
        _refuse_edited(folder, replaced)
        yield folder


def stage_learnt(folder: Folder, engine: str, languages: Sequence[str]) -> Path:
    """The place where an engine writes what it learns."""
    staged = folder.staging / engine
    staged.mkdir()
    (staged / _LEARNT).write_text(json.dumps({"languages": languages}) + "\n", encoding="utf-8")
    return staged


def commit_domain(folder: Folder, taxonomy: bytes | None, parent: Path | None = None) -> None:
    """Put the staged files in place. A folder with no taxonomy yet, or an unedited one, gets `taxonomy`.

    It also gets those tables of the `parent` domain that it lacks.
    """
    kept = folder.path / TAXONOMY
    if taxonomy and not folder.edited(TAXONOMY) and not (kept.exists() and kept.read_bytes() == taxonomy):
        (folder.staging / TAXONOMY).write_bytes(taxonomy)
    for table in (parent / name for name in (OVERRIDES, SCALES, LEXICON)) if parent else ():
        if table.exists() and not (folder.path / table.name).exists():
            shutil.copyfile(table, folder.staging / table.name)
    written = {
        name: digest((folder.staging / name).read_bytes()) for name in _files(folder.staging) if name != OVERRIDES
    }
    _refuse_edited(folder, written)  # The user may have saved one meanwhile.
    folder.stage_info({"written": folder.info.get("written", {}) | written})
    folder.commit()


def write_domain(folder: Folder, domain: Domain) -> None:
    """Write everything but the overrides, which only the user writes."""
    write_rows(folder.staging / SCALES, ScaleRow._fields, domain.scales)
    write_rows(folder.staging / LEXICON, LexiconRow._fields, domain.lexicon)
    commit_domain(folder, taxonomy_file(domain.taxonomy) if domain.taxonomy else None)
