"""Prints the tables of the engine `opine` in docs/figures.md: python -m benchmarks.opine DATA"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks import hu_liu, papers
from benchmarks.papers import DOMAINS, Row, Split, opinions, recognition, tbod, trees
from opinery import scoring
from opinery.domain.resources import Domain
from opinery.records import Opinion
from opinery.syntax.opine.orientation import Orient
from opinery.syntax.opine.survey import Survey, survey
from recipes import corpus

THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7)


def surveyed(split: Split) -> Survey:
    """From the tested reviews alone, without their labels or ratings, as `opinery evaluate` does."""
    return survey(trees(split.test, split.language), [None] * len(split.test), Domain(split.taxonomy), split.language)


def _above(found: Sequence[Sequence[Opinion]], threshold: float) -> list[list[Opinion]]:
    return [[opinion for opinion in each if opinion.confidence >= threshold] for each in found]


def _polar(predicted: Opinion, gold: Opinion) -> bool:
    return scoring.same_words(predicted, gold) and predicted.polarity == gold.polarity


def _by_steps(splits: Sequence[Split]) -> Iterator[tuple[str, list[list[Opinion]]]]:
    surveys = [(surveyed(split), trees(split.test)) for split in splits]
    steps = {
        "first guess": lambda orient: Orient(orient.clues, in_sentence=False),
        "step 1, word": lambda orient: replace(orient, pairs={}, in_sentence=False),
        "step 2, with a feature": lambda orient: replace(orient, in_sentence=False),
        "step 3, in its sentence": lambda orient: orient,
    }
    for name, cut in steps.items():
        each = (
            opinions(replace(found, orient=cut(found.orient)).stages(THRESHOLDS[0]), parses)
            for found, parses in surveys
        )
        yield name, [review for reviews in each for review in reviews]


def phrases(data: Path, part: str) -> Iterator[Row]:
    """All three TBOD domains together. Each step has its own threshold, chosen on dev."""
    splits = {name: [tbod(data, domain, name) for domain in DOMAINS] for name in {"dev", part}}
    gold = {name: [review.opinions for split in each for review in split.test] for name, each in splits.items()}
    found = {name: dict(_by_steps(each)) for name, each in splits.items()}

    def count(name: str, step: str, threshold: float, match: scoring.Match = _polar) -> scoring.Counts:
        return scoring.count(zip(_above(found[name][step], threshold), gold[name], strict=True), match)

    for step in found[part]:
        threshold = max(THRESHOLDS, key=lambda value: count("dev", step, value).f1)
        yield (
            f"Opinion phrases after {step}, at {threshold}",
            "79 / 76",
            count(part, step, threshold, scoring.same_words),
        )
        yield "The same, with the right polarity", "", count(part, step, threshold)
        words, polar = (count(part, step, THRESHOLDS[0], match) for match in (scoring.same_words, _polar))
        yield (
            f"Polarity of the phrases found at {THRESHOLDS[0]}",
            "86 / 84",
            scoring.Counts(polar.right, words.right, words.gold),
        )


def features(data: Path, part: str) -> Iterator[Row]:
    for domain in DOMAINS:
        splits = {name: tbod(data, domain, name) for name in {"dev", part}}
        found = {name: opinions(surveyed(split).stages(), trees(split.test)) for name, split in splits.items()}
        best = max(THRESHOLDS, key=lambda value: recognition(_above(found["dev"], value), splits["dev"])[0].f1)
        for name, threshold in ("by default", 0), (f"at confidence {best}, chosen on dev", best):
            recognised, agreeing = recognition(_above(found[part], threshold), splits[part])
            yield (
                f"TBOD {domain}, recognition {name}",
                "",
                f"{papers.shown(recognised)}; polarity {100 * agreeing.precision:.1f}",
            )


def languages(data: Path, part: str) -> Iterator[Row]:
    for language in ("en", "hr", "ja"):
        test = corpus.labelled(data, part) if language == "en" else corpus.written(part, language)
        found = opinions(surveyed(Split((), test, None, language)).stages(), trees(test, language))
        pairs = list(zip(found, (review.opinions for review in test), strict=True))
        yield f"Model-labelled corpus, {language}: opinion words", "", scoring.count(pairs, scoring.same_words)
        yield f"Model-labelled corpus, {language}: triplets by overlap", "", scoring.count(pairs)


if __name__ == "__main__":
    papers.main(__doc__, {"hu-liu": hu_liu.rows, "phrases": phrases, "tbod": features, "languages": languages})
