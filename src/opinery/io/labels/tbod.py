"""Reads the corpus of Cruz et al. (2013). Many of its files are not well-formed XML, so patterns do the parsing."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from opinery.domain.taxonomy import Feature, Taxonomy
from opinery.errors import OpineryError
from opinery.io.labels.source import MisfitError, Source, polarity
from opinery.records import Analysis, Opinion, Span

SIGNATURE = re.compile(r"<review\b[^>]*>.*?<sentence\b", re.DOTALL)
TAXONOMY = "featureTaxonomy.xml"
_SENTENCE = re.compile(r'<sentence id="\d+">(.*?)</sentence>', re.DOTALL)
_TOKEN = re.compile(r"(\S+)\((\d+)\)(?=\s|$)")
_OPINION = re.compile(r"<opinion ([^>]*)/>")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


def _span(text: str, tokens: dict[str, tuple[int, int]], numbers: str) -> Span | None:
    """From the first listed token to the last, as the listed ones need not be adjacent."""
    listed = [tokens[number] for number in re.findall(r"\d+", numbers) if number in tokens]
    return Span.of(text, min(listed)[0], max(listed)[1]) if listed else None


def _opinion(label: dict[str, str], text: str, tokens: dict[str, tuple[int, int]]) -> Opinion:
    return Opinion(
        aspect=_span(text, tokens, label.get("featWords", "")),
        opinion=_span(text, tokens, label.get("opWords", "")),
        feature=label.get("feature"),
        polarity=polarity(label.get("polarity")),
    )


def parse(source: Source) -> Iterator[tuple[int, Analysis]]:
    """The file's one review, with one sentence a line. Each `feature` is a bare name from the domain's taxonomy."""
    review_id, text = source.path.stem, ""
    opinions = []
    labels = 0
    for sentence in _SENTENCE.finditer(source.text):
        tokens = {}
        for word, number in _TOKEN.findall(_OPINION.sub("", sentence[1])):
            tokens[number] = len(text), len(text) + len(word)
            text += word.replace("_", " ") + " "
        text = text[:-1] + "\n" if tokens else text
        for found in _OPINION.finditer(sentence[1]):
            labels += 1
            line, label = source.line_at(sentence.start(1) + found.start()), dict(_ATTRIBUTE.findall(found[1]))
            listed = re.findall(r"\d+", f"{label.get('featWords', '')},{label.get('opWords', '')}")
            if absent := [number for number in listed if number not in tokens]:
                message = f"the sentence has no token {absent[0]}. The label is read without it; correct the number."
                source.report("bad offsets", message, line, review_id)
            with source.reading(line, review_id):
                opinions.append(_opinion(label, text, tokens))
    with source.reading(1, review_id):
        if unread := len(re.findall(r"<opinion\b", source.text)) - labels:
            raise MisfitError(f"{unread} of its <opinion .../> tags are not closed, or lie outside a whole <sentence>")
        if len(opinions) == labels:
            yield 1, Analysis(review_id, text, "en", tuple(opinions))


def read_reviews(folder: Path) -> list[Analysis]:
    """All reviews of one domain, by id."""
    paths = sorted(folder.glob("[0-9]*.xml"), key=lambda path: int(path.stem))
    return [review for path in paths for _, review in parse(Source.read(path))]


def read_taxonomy(folder: Path) -> Taxonomy:
    """The domain's taxonomy, with its feature words."""

    def feature(element: ElementTree.Element) -> Feature:
        words = tuple(word for word in element.get("featWords", "").split(",") if word)
        return Feature(element.attrib["name"], words, features=tuple(feature(child) for child in element))

    try:
        return Taxonomy(feature(ElementTree.fromstring(Source.read(folder / TAXONOMY).text.lstrip())[0]))
    except (ElementTree.ParseError, LookupError) as error:
        cause = error if isinstance(error, ElementTree.ParseError) else "it needs a root, and each feature a name"
        raise OpineryError(f"{folder / TAXONOMY} is no taxonomy ({cause}). Correct it, or give --taxonomy.") from None
