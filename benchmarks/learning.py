"""What `opinery learn` reaches on the published benchmarks: python -m benchmarks.learning DATA WORK [TABLE...]

Each model learns from its own train split alone and is tuned on dev. WORK keeps the models, so a stopped run
resumes: empty it after changing the code or the shipped model.
"""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from benchmarks.common import Row, print_table
from opinery import Analysis, Miner, scoring
from opinery.io.labels import read_labels
from opinery.scoring import Counts

BASE = "FacebookAI/roberta-base"
ASTE = "14res", "14lap", "15res", "16res"
ACOS = {"restaurant": "Restaurant-ACOS/rest16_quad", "laptop": "Laptop-ACOS/laptop_quad"}
CURVE = 9, 18, 27, 36, 45
DRAWS = 3


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    part: str

    def run(
        self, name: str, train: Sequence[Path], dev: Sequence[Path], test: Sequence[Path], base: str | None = None
    ) -> list[tuple[Analysis, Analysis]]:
        """Predictions beside the labels."""
        domain = self.work / name
        if not (domain / "neural").exists():
            began = time.monotonic()
            Miner(language="en", note=print).learn(train, domain, dev=dev, base=base)
            print(f"{name}: learnt in {time.monotonic() - began:.0f} s", flush=True)
        miner = Miner(language="en", domain=domain)
        gold = read_labels(test, miner._domain().taxonomy).reviews
        return list(zip(miner.extract([review.text for review in gold]), gold, strict=True))

    def tbod_files(self, domain: str, endings: str) -> list[Path]:
        return sorted((self.data / "train/tbod" / domain).glob(f"*[{endings}].xml"))

    def recognition(self, name: str, domain: str, train: list[Path], dev: list[Path]) -> tuple[Counts, float]:
        test = self.tbod_files(domain, "05" if self.part == "test" else "1")
        each = [scoring.recognition(scoring.countable(ours), gold) for ours, gold in self.run(name, train, dev, test)]
        found, polarity = (sum(counts, Counts()) for counts in zip(*each, strict=True))
        return found, polarity.precision

    def tbod(self, domains: Sequence[str] = ("headphones", "hotels", "cars")) -> Iterator[Row]:
        for domain in domains:
            train, dev = self.tbod_files(domain, "2346789"), self.tbod_files(domain, "1")
            found, polarity = self.recognition(domain, domain, train, dev)
            figures = f"{found.f1:.3f} (P {found.precision:.3f}, R {found.recall:.3f}) / {polarity:.3f}"
            yield f"TBOD {domain}, {len(train)} reviews: recognition F1 / polarity", figures

    def curve(self, sizes: Sequence[int] = CURVE, draws: int = DRAWS) -> Iterator[Row]:
        """The reviews that `learn` holds out are among those counted."""
        pool = self.tbod_files("headphones", "2346789")
        for size in sizes:
            drawn = [random.Random(draw).sample(pool, size) for draw in range(draws)]
            scores = [self.recognition(f"curve-{size}-{i}", "headphones", train, []) for i, train in enumerate(drawn)]
            each = ", ".join(f"{found.f1:.3f}" for found, _ in scores)
            means = fmean(found.f1 for found, _ in scores), fmean(polarity for _, polarity in scores)
            yield f"TBOD headphones, {size} reviews: F1 / polarity", f"{means[0]:.3f} ({each}) / {means[1]:.3f}"

    def exact(self, name: str, pattern: str, match: scoring.Match, base: str | None = None) -> float:
        train, dev, test = ([self.data / "benchmark" / pattern.format(part)] for part in ("train", "dev", self.part))
        both = self.run(name, train, dev, test, base)
        return 100 * scoring.count(((ours.opinions, gold.opinions) for ours, gold in both), match).f1

    def aste(self, base: str | None = None, sets: Sequence[str] = ASTE) -> Iterator[Row]:
        size = "base" if base else "shipped"
        scores = [
            self.exact(f"{name}-{size}", f"aste-v2/{name}/{{}}_triplets.txt", scoring.exact_triplet, base)
            for name in sets
        ]
        each = ", ".join(f"{name} {score:.1f}" for name, score in zip(sets, scores, strict=True))
        yield f"ASTE-V2 exact F1, from {base or 'the shipped model'}", f"{fmean(scores):.1f} ({each})"

    def aste_base(self) -> Iterator[Row]:
        return self.aste(BASE)

    def acos(self, base: str | None = None, sets: Sequence[str] = tuple(ACOS)) -> Iterator[Row]:
        for name in sets:
            size = "base" if base else "shipped"
            score = self.exact(f"acos-{name}-{size}", f"acos/{ACOS[name]}_{{}}.tsv", scoring.same_quad, base)
            yield f"ACOS {name}, quad F1, from {base or 'the shipped model'}", f"{score:.1f}"

    def acos_base(self) -> Iterator[Row]:
        return self.acos(BASE)


def main() -> None:
    tables = "tbod", "curve", "aste", "aste_base", "acos", "acos_base"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("tables", nargs="*", default=tables, help=", ".join(tables))
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    bench = Bench(arguments.data, arguments.work, arguments.part)
    print_table([row for table in arguments.tables for row in getattr(bench, table)()])


if __name__ == "__main__":
    main()
