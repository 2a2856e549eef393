"""CroPinion's pairing task (Glavaš et al. 2013): which of a sentence's given aspects and clues belong together."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.papers import Row
from benchmarks.parsed import parsed
from opinery.io.labels.cropinion import read_pairs
from opinery.learn.pairs.fitting import fit
from opinery.learn.pairs.training import FREEDOM
from opinery.scoring import Counts
from opinery.syntax.pairs.facts import Scene
from opinery.syntax.pipeline import Phrase

PAPER = {
    "Nearest clue": ((), "31.8 / 71.0 / 43.9"),
    "Basic": (("basic",), "77.2 / 76.1 / 76.6"),
    "Basic, lexical": (("basic", "lexical"), "78.1 / 80.3 / 79.2"),
    "Basic, lexical, part of speech": (("basic", "lexical", "pos"), "80.9 / 79.7 / 80.3"),
    "Basic, lexical, part of speech, syntactic": (("basic", "lexical", "pos", "syntactic"), "80.4 / 84.1 / 82.2"),
    "These and Kobayashi's tree": (("basic", "lexical", "pos", "syntactic", "tree"), ""),
}
FOLDS = 10
THRESHOLD = 0.4  # Chosen by cross-validation on the training pairs.


class Case(NamedTuple):
    """`scene` is None where our splitter puts the two words in different sentences. Such a pair is never linked."""

    review: int
    scene: Scene | None
    aspect: Phrase
    clue: Phrase
    linked: bool


def cases(folder: Path) -> Iterator[Case]:
    reviews = read_pairs(folder)
    for number, (review, tree) in enumerate(zip(reviews, parsed([each.text for each in reviews], "hr"), strict=True)):
        pairs = [(Phrase.at(tree, pair.aspect), Phrase.at(tree, pair.clue), bool(pair.link)) for pair in review.pairs]
        sides: dict[tuple[int, int], set[Phrase]] = defaultdict(set)
        for side, phrase in ((side, pair[side]) for pair in pairs for side in (0, 1)):
            sides[phrase.sentence, side].add(phrase)
        for aspect, clue, linked in pairs:
            scene = Scene(tree, clue.sentence, sorted(sides[clue.sentence, 0]), sorted(sides[clue.sentence, 1]))
            yield Case(number, scene if aspect.sentence == clue.sentence else None, aspect, clue, linked)


def _is_nearest(case: Case) -> bool:
    return case.clue == min(case.scene.clues, key=lambda clue: abs(clue.head.index - case.aspect.head.index))


def scored(splits: Sequence[tuple[Sequence[Case], Sequence[Case]]], groups: Collection[str]) -> Counts:
    every = {case for split in splits for part in split for case in part if case.scene}
    facts = {case: case.scene.facts(case.aspect, case.clue, groups) for case in every}
    total = Counts()
    for train, test in splits:
        classifier = groups and fit([(facts[case], case.linked) for case in train if case.scene], FREEDOM["within"])
        chosen = [
            case
            for case in test
            if case.scene and (classifier(facts[case]) >= THRESHOLD if groups else _is_nearest(case))
        ]
        total += Counts(sum(case.linked for case in chosen), len(chosen), sum(case.linked for case in test))
    return total


def rows(data: Path, part: str) -> Iterator[Row]:
    """On the test pairs, or for `dev` by cross-validation on the training pairs."""
    folder = data / "benchmark/cropinion/annotated_pairs"
    train = list(cases(folder / "train"))
    if part == "test":
        splits = [(train, list(cases(folder / "test")))]
    else:
        splits = [
            ([c for c in train if c.review % FOLDS != n], [c for c in train if c.review % FOLDS == n])
            for n in range(FOLDS)
        ]
    for name, (groups, paper) in PAPER.items():
        yield f"CroPinion pairs: {name}", paper, scored(splits, groups)
