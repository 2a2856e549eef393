"""Prints the placing and discovery table of docs/figures.md: python -m benchmarks.taxonomy DATA

`--part dev` measures placing on the dev reviews of all three TBOD domains instead.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

import opinery
from benchmarks.common import Row, print_table, tbod_part
from opinery import scoring
from opinery.discover import find_taxonomy
from opinery.discover.strength import rank
from opinery.domain.placing import Placer
from opinery.domain.resources import Domain
from opinery.domain.taxonomy import Taxonomy
from opinery.io.labels import tbod
from opinery.records import Analysis, leaf
from opinery.text.vectors import embed
from recipes import sources

Reviews = Sequence[tuple[Analysis, Analysis]]  # Predicted, and labelled.


def placed(reviews: Sequence[Analysis], taxonomy: Taxonomy) -> Reviews:
    """Features are bare names, as in the labels."""
    placer = Placer(Domain(taxonomy), embed)

    def named(found: Analysis) -> Analysis:
        opinions = map(placer, found.opinions)
        return replace(found, opinions=tuple(replace(o, feature=o.feature and leaf(o.feature)) for o in opinions))

    found = opinery.extract([review.text for review in reviews], language="en")
    return list(zip(map(named, found), reviews, strict=True))


def features(reviews: Reviews) -> list[tuple[str | None, str | None]]:
    """Our feature and the labelled one, for each label that we found in its sentence."""
    found = []
    for ours, gold in reviews:
        for label in gold.opinions:
            sentence = scoring.sentence_of(label, gold)
            if opinion := scoring.nearest(
                [o for o in ours.opinions if scoring.sentence_of(o, gold) == sentence], label
            ):
                found.append((opinion.feature, label.feature))
    return found


def recognition(reviews: Reviews, threshold: float) -> scoring.Counts:
    counts = scoring.Counts()
    for ours, gold in reviews:
        sure = replace(ours, opinions=tuple(opinion for opinion in ours.opinions if opinion.confidence >= threshold))
        counts += scoring.recognition(scoring.countable(sure), gold)[0]
    return counts


def placing(data: Path, domain: str, part: str) -> Iterator[Row]:
    taxonomy = tbod.read_taxonomy(data / "train/tbod" / domain)
    found = {split: placed(tbod_part(data, domain, split), taxonomy) for split in {"dev", part}}
    right = mean(ours == gold for ours, gold in features(found[part]))
    yield f"TBOD {domain}, taxonomy given: found labels on the right feature", f"{right:.3f}"
    threshold = max((step / 20 for step in range(20)), key=lambda value: recognition(found["dev"], value).f1)
    counts = recognition(found[part], threshold)
    yield (
        f"TBOD {domain}, recognition F1 at confidence {threshold}",
        f"{counts.f1:.3f} (P {counts.precision:.3f}, R {counts.recall:.3f})",
    )
    texts = [review.text for review in tbod.read_reviews(data / "train/tbod" / domain)][:600]
    discovered = placed(tbod_part(data, domain, part), find_taxonomy(opinery.extract(texts, language="en"), embed))
    yield f"TBOD {domain}, taxonomy discovered: B-cubed F1", f"{scoring.b_cubed(features(discovered)):.3f}"


def coverage(data: Path) -> Iterator[Row]:
    for path in sorted((data / "reviews").glob("*.csv")):
        run = opinery.mine(path)
        on = [
            row["feature"]
            for row in run.opinions.select(["feature", "subject"]).to_pylist()
            if row["subject"] == "this"
        ]
        share = mean(feature is not None for feature in on if feature != run.taxonomy.root.name)
        yield (
            f"{path.name}: placed, overall verdicts aside",
            f"{share:.1%} on {len(run.taxonomy.features) - 1} features",
        )


def scales(data: Path) -> Iterator[Row]:
    """Initial strengths are the model's for "It is <word>."; constraints come from the permitted review text."""
    gold = [
        [(word.strip(), int(level)) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()
         for level, words in [line.split("\t")] for word in words.split("||")]
        for path in sorted((data / "benchmark/scalar-adj/demelo/gold_rankings").glob("*.rankings"))
    ]  # fmt: skip
    terms = sorted({word for scale in gold for word, _ in scale})
    said = opinery.extract([f"It is {word}." for word in terms], language="en")
    initial = {
        word: max((o.strength for o in found.opinions), default=0.3) for word, found in zip(terms, said, strict=True)
    }
    ranked = rank(initial, [review.text for _, review in sources.documents(data).values()])
    for name, strengths in (
        ("the model's strength alone", initial),
        ("with the general levels and the constraints", ranked),
    ):
        accuracy = scoring.order_accuracy([(strengths[word], level) for word, level in scale] for scale in gold)
        yield f"De Melo & Bansal's scales, pairwise accuracy: {name}", f"{accuracy:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    data, part = vars(parser.parse_args()).values()
    if part == "dev":
        print_table(row for domain in ("headphones", "hotels", "cars") for row in placing(data, domain, part))
    else:
        print_table(row for rows in (placing(data, "headphones", part), scales(data), coverage(data)) for row in rows)


if __name__ == "__main__":
    main()
