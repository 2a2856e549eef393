"""Packs a review's sentences into the windows that the encoder reads in one pass.

A short review is one window, so the encoder itself sees the aspect or the rival product of an earlier sentence.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opinery.text.sentences import Word

PACKED_WORDS = 48
LONGEST_SENTENCE = 64
_LONGEST_CONTEXT = 24
_FRAGMENT = 5
_POINTS_BACK = frozenset({"it", "they", "its", "these", "both"})
_CLAUSE_ENDS = frozenset({",", ";", ":", "-", ".", "but", "and", "so", "because"})
_STOPS = frozenset(".!?:,;")


class Window(NamedTuple):
    """Words read together. The first `context` of them only repeat the window before, and yield no opinion."""

    words: list[Word]
    context: int = 0


def _parts(sentence: list[Word]) -> Iterator[list[Word]]:
    """A sentence that is too long comes in parts, cut at the end of a clause where there is one."""
    start = 0
    while len(sentence) - start > LONGEST_SENTENCE:
        limit = start + PACKED_WORDS
        clause_ends = (i for i in range(limit, start + PACKED_WORDS // 2, -1) if sentence[i].form in _CLAUSE_ENDS)
        cut = next(clause_ends, limit)
        cut += not sentence[cut].form.isalpha()
        yield sentence[start:cut]
        start = cut
    yield sentence[start:]


def _needs_context(sentence: list[Word]) -> bool:
    return len(sentence) <= _FRAGMENT or sentence[0].form.lower().partition("'")[0] in _POINTS_BACK


def windows(sentences: Sequence[list[Word]]) -> Iterator[Window]:
    """Windows that hold every word once, context aside."""
    window = Window([])
    previous: list[Word] = []
    for sentence in sentences:
        for part in _parts(sentence):
            if previous and len(window.words) + len(part) > PACKED_WORDS:
                yield window
                repeat = _needs_context(part) and len(previous) <= _LONGEST_CONTEXT
                window = Window(previous.copy(), len(previous)) if repeat else Window([])
            if window.words and window.words[-1].form not in _STOPS:
                # A line end is invisible to the tokenizer, so it is shown a full stop that has no width.
                window.words.append(Word(".", window.words[-1].end, window.words[-1].end))
            window.words.extend(part)
            previous = part
    if previous:
        yield window
