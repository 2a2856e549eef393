"""What the benchmarks share."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from opinery import scoring
from opinery.io.labels import tbod
from opinery.neural.engine import NeuralEngine
from opinery.neural.models import MIN_CONFIDENCE
from opinery.records import Analysis, Opinion

Row = tuple[str, str]
Pair = tuple[Sequence[Opinion], Sequence[Opinion]]  # Predicted, and labelled.


def tbod_part(data: Path, domain: str, part: str) -> list[Analysis]:
    endings = {"test": "05", "dev": "1"}[part]
    return [review for review in tbod.read_reviews(data / "train/tbod" / domain) if review.id[-1] in endings]


def extract(engine: NeuralEngine, texts: Sequence[str]) -> list[list[Opinion]]:
    """What a user gets under the default settings."""
    return [[opinion for opinion in found if opinion.confidence >= MIN_CONFIDENCE] for found in engine.extract(texts)]


def predict(engine: NeuralEngine, reviews: Sequence[Analysis]) -> list[Pair]:
    predicted = extract(engine, [review.text for review in reviews])
    return list(zip(predicted, (review.opinions for review in reviews), strict=True))


def above(found: Iterable[Pair], threshold: float) -> list[Pair]:
    return [([opinion for opinion in ours if opinion.confidence >= threshold], gold) for ours, gold in found]


def best_threshold(dev: Sequence[Pair], match: scoring.Match) -> float:
    return max((step / 20 for step in range(20)), key=lambda value: scoring.count(above(dev, value), match).f1)


def print_table(rows: Iterable[Row]) -> None:
    print("| Measure | Result |\n|---|---|")
    for name, result in rows:
        print(f"| {name} | {result} |", flush=True)
