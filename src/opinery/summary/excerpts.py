"""Cuts a short, readable quote out of a review."""

import re
from bisect import bisect_left
from typing import NamedTuple

from opinery.text import japanese
from opinery.text.markup import plain
from opinery.text.sentences import split

_REACH = 100  # The most characters quoted on either side of the opinion and its aspect.
_LONGEST_LINK = 160  # An aspect further away than this is left out of the quote.
_SHORTEST = 30
_ENDED = re.compile(r"[.!?。！？\n]")
_GAP = re.compile(r"[\s、。！？]")
_LAST_GAP = re.compile(r".*(?:(?= )|(?<=[、。！？]))", re.DOTALL)


def _density(text: str) -> float:
    """The characters that `text` needs for one of English."""
    return 0.5 if japanese.is_in(text) else 1


class Excerpt(NamedTuple):
    """A text as shown, in three parts. The offsets point into `quote`, which is open where it cuts a sentence."""

    before: str
    quote: str
    after: str
    open_start: bool
    open_end: bool
    aspect_start: int | None
    aspect_end: int | None
    opinion_start: int
    opinion_end: int

    @property
    def flaws(self) -> int:
        """0 for whole sentences that say more than a headline does."""
        return self.open_start + self.open_end + 2 * (len(self.quote) < _SHORTEST * _density(self.quote))


def excerpt(text: str, opinion: tuple[int, int], aspect: tuple[int, int] | None) -> Excerpt:
    """The sentences that hold `opinion` and `aspect`, or the words around them where those run long."""
    shown, origins = plain(text)
    spans = [[bisect_left(origins, edge) for edge in span] for span in (opinion, aspect) if span]
    if max(map(max, spans)) - min(map(min, spans)) > _LONGEST_LINK:
        del spans[1:]
    first, last = min(map(min, spans)), max(map(max, spans))
    reach = int(_REACH * _density(shown[first:last]))
    left, right = max(0, first - reach), min(len(shown), last + reach)
    if left and (gap := _GAP.search(shown, left, first)):
        left = gap.end()
    if right < len(shown):
        right = gap.end() if (gap := _LAST_GAP.match(shown, last, right)) else last
    # No sentence crosses a line end, so there is no need to split beyond one.
    left = max(left, shown.rfind("\n", left, first) + 1)
    right = last + len(shown[last:right].partition("\n")[0])
    sentences = [(left + words[0].start, left + words[-1].end) for words in split(shown[left:right])]
    start = max((opening for opening, _ in sentences if opening <= first), default=first)
    end = min((close for _, close in sentences if close >= last), default=last)
    # A sentence that reaches the edge of what was read may well go on.
    open_start = left > 0 and not shown[left:start].strip() and not _ENDED.search(shown, max(0, left - 3), left)
    open_end = right < len(shown) and not shown[end:right].strip() and not _ENDED.search(shown, end - 1, end + 1)
    (opinion_start, opinion_end), *named = [[edge - start for edge in span] for span in spans]
    aspect_start, aspect_end = named[0] if named else (None, None)
    parts = shown[:start], shown[start:end], shown[end:]
    return Excerpt(*parts, open_start, open_end, aspect_start, aspect_end, opinion_start, opinion_end)
