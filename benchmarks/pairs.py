"""Prints the tables of the engine `pairs` in docs/figures.md: python -m benchmarks.pairs DATA"""

from collections.abc import Iterator
from itertools import accumulate, permutations, takewhile
from pathlib import Path

from benchmarks import cropinion_pairs, kobayashi, papers
from benchmarks.papers import DOMAINS, Row, Split, opinions, recognition, shown, tbod, trees
from opinery import scoring
from opinery.domain.resources import Domain
from opinery.learn.lesson import Lesson
from opinery.learn.pairs import trained
from opinery.syntax.pairs import stages
from opinery.syntax.pairs.model import Model
from recipes import corpus

FEW_SENTENCES = 200
# The large sets are thinned to every nth review, to a few thousand labels.
THINNING = {"hotels": 4, "model-labelled": 4, "hr": 2, "ja": 2, "en": 3}


def learnt(split: Split, *options: str) -> Model:
    lesson = Lesson(reviews=split.train, taxonomy=split.taxonomy, language=split.language, options=frozenset(options))
    return trained(lesson, trees(split.train, split.language))


def _few(split: Split) -> Split:
    """The first reviews, up to 200 sentences with a label."""
    sizes = (len({scoring.sentence_of(label, review) for label in review.opinions}) for review in split.train)
    return split._replace(train=split.train[: len([*takewhile(FEW_SENTENCES.__ge__, accumulate(sizes))])])


def features(data: Path, part: str) -> Iterator[Row]:
    full = tbod(data, "headphones", part)
    for name, split in (f"headphones, from {FEW_SENTENCES} labelled sentences", _few(full)), ("headphones", full):
        recognised, agreeing = recognition(
            opinions(stages(learnt(split), Domain(split.taxonomy)), trees(split.test)), split
        )
        yield f"TBOD {name}, recognition", "", f"{shown(recognised)}; polarity {100 * agreeing.precision:.1f}"


def relations(data: Path, part: str) -> Iterator[Row]:
    splits = {domain: kobayashi.with_wholes(tbod(data, domain, part)) for domain in ("headphones", "hotels")}
    splits["model-labelled"] = Split(corpus.labelled(data, "train"), corpus.labelled(data, part))
    for source, targets in {"headphones": splits, "hotels": splits, "model-labelled": ["model-labelled"]}.items():
        train = splits[source].train[:: THINNING.get(source, 1)]
        model = learnt(splits[source]._replace(train=train))
        for target in (each for each in targets if (each in DOMAINS) == (source in DOMAINS)):
            yield from kobayashi.rows(f"{source} → {target}", model, train, splits[target].test)


def portability(data: Path, part: str) -> Iterator[Row]:
    """Across domains again, without the facts that name a domain's words."""
    splits = {domain: kobayashi.with_wholes(tbod(data, domain, part)) for domain in ("hotels", "headphones")}
    for source, target in permutations(splits):
        train = splits[source].train[:: THINNING.get(source, 1)]
        model = learnt(splits[source]._replace(train=train), "no-lexical")
        yield from kobayashi.rows(f"{source} → {target}, without lexical", model, train, splits[target].test)


def languages(data: Path, part: str) -> Iterator[Row]:
    for language in ("en", "hr", "ja"):
        split = Split(
            corpus.written("train", language)[:: THINNING[language]], corpus.written(part, language), None, language
        )
        found = opinions(stages(learnt(split), Domain()), trees(split.test, language))
        pairs = list(zip(found, (review.opinions for review in split.test), strict=True))
        yield f"Model-written reviews, {language}: opinion words", "", scoring.count(pairs, scoring.same_words)
        yield f"Model-written reviews, {language}: triplets by overlap", "", scoring.count(pairs)


if __name__ == "__main__":
    papers.main(
        __doc__,
        {
            "cropinion": cropinion_pairs.rows,
            "tbod": features,
            "relations": relations,
            "portability": portability,
            "languages": languages,
        },
    )
