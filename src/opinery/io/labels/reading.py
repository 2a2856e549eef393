"""Reads files and folders of labels, tells their formats apart by content, and puts the features into one taxonomy."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.labels import acos, cropinion, hu_liu, jsonl, semeval, tbod, triplets
from opinery.io.labels.features import FeatureNames, taxonomy_of
from opinery.io.labels.source import Origin, Parser, Problem, Source
from opinery.records import Analysis

_FORMATS: tuple[tuple[re.Pattern[str], Parser], ...] = (
    (jsonl.SIGNATURE, jsonl.parse),
    (semeval.SIGNATURE, semeval.parse),
    (tbod.SIGNATURE, tbod.parse),
    (cropinion.SIGNATURE, cropinion.parse),
    (triplets.SIGNATURE, triplets.parse),
    (acos.SIGNATURE, acos.parse),
    (hu_liu.SIGNATURE, hu_liu.parse),
)
_KNOWN = "JSON Lines, TBOD, ASTE, DMASTE, ACOS, SemEval XML, Hu & Liu or CroPinion"
_NO_LABELS = re.compile(r"\.|readme|licen[cs]e", re.IGNORECASE)


@dataclass(frozen=True)
class Labels:
    """Labelled reviews, whose features are full paths in `taxonomy`. `origins` has an entry for each review."""

    reviews: list[Analysis]
    taxonomy: Taxonomy | None = None
    problems: list[Problem] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)


def _in_order(path: Path) -> list[str]:
    """Sorts 9.xml before 10.xml."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(12), part) for part in path.parts]


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    if (path / cropinion.LABELLED).is_dir():
        path /= cropinion.LABELLED
    for inner in sorted(path.rglob("*"), key=_in_order):
        if inner.is_file() and not any(map(_NO_LABELS.match, inner.relative_to(path).parts)):
            yield inner


def _parser(source: Source) -> Parser:
    for signature, parse in _FORMATS:
        if signature.search(source.text):
            return parse
    raise OpineryError(f"{source.path} holds no labels in a known format. Give {_KNOWN}.")


def _own_taxonomy(folders: Iterable[Path]) -> Taxonomy | None:
    found = {tbod.read_taxonomy(folder): folder for folder in folders if (folder / tbod.TAXONOMY).is_file()}
    if len(found) > 1:
        names = " and ".join(map(str, found.values()))
        raise OpineryError(f"{names} have different taxonomies. Give one domain at a time, or one --taxonomy for all.")
    return next(iter(found), None)


def _resolved(review: Analysis, origin: Origin, names: FeatureNames, problems: list[Problem]) -> Analysis:
    opinions = []
    for opinion in review.opinions:
        path = opinion.feature and names.path(opinion.feature)
        if opinion.feature and not path:
            fix = "The label is read without a feature; correct it or the taxonomy."
            problems.append(Problem("unknown feature", f"{names.doubt(opinion.feature)}. {fix}", origin, review.id))
        opinions.append(replace(opinion, feature=path or None))
    return replace(review, opinions=tuple(opinions))


def read_labels(paths: str | Path | Sequence[str | Path], taxonomy: Taxonomy | None = None) -> Labels:
    """The labels in files and folders. The taxonomy is the given one, else their own, else made of their features.

    What cannot be read as written is in the result's `problems`, for the caller to show.
    """
    given = [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | Path) else paths)]
    found: list[tuple[Origin, Analysis]] = []
    problems: list[Problem] = []
    tbod_folders: dict[Path, None] = {}
    files = {file.resolve(): file for path in given for file in _files(path) if file.name != tbod.TAXONOMY}
    for path in files.values():
        try:
            source = Source.read(path)
            parse = _parser(source)
        except OpineryError as error:
            if path in given:
                raise
            problems.append(Problem("not read", f"left out, as {error}", Origin(path, 1)))
            continue
        found += [(Origin(path, line), review) for line, review in parse(source)]
        problems += source.problems
        if parse is tbod.parse:
            tbod_folders[path.parent] = None
    if not found and all(problem.kind == "not read" for problem in problems):
        raise OpineryError(f"there are no labelled reviews in {', '.join(map(str, given))}. Give {_KNOWN}.")
    features = [opinion.feature for _, review in found for opinion in review.opinions if opinion.feature]
    if taxonomy := taxonomy or _own_taxonomy(tbod_folders) or taxonomy_of(features):
        names = FeatureNames(taxonomy)
        found = [(origin, _resolved(review, origin, names, problems)) for origin, review in found]
    problems.sort(key=lambda problem: (_in_order(problem.origin.path), problem.origin.line))
    return Labels([review for _, review in found], taxonomy, problems, [origin for origin, _ in found])
