"""What the benchmarks of `opine` and `pairs` share: a table with the paper's figures, and TBOD's recognition."""

import argparse
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.parsed import parsed
from opinery import scoring
from opinery.domain.placing import Placer
from opinery.domain.resources import Domain
from opinery.domain.taxonomy import Taxonomy
from opinery.io.labels import read_labels
from opinery.records import Analysis, Opinion
from opinery.scoring import Counts
from opinery.syntax.parsing import Parsed, Parser
from opinery.syntax.pipeline import Pipeline, Stage
from opinery.text.vectors import embed

Row = tuple[str, str, Counts | str]  # The measure, the paper's figure, and ours.
DOMAINS = ("headphones", "hotels", "cars")


class Split(NamedTuple):
    train: Sequence[Analysis]
    test: Sequence[Analysis]
    taxonomy: Taxonomy | None = None
    language: str = "en"


@cache
def tbod(data: Path, domain: str, part: str) -> Split:
    """The test reviews have ids divisible by 5, and the dev reviews ids that end in 1. Dev never sees a test review."""
    labels = read_labels(data / "train/tbod" / domain)
    endings = {"test": "05", "dev": "1"}[part]
    train = [review for review in labels.reviews if review.id[-1] not in f"05{endings}"]
    return Split(train, [review for review in labels.reviews if review.id[-1] in endings], labels.taxonomy)


def trees(reviews: Sequence[Analysis], language: str = "en") -> list[Parsed]:
    return parsed([review.text for review in reviews], language)


def opinions(stages: Sequence[Stage], reviews: Sequence[Parsed]) -> list[list[Opinion]]:
    pipeline = Pipeline(Parser.load(reviews[0].language), stages)
    return [pipeline.opinions(review) for review in reviews]


def recognition(found: Sequence[Sequence[Opinion]], split: Split) -> tuple[Counts, Counts]:
    """As `opinery evaluate` counts it: recognition, and polarity among the recognised."""
    place = Placer(Domain(split.taxonomy), embed)
    ours = (
        scoring.countable(replace(r, opinions=tuple(map(place, f)))) for r, f in zip(split.test, found, strict=True)
    )
    recognised, agreeing = zip(*map(scoring.recognition, ours, split.test), strict=True)
    return sum(recognised, Counts()), sum(agreeing, Counts())


def shown(result: Counts | str) -> str:
    return (
        result
        if isinstance(result, str)
        else " / ".join(f"{100 * n:.1f}" for n in (result.precision, result.recall, result.f1))
    )


def main(description: str | None, tables: Mapping[str, Callable[[Path, str], Iterable[Row]]]) -> None:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--table", action="append", choices=tables)
    arguments.add_argument("--part", choices=("test", "dev"), default="test")
    given = arguments.parse_args()
    for name in given.table or tables:
        print("\n| Measure (precision / recall / F1) | Paper | Ours |\n|---|---|---|")
        for measure, paper, result in tables[name](given.data, given.part):
            print(f"| {measure} | {paper} | {shown(result)} |", flush=True)
