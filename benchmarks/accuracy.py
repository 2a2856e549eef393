"""Prints the extraction table of docs/figures.md: python -m benchmarks.accuracy DATA

`--part dev` measures on the dev splits instead, for comparing models without looking at the test sets.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean

from scipy.stats import spearmanr

from benchmarks.common import Pair, Row, above, best_threshold, extract, predict, print_table, tbod_part
from opinery import scoring
from opinery.io.labels.triplets import read_triplets
from opinery.io.reviews import read_reviews
from opinery.neural.engine import NeuralEngine
from opinery.neural.models import ENGLISH
from opinery.records import Opinion, Span
from opinery.text.sentences import split
from recipes import corpus


def _f1(counts: scoring.Counts) -> str:
    return f"{counts.f1:.1%} (P {counts.precision:.1%}, R {counts.recall:.1%}, {counts.gold} labels)"


def aste(engine: NeuralEngine, data: Path, part: str) -> Iterator[Row]:
    for name in ("14res", "14lap"):
        found = predict(engine, read_triplets(data / f"benchmark/aste-v2/{name}/{part}_triplets.txt"))
        named = [([opinion for opinion in ours if scoring.named_aspect(opinion)], gold) for ours, gold in found]
        yield f"ASTE-V2 {name}, overlap F1", _f1(scoring.count(named))
        if name == "14res":
            length = mean(len(opinion.opinion.text.split()) for ours, _ in found for opinion in ours)
            yield "Words in an opinion, 14res", f"{length:.2f}"


def dmaste(engine: NeuralEngine, data: Path, part: str) -> Iterator[Row]:
    domains = "book", "grocery", "pet", "toy"
    found = {
        (domain, split): predict(engine, read_triplets(data / f"train/dmaste/dataset/{domain}/{split}.txt"))
        for domain in domains
        for split in {"dev", part}
    }
    threshold = best_threshold([pair for domain in domains for pair in found[domain, "dev"]], scoring.same_triplet)
    scores = {domain: scoring.count(above(found[domain, part], threshold)).f1 for domain in domains}
    each = ", ".join(f"{domain} {score:.1%}" for domain, score in scores.items())
    yield f"DMASTE, overlap F1 at confidence {threshold}", f"{mean(scores.values()):.1%} ({each})"


def headphones(engine: NeuralEngine, data: Path, part: str) -> Iterator[Row]:
    found = predict(engine, tbod_part(data, "headphones", part))
    labels = [(scoring.nearest(ours, label), label) for ours, gold in found for label in gold]
    right = [opinion.polarity == label.polarity for opinion, label in labels if opinion]
    yield "TBOD headphones, labels found / right polarity", f"{len(right) / len(labels):.3f} / {mean(right):.3f}"


def own_labels(engine: NeuralEngine, data: Path, part: corpus.Part) -> Iterator[Row]:
    reviews = corpus.labelled(data, part)
    found = predict(engine, reviews)
    yield "Model-labelled corpus, overlap F1", _f1(scoring.count(found))
    outcomes = []
    for ours, gold in found:
        matched = dict(scoring.pairs(ours, gold, scoring.same_triplet))
        outcomes += [(opinion.confidence, opinion in matched) for opinion in ours]
    yield "Calibration error (ECE)", f"{scoring.calibration_error(outcomes):.3f}"

    def having(keep: Callable[[Opinion], object]) -> list[Pair]:
        return [([*filter(keep, ours)], [*filter(keep, gold)]) for ours, gold in found]

    def linked(span: Callable[[Opinion], Span | None]) -> scoring.Match:
        return lambda ours, gold: scoring.same_words(ours, gold) and scoring.overlap(span(ours), span(gold))

    for name, keep, match in (
        ("`holder` other", lambda opinion: opinion.holder == "other", scoring.same_words),
        ("`subject` other", lambda opinion: opinion.subject == "other", scoring.same_words),
        ("`negated`", lambda opinion: opinion.negated, scoring.same_words),
        ("`subject_span`", lambda opinion: opinion.subject_span, linked(lambda opinion: opinion.subject_span)),
        ("`aspect_of`", lambda opinion: opinion.aspect_of, linked(lambda opinion: opinion.aspect_of[0])),
    ):
        yield f"{name}, F1", _f1(scoring.count(having(keep), match))
    across = [
        tuple([opinion for opinion in side if _crosses(opinion, review.text)] for side in pair)
        for review, pair in zip(reviews, found, strict=True)
    ]
    yield "Aspect in another sentence, F1", _f1(scoring.count(across, linked(lambda opinion: opinion.aspect)))
    matched = [pair for ours, gold in found for pair in scoring.pairs(ours, gold, scoring.same_words)]
    yield "`property`, accuracy", f"{mean(ours.property == gold.property for ours, gold in matched):.1%}"


def _crosses(opinion: Opinion, text: str) -> bool:
    starts = [span.start for span in (opinion.aspect, opinion.opinion) if span]
    return any(min(starts) < sentence[0].start <= max(starts) for sentence in split(text))


def earphones(engine: NeuralEngine, data: Path, _: str) -> Iterator[Row]:
    broken = re.compile("stopped working|not working", re.IGNORECASE)
    table = read_reviews([data / "reviews/earphones.csv"])
    reviews = [review for review in table if review.rating <= 2 or broken.search(review.text)]
    sentences, low = [], []
    for review, opinions in zip(reviews, extract(engine, [review.text for review in reviews]), strict=True):
        complaints = [opinion for opinion in opinions if opinion.polarity == "negative"]
        low += [any(opinion.subject == "this" for opinion in complaints)] if review.rating <= 2 else []
        for words in split(review.text):
            if broken.search((sentence := Span.of(review.text, words[0].start, words[-1].end)).text):
                sentences.append(any(sentence.overlaps(opinion.opinion) for opinion in complaints))
    yield 'earphones.csv, "stopped/not working" sentences with a complaint', f"{mean(sentences):.1%}"
    yield "earphones.csv, 1- and 2-star reviews with a complaint", f"{mean(low):.1%}"


def _correlation(engine: NeuralEngine, labels: Sequence[tuple[str, Callable[[Opinion], bool], int]]) -> str:
    points = [
        (max(strengths), level)
        for (_, matches, level), opinions in zip(labels, extract(engine, [label[0] for label in labels]), strict=True)
        if (strengths := [opinion.strength for opinion in opinions if matches(opinion)])
    ]
    return f"{spearmanr(*zip(*points, strict=True)).statistic:.2f} ({len(points)} opinions)"


def strength(engine: NeuralEngine, data: Path, _: str) -> Iterator[Row]:
    labels = []
    for line in json.loads((data / "benchmark/opener-en/dev.json").read_bytes()):
        for label in line["opinions"]:
            span = Span.of(line["text"], *map(int, label["Polar_expression"][1][0].split(":")))
            labels.append((line["text"], lambda o, span=span: span.overlaps(o.opinion), label["Intensity"] == "Strong"))
    yield "`strength` against OpeNER's intensity, Spearman", _correlation(engine, labels)
    labels = []
    for path in sorted((data / "benchmark/hu-liu/product_reviews_1").glob("[!R]*.txt")):
        for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
            tags, _, text = line.partition("##")
            for feature, level in re.findall(r"(\w[\w -]*)\[[+-]([123])\]", tags):
                labels.append((text, lambda o, name=feature: bool(o.aspect) and name in o.aspect.text, int(level)))
    yield "`strength` against Hu & Liu's 1 to 3, Spearman", _correlation(engine, labels)


def _passes(case: dict, opinions: Sequence[Opinion]) -> bool:
    counted = [opinion for opinion in opinions if opinion.polarity != "neutral" and opinion.subject == "this"]
    for expected in case["expect"]:
        start = case["text"].index(expected["near"])
        near = Span.of(case["text"], start, start + len(expected["near"]))
        touching = [o for o in counted if any(span and span.overlaps(near) for span in (o.aspect, o.opinion))]
        judged = [*touching, *(counted if touching and case["kind"] == "another product" else ())]
        if {opinion.polarity for opinion in judged} != {expected["polarity"]}:
            return False
    return bool(case["expect"]) or not counted


def cases(engine: NeuralEngine, path: Path) -> Iterator[Row]:
    lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    passed = list(map(_passes, lines, extract(engine, [case["text"] for case in lines])))
    messy = [result for case, result in zip(lines, passed, strict=True) if case["kind"] == "messy text"]
    yield "Cases passed", f"{mean(passed):.1%} of {len(passed)}; messy text {sum(messy)} of {len(messy)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, default=ENGLISH)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--cases", type=Path, help="JSON Lines of short reviews with the expected polarities")
    arguments = parser.parse_args()
    engine = NeuralEngine.load(arguments.model)
    measures = [aste, dmaste, headphones, own_labels, *([earphones, strength] if arguments.part == "test" else [])]
    rows = [row for measure in measures for row in measure(engine, arguments.data, arguments.part)]
    print_table([*rows, *(cases(engine, arguments.cases) if arguments.cases else ())])


if __name__ == "__main__":
    main()
