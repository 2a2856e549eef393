"""Reads the aspect-clue pairs of CroPinion (Glavaš et al. 2013)."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from os.path import commonprefix
from pathlib import Path
from xml.etree.ElementTree import Element

from opinery.errors import OpineryError
from opinery.io.labels.elements import line_of, tree
from opinery.io.labels.source import MisfitError, Source, occurrences, polarity
from opinery.records import Analysis, Opinion, Polarity, Span
from opinery.text.terms import NEGATORS, lemma

SIGNATURE = re.compile(r"<comment>\s*(?:<sentence>|</comment>)|<comment\s*/>")
LABELLED = "annotated_pairs"
_STEM = 3
_NEGATOR_REACH = 3


@dataclass(frozen=True, slots=True)
class Pair:
    """A candidate. `link` is "+" if the clue is about the aspect, "-" if it is and is negated, and else empty.

    `sentiment` is the clue's own sign, which only the train part gives.
    """

    aspect: Span
    clue: Span
    link: str
    sentiment: str
    line: int


@dataclass(frozen=True, slots=True)
class Candidates:
    """A review with a sentence a line, and every pair of an aspect and a clue within a sentence."""

    id: str
    text: str
    pairs: tuple[Pair, ...]


def _pairs(sentence: Element, text: str, start: int) -> Iterator[Pair]:
    """Pairs give no offsets. Those of repeated words are listed clue by clue, in the sentence's order."""
    seen: Counter[tuple[str, str]] = Counter()
    for pair in sentence.iter("pair"):
        names = pair.get("anchor", ""), pair.get("aspect", "")
        found = [[span for span in occurrences(text, name) if span.start >= start] for name in names]
        if not all(found):
            raise MisfitError(f"{names[bool(found[0])]!r} is not in its sentence", "bad offsets")
        choices = list(product(*found))
        clue, aspect = choices[seen[names] % len(choices)]
        seen[names] += 1
        yield Pair(aspect, clue, pair.get("link", ""), pair.get("sent", ""), line_of(pair))


def _candidates(source: Source) -> Iterator[Candidates]:
    text = ""
    pairs: list[Pair] = []
    for sentence in tree(source).iter("sentence"):
        start = len(text)
        text += sentence.findtext("text", "").strip() + "\n"
        with source.reading(line_of(sentence), source.path.stem):
            pairs += _pairs(sentence, text, start)
    if not source.problems:
        yield Candidates(source.path.stem, text, tuple(pairs))


def read_pairs(path: Path) -> list[Candidates]:
    """Every review of a file or folder, with all its candidate pairs. One that does not fit its text is an error."""
    folder = path / LABELLED if (path / LABELLED).is_dir() else path
    sources = [Source.read(file) for file in (sorted(folder.rglob("*.xml")) if path.is_dir() else [path])]
    found = [review for source in sources for review in _candidates(source)]
    for source in sources:
        if source.problems:
            raise OpineryError(str(source.problems[0]))
    return found


@lru_cache(4)
def _clues(folder: Path) -> dict[str, str]:
    """The sign of each lemma in the corpus's dictionaries."""
    files = {"+": folder / "positive_clues.txt", "-": folder / "negative_clues.txt"}
    lines = ((sign, line) for sign, file in files.items() if file.is_file() for _, line in Source.read(file).lines())
    return {line.split()[0]: sign for sign, line in lines}


def _listed_sign(clue: str, path: Path) -> str:
    """By the clue's lemma, else by the entry that shares its stem."""
    above = path.resolve().parents
    clues = next((found for folder in above[:3] if (found := _clues(folder / "dictionary"))), {})
    if sign := clues.get(clue) or clues.get(lemma(clue.lower(), "hr")):
        return sign
    shared, entry = max(((len(commonprefix([clue, entry])), entry) for entry in clues), default=(0, ""))  # noqa: RUF071
    return clues[entry] if shared >= max(_STEM, min(len(clue), len(entry)) - _STEM) else ""


def _opinion(pair: Pair, review: Candidates, source: Source) -> Opinion:
    negated = pair.link == "-"
    sign = pair.sentiment
    if not sign:  # The test part marks neither signs nor negation.
        sign = _listed_sign(pair.clue.text, source.path)
        clause = re.split(r"[\n,.!?]", review.text[: pair.clue.start])[-1]
        negated = negated or not NEGATORS["hr"].isdisjoint(clause.split()[-_NEGATOR_REACH:])
    if not sign:
        message = f"{pair.clue.text!r} has no sign here or in the dictionary. It is read as neutral; set 'sent'."
        source.report("not read", message, pair.line, review.id)
        return Opinion(aspect=pair.aspect, opinion=pair.clue, polarity="neutral")
    meant: Polarity = "positive" if (polarity(sign) == "positive") != negated else "negative"
    return Opinion(aspect=pair.aspect, opinion=pair.clue, polarity=meant, negated=negated)


def parse(source: Source) -> Iterator[tuple[int, Analysis]]:
    """The file's one review, with an opinion for each linked pair."""
    for review in _candidates(source):
        with source.reading(1, review.id):
            opinions = tuple(_opinion(pair, review, source) for pair in review.pairs if pair.link)
            yield 1, Analysis(review.id, review.text, "hr", opinions)
