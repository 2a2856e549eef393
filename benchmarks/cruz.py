"""The tables of Cruz et al. (2013) beside ours: python -m benchmarks.cruz DATA [window] [patterns] [curve] [speed]

Ten folds, split by review; counts are summed over the folds.
"""

import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.common import print_table
from benchmarks.parsed import parsed
from opinery import scoring
from opinery.io.labels import Labels, read_labels
from opinery.learn.lesson import Lesson
from opinery.learn.patterns import induced
from opinery.records import Analysis
from opinery.scoring import Counts
from opinery.syntax import patterns, window
from opinery.syntax.filters import Keep
from opinery.syntax.parsing import Parsed
from opinery.syntax.pipeline import Draft, run

DOMAINS = "headphones", "hotels", "cars"
FOLDS = 10
BETAS = 1, 0.5
LEANINGS = [step / 20 + 0.001 for step in range(16)]
# For each domain: F1 and accuracy of Table 2, then F0.5 and accuracy of Table 3.
PAPER = {
    "wordnet": ((0.523, 0.779, 0.501, 0.903), (0.535, 0.743, 0.457, 0.850), (0.506, 0.772, 0.472, 0.885)),
    "sentiwordnet": ((0.537, 0.782, 0.540, 0.894), (0.559, 0.752, 0.547, 0.873), (0.517, 0.758, 0.509, 0.897)),
    "pmi": ((0.528, 0.835, 0.576, 0.869), (0.526, 0.792, 0.544, 0.832), (0.490, 0.824, 0.507, 0.861)),
    "patterns": ((0.686, 0.935, 0.730, 0.950), (0.707, 0.911, 0.722, 0.937), (0.723, 0.929, 0.741, 0.950)),
}
CURVE = {9: (0.480, 0.935), 18: (0.556, 0.938), 27: (0.592, 0.925), 36: (0.606, 0.934), 45: (0.616, 0.935)}
Score = tuple[Counts, Counts]  # Recognition, and polarity among the recognised.


def total(scores: Sequence[Score]) -> Score:
    return sum((found for found, _ in scores), Counts()), sum((signs for _, signs in scores), Counts())


