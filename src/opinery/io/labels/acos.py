"""Reads the quads of ACOS (Cai et al. 2021): the tokens, then `aspect CATEGORY polarity opinion` after each tab."""

import re
from collections.abc import Iterator

from opinery.io.labels.source import MisfitError, Source, token_span
from opinery.records import Analysis, Opinion, Polarity, Span

_QUAD = re.compile(r"(-?\d{1,6}),(-?\d{1,6}) (\S+) ([012]) (-?\d{1,6}),(-?\d{1,6})")
SIGNATURE = re.compile(rf'\t"?{_QUAD.pattern}')
_QUOTED = re.compile(r'"(?! )((?:[^"]|"")*)"')  # As a spreadsheet saves a cell. A quote that is a token has a space.
_POLARITIES: tuple[Polarity, ...] = ("negative", "neutral", "positive")


def _span(text: str, start: str, end: str) -> Span | None:
    """The end is exclusive, and -1 is "implicit"."""
    return token_span(text, int(start), int(end) - 1) if int(start) >= 0 else None


def _opinion(text: str, cell: str) -> Opinion:
    if not (quad := _QUAD.fullmatch(cell.strip('" '))):
        raise MisfitError(f"{cell[:60]!r} is not of the form '1,2 FOOD#QUALITY 2 4,5'")
    aspect, words = _span(text, quad[1], quad[2]), _span(text, quad[5], quad[6])
    return Opinion(aspect=aspect, opinion=words, feature=quad[3], polarity=_POLARITIES[int(quad[4])])


def parse(source: Source) -> Iterator[tuple[int, Analysis]]:
    """A record per line, with the line's number as its id."""
    for number, line in source.lines():
        text, *cells = line.split("\t")
        if quoted := _QUOTED.fullmatch(text):
            text = quoted[1].replace('""', '"')
        with source.reading(number, str(number)):
            if not cells and _QUAD.search(text):
                raise MisfitError("no tab stands between the text and its labels")
            yield number, Analysis(str(number), text, "en", tuple(_opinion(text, c) for c in cells if c.strip()))
