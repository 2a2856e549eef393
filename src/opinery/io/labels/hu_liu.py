"""Reads the customer reviews of Hu & Liu (2004): `feature[+2], other[-1][u]##sentence`, with `[t]` before a review."""

import re
from collections.abc import Iterator

from opinery.io.labels.source import MisfitError, Source, occurrences, polarity
from opinery.records import Analysis, Opinion, Span
from opinery.scoring import SENTENCE_MARK

SIGNATURE = re.compile(r"\[[+-][123]\](?:\[\w+\])*[ ,]*##")
# The published files have slips such as "[+2}" and "(cs)", whose meaning is plain.
_LABEL = re.compile(r"([^,\[\]{}]*?)\s*((?:[\[{]?[+-]\d?[\]}]|[\[{][+-]?\d[\]}]?|[\[(](?:u|p|s|cc|cs)[\])]|\])+)")
_GRADE = re.compile(r"([+-])(\d?)")
_TITLE = re.compile(r"[\s*]*\[t\]")
_STRENGTHS = {"1": 0.45, "2": 0.7, "3": 0.95}  # Plain, strong and extreme in docs/labelling.md.


def _aspect(name: str, text: str) -> Span | None:
    """The first mention, with its ending: the label "picture" stands for "pictures" too."""
    for found in occurrences(text, name):
        if word := re.compile(rf"(?<!\w){re.escape(found.text)}\w*").match(text, found.start):
            return Span.of(text, *word.span())
    return None


def _opinions(head: str, text: str) -> Iterator[Opinion]:
    if rest := _LABEL.sub("", head).strip(", "):
        raise MisfitError(f"{rest!r} has no grade such as [+2] or [-1]")
    for written, tags in _LABEL.findall(head):
        name, grade = written.strip(), _GRADE.search(tags)
        if grade:
            yield Opinion(
                aspect=None if "[u]" in tags or "[p]" in tags else _aspect(name, text),
                feature=name or None,
                polarity=polarity(grade[1]),
                strength=_STRENGTHS.get(grade[2]),
            )
        elif name:  # Without a name it is a mark on the sentence, as [s] for a suggestion.
            raise MisfitError(f"{written + tags!r} has no sign, as in [+2] or [-1]")


def parse(source: Source) -> Iterator[tuple[int, Analysis]]:
    """A record per sentence. Titles were not labelled, so they give none."""
    review = sentence = 0
    titled = any(_TITLE.match(line) for _, line in source.lines())
    for number, line in source.lines():
        if _TITLE.match(line):
            review, sentence = review + 1, 0
        elif not line.startswith("*"):
            name = source.path.stem
            record_id = f"{name}-{review}{SENTENCE_MARK}{sentence}" if titled else f"{name}-{number}"
            sentence += 1
            with source.reading(number, record_id):
                head, mark, text = line.partition("##")
                if not mark:
                    raise MisfitError("the line has no ## before its sentence")
                yield number, Analysis(record_id, text.strip(), "en", tuple(_opinions(head, text.strip())))