class Corpus:
    """One domain, parsed and split."""

    def __init__(self, labels: Labels) -> None:
        self.reviews, self.taxonomy = labels.reviews, labels.taxonomy
        self.trees = dict(zip((r.id for r in self.reviews), parsed([r.text for r in self.reviews]), strict=True))
        self.folds = scoring.folds(self.reviews, FOLDS)

    def parses(self, reviews: Sequence[Analysis]) -> list[Parsed]:
        return [self.trees[review.id] for review in reviews]

    def score(self, reviews: Sequence[Analysis], drafts: Sequence[list[Draft]], keep: Keep) -> Score:
        scores = []
        for review, found in zip(reviews, drafts, strict=True):
            opinions = tuple(draft.finished(review.text) for draft in keep(self.trees[review.id], found))
            scores.append(scoring.recognition(replace(review, opinions=opinions), review))
        return total(scores)

    def patterns(
        self, train: Sequence[Analysis], test: Sequence[Analysis], more: Sequence[Analysis] = ()
    ) -> list[Score]:
        """For each beta. `more` is unlabelled text."""
        lesson = Lesson(reviews=train, taxonomy=self.taxonomy)
        resources, tuning = induced(lesson, self.parses(train), self.parses(more))
        lowest = min(BETAS, key=tuning.threshold)
        stages = patterns.stages(replace(resources, settings=tuning.settings(lowest)), "en", self.taxonomy)
        drafts = [run(stages, review) for review in self.parses(test)]
        return [self.score(test, drafts, Keep(confidence=tuning.threshold(beta))) for beta in BETAS]

    def window(self) -> Iterator[tuple[str, list[Score]]]:
        """For F1, the engine as shipped. For F0.5, with the least orientation that is best on the other folds."""
        counts = window.corpus.count((review.text for review in self.reviews), self.taxonomy, "en")
        for name, usual in window.ORIENTATIONS.items():
            stages = [each for each in window.stages(self.taxonomy, counts, "en", name) if not isinstance(each, Keep)]
            folds = [(test, [run(stages, review) for review in self.parses(test)]) for _, test in self.folds]
            grid = [[self.score(*fold, Keep(orientation=least)) for fold in folds] for least in LEANINGS]
            tuned = [
                max(grid, key=lambda row, fold=fold: total(row[:fold] + row[fold + 1 :])[0].f(0.5))[fold]
                for fold in range(FOLDS)
            ]
            yield name, [total([self.score(*fold, Keep(orientation=usual)) for fold in folds]), total(tuned)]

    def curve(self, size: int) -> Score:
        """A few reviews of each training fold are labelled, and the rest of those folds is plain text."""
        scores = []
        for train, test in self.folds:
            few = [review for _, other in self.folds if other != test for review in spread(other, size // (FOLDS - 1))]
            scores.append(self.patterns(few, test, [review for review in train if review not in few])[0])
        return total(scores)


def spread(reviews: Sequence[Analysis], count: int) -> list[Analysis]:
    """Reviews from across a fold, as neighbours are about one product."""
    return [reviews[(2 * place + 1) * len(reviews) // (2 * count)] for place in range(count)]


def cells(score: Score, beta: float, paper: Sequence[float]) -> str:
    found, signs = score
    ours = f"{found.precision:.3f} | {found.recall:.3f} | {found.f(beta):.3f}"
    return f"{ours} | {paper[0]:.3f} | {signs.precision:.3f} | {paper[1]:.3f}"


def header(title: str, first: str, beta: float) -> None:
    columns = f"| {first} | P | R | F{beta} | Paper's F{beta} | Accuracy | Paper's accuracy |"
    print(f"\n{title}\n\n{columns}\n{'|---' * (columns.count('|') - 1)}|")


def tables(corpora: dict[str, Corpus], parts: Sequence[str]) -> None:
    rows = []
    for domain, corpus in corpora.items():
        rows += [(domain, *row) for row in corpus.window()] if "window" in parts else []
        if "patterns" in parts:
            by_beta = zip(*(corpus.patterns(*fold) for fold in corpus.folds), strict=True)
            rows.append((domain, "patterns", [total(scores) for scores in by_beta]))
    for place, beta in enumerate(BETAS):
        header(f"Table {place + 2}", "Domain | Engine", beta)
        for domain, name, scores in rows:
            paper = PAPER[name][DOMAINS.index(domain)][2 * place :]
            engine = name if name == "patterns" else f"window, {name}"
            print(f"| {domain} | {engine} | {cells(scores[place], beta, paper)} |", flush=True)


def speeds(tbod: Path) -> Iterator[tuple[str, str]]:
    """On the largest domain."""
    labels = read_labels(tbod / "hotels")
    corpus = Corpus(labels)
    start = time.perf_counter()
    induced(Lesson(reviews=labels.reviews, taxonomy=labels.taxonomy), corpus.parses(labels.reviews))
    yield "Induction and tuning, parsed already (paper: about an hour)", f"{time.perf_counter() - start:.0f} s"


def main(data: Path, parts: Sequence[str]) -> None:
    tbod = data / "train/tbod"
    if {"window", "patterns"} & {*parts}:
        tables({domain: Corpus(read_labels(tbod / domain)) for domain in DOMAINS}, parts)
    if "curve" in parts:
        corpus = Corpus(read_labels(tbod / "headphones"))
        header("Table 4", "Labelled reviews of headphones", 1)
        for size, paper in CURVE.items():
            print(f"| {size} | {cells(corpus.curve(size), 1, paper)} |", flush=True)
    if "speed" in parts:
        print()
        print_table(speeds(tbod))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ("window", "patterns", "curve", "speed"))
