"""Prints the tables of docs/figures.md: python -m benchmarks.languages DATA

`--part dev` measures on M-ABSA's dev splits and on CroPinion's train parts, for comparing models without looking at
the test sets.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
from sklearn.metrics import f1_score

from benchmarks.accuracy import _f1, cases
from benchmarks.common import extract, predict
from opinery import Miner, scoring
from opinery.io.labels.cropinion import Candidates, Pair, read_pairs
from opinery.io.reviews import read_reviews
from opinery.io.run import Run
from opinery.miner.extraction import with_language
from opinery.neural.engine import NeuralEngine
from opinery.neural.heads import ASPECT
from opinery.records import Opinion, Review, Span
from opinery.summary import Tally
from opinery.summary.predictor import Predictor, signals
from opinery.text.croatian import fold
from recipes import corpus

LANGUAGES = {"en": "English", "hr": "Croatian", "ja": "Japanese"}
CROPINION = "benchmark/cropinion"
NEGATIVE, POSITIVE = 2.5, 4
# The paper's mean F1, r and MAE with words (BoW), emoticons (E), opinionated aspects (A) and clues (C).
PUBLISHED = {
    "BoW": "86.6 / 0.74 / 0.94",
    "BoW+E": "87.4 / 0.75 / 0.91",
    "BoW+E+A": "90.5 / 0.80 / 0.82",
    "BoW+E+C": "90.7 / 0.81 / 0.79",
    "BoW+E+A+C": "91.1 / 0.83 / 0.76",
}
# Not valid Python or JSON: the translations leave their apostrophes unescaped.
_LABEL = re.compile(r"""[\[(]['"](.*?)['"], *'[^']*', *'(positive|negative|neutral)'[\])]""")
SIGNALS = {"BoW": "words", "E": "emoticons", "A": "aspects", "C": "clues"}


def print_rows(header: Sequence[str], rows: Iterator[Sequence[str]]) -> None:
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def _distinct(opinions: Sequence[Opinion]) -> list[Opinion]:
    """Each named aspect once for each polarity."""
    return list({(o.aspect, o.polarity): o for o in opinions if scoring.named_aspect(o)}.values())


def m_absa_sentences(path: Path) -> Iterator[tuple[str, list[Opinion]]]:
    """A label gives no offsets. One that the translation lost from its sentence stays, and cannot be found."""
    for line in path.read_text(encoding="utf-8").splitlines():
        text, _, listed = line.rpartition("####")
        labels = []
        for number, (aspect, polarity) in enumerate(_LABEL.findall(listed), 1):
            start = text.lower().find(aspect.lower())
            span = Span.of(text, start, start + len(aspect)) if start >= 0 else Span(aspect, -number, -number)
            labels += [Opinion(aspect=span, polarity=polarity)] if aspect != "NULL" else []
        yield text, _distinct(labels)


def _same_aspect(ours: Opinion, label: Opinion) -> bool:
    return scoring.overlap(ours.aspect, label.aspect) and ours.polarity == label.polarity


def m_absa(engines: dict[str, NeuralEngine], data: Path, part: str) -> Iterator[Sequence[str]]:
    for domain in ("hotel", "restaurant"):
        scores = {}
        for language, engine in engines.items():
            path = data / f"benchmark/m-absa/{domain}/{language}/{part}.txt"
            texts, labels = zip(*m_absa_sentences(path), strict=True)
            found = zip(map(_distinct, extract(engine, texts)), labels, strict=True)
            counts = scores[language] = scoring.count(found, _same_aspect)
            shares = counts.precision, counts.recall, counts.f1, counts.f1 / scores["en"].f1
            yield domain, LANGUAGES[language], *(f"{share:.1%}" for share in shares)


def _links(opinion: Opinion, pair: Pair) -> bool:
    return opinion.opinion.overlaps(pair.clue) and scoring.overlap(opinion.aspect, pair.aspect)


def _as_extracted(engine: NeuralEngine, review: Candidates) -> list[bool]:
    """The pairs among a user's opinions. The engine has to find the clue and the aspect too."""
    [opinions] = extract(engine, [review.text])
    return [any(_links(opinion, pair) for opinion in opinions) for pair in review.pairs]


def _as_asked(engine: NeuralEngine, review: Candidates) -> list[bool]:
    """The paper's task, in which the candidates are given.

    One is a pair if the link head says so, or if an opinion of any confidence has both words, as "sve pohvale" does.
    """
    [opinions] = engine.extract([review.text])
    linked = [(opinion.opinion, span) for opinion in opinions for span in (opinion.aspect, opinion.opinion) if span]
    for window, _, links in engine.scores(review.text):
        spans = [Span.of(review.text, word.start, word.end) for word in window.words]
        linked += [(spans[clue], spans[aspect]) for clue, aspect in np.argwhere(links[ASPECT] > 0)]
    return [
        any(pair.clue.overlaps(one) and pair.aspect.overlaps(other) for one, other in linked) for pair in review.pairs
    ]


def pairs(engine: NeuralEngine, data: Path, part: str) -> Iterator[Sequence[str]]:
    reviews = read_pairs(data / CROPINION / "annotated_pairs" / ("test" if part == "test" else "train"))
    labels = np.array([bool(pair.link) for review in reviews for pair in review.pairs])
    for name, decide in (("among the extracted opinions", _as_extracted), ("given the candidates", _as_asked)):
        found = np.array([linked for review in reviews for linked in decide(engine, review)])
        counts = scoring.Counts((found & labels).sum(), found.sum(), labels.sum())
        yield f"CroPinion pairs {name}, F1", _f1(counts), "82.2%"


def rated_reviews(data: Path, part: str) -> pa.Table:
    files = sorted((data / CROPINION / "reviews_original").glob("*/*.xml" if part == "test" else "Train/*.xml"))
    items = [ElementTree.parse(file).getroot() for file in files]
    return pa.Table.from_pylist([{"text": item.findtext("Text"), "rating": item.findtext("Rating")} for item in items])


def review_level(run: Run) -> Iterator[Sequence[str]]:
    """Each review is predicted by the model of the folds that it is not in, as in a user's report."""
    tally = Tally(run)
    known = tally.table("SELECT row, key, rating FROM reviews WHERE skipped IS NULL ORDER BY row")
    stars, keys, read = known["rating"].to_numpy(), known["key"].to_numpy(), signals(tally, known["row"])
    polar = (stars <= NEGATIVE) | (stars >= POSITIVE)
    for name, published in PUBLISHED.items():
        chosen = {SIGNALS[letter]: read[SIGNALS[letter]] for letter in name.split("+")}
        expected, predicted = Predictor(chosen, stars, keys).predict(chosen, keys)
        f1 = f1_score(stars[polar] >= POSITIVE, expected[polar] > (NEGATIVE + POSITIVE) / 2, average="macro")
        errors = (f"{np.abs(guesses - stars).mean():.2f}" for guesses in (predicted, expected))
        yield name, f"{100 * f1:.1f}", f"{np.corrcoef(expected, stars)[0, 1]:.3f}", *errors, published


def detection(data: Path, part: str) -> Iterator[Sequence[str]]:
    croatian = rated_reviews(data, part)["text"].to_pylist()
    japanese = [text for text, _ in m_absa_sentences(data / f"benchmark/m-absa/hotel/ja/{part}.txt")]
    english = [review.text for review in read_reviews([data / "reviews/app.csv"]) if not review.skipped]
    for name, before, texts in (
        ("app.csv", [], english),
        ("CroPinion", [], croatian),
        ("CroPinion without diacritics", [], [*map(fold, croatian)]),
        ("CroPinion in an English file", english[:200], croatian),
        ("M-ABSA's Japanese hotel sentences in an English file", english[:200], japanese),
    ):
        found = with_language((Review("", text) for text in (*before, *texts)), None, LANGUAGES)
        counts = Counter(None if review.skipped else language for review, language in [*found][len(before) :])
        yield name, f"{len(texts):,}", *(f"{counts[language] / len(texts):.2%}" for language in (*LANGUAGES, None))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path, help="another model for Croatian and Japanese")
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--cases", type=Path, help="a folder with croatian.jsonl and japanese.jsonl")
    parser.add_argument("--run", type=Path, help="a run folder that keeps CroPinion's extraction for the next time")
    arguments = parser.parse_args()
    data, part = arguments.data, arguments.part
    engines = {code: NeuralEngine.load(None if code == "en" else arguments.model, code) for code in LANGUAGES}
    print_rows(["M-ABSA", "Language", "P", "R", "F1", "Share of English"], m_absa(engines, data, part))
    rows = list(pairs(engines["hr"], data, part))
    for code in ("hr", "ja"):
        counts = scoring.count(predict(engines[code], corpus.written(part, code)))
        rows.append((f"Model-labelled {LANGUAGES[code]} reviews, overlap F1", _f1(counts), ""))
    for code in ("hr", "ja") if arguments.cases else ():
        [(_, result)] = cases(engines[code], arguments.cases / f"{LANGUAGES[code].lower()}.jsonl")
        rows.append((f"{LANGUAGES[code]} cases passed", result.partition(";")[0], ""))
    print_rows(["Measure", "Result", "Published, with supervision"], iter(rows))
    with TemporaryDirectory() as scratch:
        folder = arguments.run or Path(scratch, "run")
        miner = Miner(engine=engines["hr"] if arguments.model else "neural", language="hr", rating_scale=6)
        miner.mine(rated_reviews(data, part), folder)
        header = ["CroPinion", "Mean F1", "r", "MAE", "MAE of `expected`", "Published F1 / r / MAE"]
        print_rows(header, review_level(Run(folder)))
    print_rows(["Reviews", "Count", *LANGUAGES.values(), "Skipped"], detection(data, part))


if __name__ == "__main__":
    main()
