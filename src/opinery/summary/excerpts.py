"""Cuts a short, readable quote out of a review."""

import re
from bisect import bisect_left
from typing import NamedTuple

from opinery.text.markup import plain
from opinery.text.sentences import split

_REACH = 90  # The most characters quoted on either side of the opinion and its aspect.
_LONGEST_LINK = 160  # An aspect further away than this is left out of the quote.
_SHORTEST = 30  # A shorter sentence takes the next one along, if that is in reach.
_SPACE = re.compile(r"\s")


class Excerpt(NamedTuple):
    """A text as a reader sees it, in three parts. The offsets point into `quote`."""

    before: str
    quote: str
    after: str
    aspect_start: int | None
    aspect_end: int | None
    opinion_start: int
    opinion_end: int


def excerpt(text: str, opinion: tuple[int, int], aspect: tuple[int, int] | None) -> Excerpt:
    """The sentences that hold `opinion` and `aspect`, or the words around them where those run long."""
    shown, origins = plain(text)
    spans = [[bisect_left(origins, edge) for edge in span] for span in (opinion, aspect) if span]
    if max(map(max, spans)) - min(map(min, spans)) > _LONGEST_LINK:
        del spans[1:]
    first, last = min(map(min, spans)), max(map(max, spans))
    start, end = max(0, first - _REACH), min(len(shown), last + _REACH)
    if start and (space := _SPACE.search(shown, start, first)):
        start = space.end()
    if end < len(shown):
        end = max(shown.rfind(" ", last, end), last)
    sentences = [(start + words[0].start, start + words[-1].end) for words in split(shown[start:end])]
    start = max((opening for opening, _ in sentences if opening <= first), default=first)
    end = min((close for _, close in sentences if close >= max(last, start + _SHORTEST)), default=max(end, last))
    end = max(last, start + len(shown[start:end].rstrip()))
    (opinion_start, opinion_end), *named = [[edge - start for edge in span] for span in spans]
    aspect_start, aspect_end = named[0] if named else (None, None)
    return Excerpt(shown[:start], shown[start:end], shown[end:], aspect_start, aspect_end, opinion_start, opinion_end)
