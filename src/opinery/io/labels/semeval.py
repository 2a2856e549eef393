"""Reads the XML of SemEval 2014 to 2016, which MAMS uses too. It labels aspects and categories, not opinion words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from opinery.io.labels.elements import line_of, tree
from opinery.io.labels.source import MisfitError, Source, polarity
from opinery.records import Analysis, Opinion, Span
from opinery.scoring import SENTENCE_MARK

SIGNATURE = re.compile(r"<(?:Reviews|sentences)\b")
_LABELS = ("Opinion", "aspectTerm", "aspectCategory")


def _aspect(source: Source, label: Element, text: str, record_id: str) -> Span | None:
    words = label.get("target", label.get("term"))
    if not words or words == "NULL":
        return None
    try:
        start, end = int(label.attrib["from"]), int(label.attrib["to"])
    except (KeyError, ValueError):
        raise MisfitError(f"{words!r} needs the numbers 'from' and 'to'", "bad offsets") from None
    return source.located(text, words, start, end, line_of(label), record_id)


def _opinions(source: Source, label: Element, text: str, record_id: str) -> list[Opinion]:
    """The polarity "conflict" is praise and complaint at once."""
    signs = ("positive", "negative") if label.get("polarity") == "conflict" else (label.get("polarity"),)
    aspect = _aspect(source, label, text, record_id)
    return [Opinion(aspect=aspect, feature=label.get("category"), polarity=polarity(sign)) for sign in signs]


def _joined(opinions: list[Opinion]) -> tuple[Opinion, ...]:
    """SemEval 2014 lists terms and categories apart. A sentence's only category is that of its terms."""
    terms = [opinion for opinion in opinions if opinion.aspect and not opinion.feature]
    categories = [opinion for opinion in opinions if opinion.feature and not opinion.aspect]
    if len(categories) == 1 == len(opinions) - len(terms) and {t.polarity for t in terms} == {categories[0].polarity}:
        return tuple(replace(term, feature=categories[0].feature) for term in terms)
    return tuple(opinions)


def _records(root: Element) -> Iterator[tuple[str, Element, str]]:
    """The id, the element that holds the labels, and the text."""
    for review in root.iter("Review"):
        sentences = list(review.iter("sentence"))
        review_id = review.get("rid", str(line_of(review)))
        if review.find("Opinions") is not None:  # The second subtask of 2016 labels whole reviews.
            yield review_id, review, "\n".join(sentence.findtext("text", "") for sentence in sentences)
            continue
        for number, sentence in enumerate(sentences):
            yield f"{review_id}{SENTENCE_MARK}{number}", sentence, sentence.findtext("text", "")
    if root.find(".//Review") is None:
        for number, sentence in enumerate(root.iter("sentence"), 1):
            yield sentence.get("id", str(number)), sentence, sentence.findtext("text", "")


def parse(source: Source) -> Iterator[tuple[int, Analysis]]:
    """A record per sentence, but for those marked out of scope, which nobody labelled."""
    for record_id, element, text in _records(tree(source)):
        labels = [label for label in element.iter() if label.tag in _LABELS]
        read = []
        for label in labels:
            with source.reading(line_of(label), record_id):
                read.append(_opinions(source, label, text, record_id))
        if len(read) == len(labels) and (labels or element.get("OutOfScope") != "TRUE"):
            yield line_of(element), Analysis(record_id, text, None, _joined([o for found in read for o in found]))
