"""Prints the tables of the engine `pairs` in docs/figures/opine.md: python -m benchmarks.pairs DATA"""

from collections.abc import Iterator
from itertools import accumulate, takewhile
from pathlib import Path

from benchmarks import cropinion_pairs, kobayashi, papers
from benchmarks.papers import DOMAINS, Row, Split, opinions, recognition, shown, tbod, trees
from opinery import scoring
from opinery.domain.resources import Domain
from opinery.learn.lesson import Lesson
from opinery.learn.pairs import trained
from opinery.syntax.pairs import stages
from opinery.syntax.pairs.model import Model
from opinery.syntax.parsing import Parser
from opinery.syntax.pipeline import Pipeline
from recipes import corpus

FEW_SENTENCES = 200


def learnt(split: Split) -> Model:
    lesson = Lesson(reviews=split.train, taxonomy=split.taxonomy, language=split.language)
    return trained(lesson, trees(split.train, split.language))


def _few(split: Split) -> Split:
    """The first reviews, up to 200 sentences with a label."""
    sizes = (len({scoring.sentence_of(label, review) for label in review.opinions}) for review in split.train)
    return split._replace(train=split.train[: len([*takewhile(FEW_SENTENCES.__ge__, accumulate(sizes))])])


def features(data: Path, part: str) -> Iterator[Row]:
    full = {domain: tbod(data, domain, part) for domain in DOMAINS}
    for name, split in (
        *full.items(),
        (f"headphones, from {FEW_SENTENCES} labelled sentences", _few(full["headphones"])),
    ):
        recognised, agreeing = recognition(
            opinions(stages(learnt(split), Domain(split.taxonomy)), trees(split.test)), split
        )
        yield f"TBOD {name}, recognition", "", f"{shown(recognised)}; polarity {100 * agreeing.precision:.1f}"


def relations(data: Path, part: str) -> Iterator[Row]:
    splits = {domain: kobayashi.with_wholes(tbod(data, domain, part)) for domain in ("headphones", "hotels")}
    splits["model-labelled"] = Split(corpus.labelled(data, "train"), corpus.labelled(data, part))
    for source, targets in {"headphones": splits, "hotels": splits, "model-labelled": ["model-labelled"]}.items():
        model = learnt(splits[source])
        for target in (each for each in targets if (each in DOMAINS) == (source in DOMAINS)):
            yield from kobayashi.rows(f"{source} → {target}", model, splits[source].train, splits[target].test)


def languages(data: Path, part: str) -> Iterator[Row]:
    for language in ("en", "hr", "ja"):
        split = Split(corpus.written("train", language), corpus.written(part, language), None, language)
        found = opinions(stages(learnt(split), Domain()), trees(split.test, language))
        pairs = list(zip(found, (review.opinions for review in split.test), strict=True))
        yield f"Model-written reviews, {language}: opinion words", "", scoring.count(pairs, scoring.same_words)
        yield f"Model-written reviews, {language}: triplets by overlap", "", scoring.count(pairs)


def speed(data: Path, part: str) -> Iterator[Row]:
    split = tbod(data, "headphones", part)
    pipeline = Pipeline(Parser.load("en"), stages(learnt(split), Domain(split.taxonomy)))
    yield papers.speed(lambda: pipeline, [review.text for review in split.train], "parsing included")


if __name__ == "__main__":
    papers.main(
        __doc__,
        {
            "cropinion": cropinion_pairs.rows,
            "tbod": features,
            "relations": relations,
            "languages": languages,
            "speed": speed,
        },
    )
