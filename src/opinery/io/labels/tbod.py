"""Reads the corpus of Cruz et al. (2013). Many of its files are not well-formed XML, so patterns do the parsing."""

import re
from pathlib import Path
from xml.etree import ElementTree

from opinery.domain.taxonomy import Feature, Taxonomy
from opinery.records import Analysis, Opinion, Span

_SENTENCE = re.compile(r'<sentence id="\d+">(.*?)</sentence>', re.DOTALL)
_TOKEN = re.compile(r"(\S+)\((\d+)\)(?=\s|$)")
_OPINION = re.compile(r"<opinion ([^>]*)/>")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


def _span(text: str, tokens: dict[str, tuple[int, int]], numbers: str) -> Span | None:
    """From the first listed token to the last, as the listed ones need not be adjacent."""
    listed = [tokens[number] for number in re.findall(r"\d+", numbers) if number in tokens]
    return Span.of(text, min(listed)[0], max(listed)[1]) if listed else None


def read_review(path: Path) -> Analysis:
    """A review with one sentence a line. Each `feature` is a bare name from the domain's taxonomy."""
    text = ""
    opinions = []
    for sentence in _SENTENCE.findall(path.read_text(encoding="utf-8")):
        tokens = {}
        for word, number in _TOKEN.findall(_OPINION.sub("", sentence)):
            tokens[number] = len(text), len(text) + len(word)
            text += word.replace("_", " ") + " "
        text = text[:-1] + "\n" if tokens else text
        for attributes in _OPINION.findall(sentence):
            label = dict(_ATTRIBUTE.findall(attributes))
            opinions.append(
                Opinion(
                    aspect=_span(text, tokens, label.get("featWords", "")),
                    opinion=_span(text, tokens, label["opWords"]),
                    feature=label["feature"],
                    polarity="positive" if label["polarity"] == "+" else "negative",
                )
            )
    return Analysis(path.stem, text, "en", tuple(opinions))


def read_reviews(folder: Path) -> list[Analysis]:
    """All reviews of one domain, by id."""
    return [read_review(path) for path in sorted(folder.glob("[0-9]*.xml"), key=lambda path: int(path.stem))]


def read_taxonomy(folder: Path) -> Taxonomy:
    """The domain's taxonomy, with its feature words."""

    def feature(element: ElementTree.Element) -> Feature:
        words = tuple(word for word in element.get("featWords", "").split(",") if word)
        return Feature(element.attrib["name"], words, features=tuple(feature(child) for child in element))

    return Taxonomy(feature(ElementTree.parse(folder / "featureTaxonomy.xml").getroot()[0]))
