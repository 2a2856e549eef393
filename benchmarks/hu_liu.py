"""Explicit features and opinion sentences in the product reviews of Hu & Liu (2004), for `opine` and `neural`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from benchmarks.common import extract
from benchmarks.papers import Row, opinions, trees
from opinery.domain.resources import Domain
from opinery.io.labels import read_labels
from opinery.neural.engine import NeuralEngine
from opinery.records import Analysis, Opinion, Polarity, leaf
from opinery.scoring import SENTENCE_MARK, Counts
from opinery.syntax.opine import explicit_features, sentence_polarities
from opinery.syntax.opine.survey import survey
from opinery.text.terms import term

FOLDERS = {"test": "benchmark/hu-liu/product_reviews_1", "dev": "train/hu-liu/product_reviews_2"}
PAPER = "Hu & Liu 72 / 80; OPINE 94 / 77"
LIST_THRESHOLD = 0.2  # Chosen on the nine other products. A faint opinion is enough to name a feature.
Found = list[list[Opinion]]
Share = tuple[float, float]  # Precision and recall.


def _nested(first: str, second: str) -> bool:
    return f" {first} " in f" {second} " or f" {second} " in f" {first} "


# Whether two terms match, and whether each counts once or as often as it is judged.
RULES: dict[str, tuple[Callable[[str, str], bool], bool]] = {
    "distinct, one term within the other": (_nested, False),
    "distinct, equal terms": (str.__eq__, False),
    "by mentions, one term within the other": (_nested, True),
}


def matched(ours: Counter[str], gold: Counter[str], match: Callable[[str, str], bool], weighted: bool) -> Share:
    def share(terms: Counter[str], others: Counter[str]) -> float:
        weights = terms if weighted else Counter(set(terms))
        return sum(n for one, n in weights.items() if any(match(one, other) for other in others)) / weights.total()

    return share(ours, gold), share(gold, ours)


def labelled_features(sentences: Sequence[Analysis]) -> Counter[str]:
    return Counter(term(leaf(label.feature)) for each in sentences for label in each.opinions if label.aspect)


def products(data: Path, part: str) -> Iterator[Sequence[Analysis]]:
    paths = sorted((data / FOLDERS[part]).glob("*.txt"))
    return (read_labels(path).reviews for path in paths if path.stem != "README")


def _sentences(ours: Sequence[Analysis], gold: Sequence[Analysis]) -> tuple[Counts, Counts]:
    """Opinion sentences, and their polarity where both sides have opinions and the labels lean one way."""
    found = agreeing = Counts()
    before: dict[str, Polarity] = defaultdict(lambda: "neutral")
    for sentence, labelled in zip(ours, gold, strict=True):
        review = sentence.id.partition(SENTENCE_MARK)[0]
        found += Counts(bool(sentence.opinions and labelled.opinions), bool(sentence.opinions), bool(labelled.opinions))
        if polarities := sentence_polarities(sentence, before[review]):
            *_, before[review] = polarities.values()
            if (right := sentence_polarities(labelled).get(0, "neutral")) != "neutral":
                agreeing += Counts(before[review] == right, 1, 1)
    return found, agreeing


def _engines(gold: Sequence[Analysis], neural: NeuralEngine) -> Iterator[tuple[str, Found, Found]]:
    """Each engine's opinions for the list of features, and under its default settings."""
    parses = trees(gold)
    found = survey(parses, [None] * len(gold), Domain(), "en")
    yield "opine", opinions(found.stages(LIST_THRESHOLD), parses), opinions(found.stages(), parses)
    usual = extract(neural, [sentence.text for sentence in gold])
    yield "neural", usual, usual


def rows(data: Path, part: str) -> Iterator[Row]:
    """Features are scored for each product and averaged, as in the papers."""
    neural = NeuralEngine.load(language="en")
    shares: dict[str, list[Share]] = defaultdict(list)
    sentences = defaultdict(list)
    for gold in products(data, part):
        for name, *both in _engines(gold, neural):
            listed, usual = ([replace(a, opinions=tuple(b)) for a, b in zip(gold, each, strict=True)] for each in both)
            sentences[name].append(_sentences(usual, gold))
            for assessed, (rule, how) in product((True, False), RULES.items()):
                found = matched(explicit_features(listed, assessed=assessed), labelled_features(gold), *how)
                shares[f"`{name}`{'' if assessed else ' without the assessor'}: {rule}"].append(found)
    for name, found in shares.items():
        p, r = (100 * sum(side) / len(side) for side in zip(*found, strict=True))
        yield f"Explicit features, {name}", PAPER, f"{p:.1f} / {r:.1f} / {2 * p * r / (p + r):.1f}"
    for name, found in sentences.items():
        recognised, agreeing = (sum(side, Counts()) for side in zip(*found, strict=True))
        yield f"Opinion sentences, `{name}`", "", recognised
        yield f"Their polarity, `{name}`: accuracy", "", f"{100 * agreeing.precision:.1f}"
