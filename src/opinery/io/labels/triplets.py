"""Reads the triplet files of ASTE-V2 and DMASTE: `tokens####[(aspect, opinion, polarity), ...]`."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from opinery.io.labels.source import MisfitError, Source, polarity, read_strictly, token_span
from opinery.records import Analysis, Opinion, Span

SIGNATURE = re.compile(r"####\s*\[")
_LINE = re.compile(r"(.*)####\s*(\[.*\])\s*(?:####.*)?")


def _span(text: str, indices: list[int]) -> Span | None:
    # ASTE lists every index and DMASTE the first and last, so the two ends serve both. DMASTE's -1 is "implicit".
    return token_span(text, indices[0], indices[-1]) if indices[0] >= 0 else None


def _review(number: int, line: str) -> Analysis:
    try:
        [(text, triplets)] = _LINE.findall(line)
        opinions = tuple(
            Opinion(aspect=_span(text, aspect), opinion=_span(text, words), polarity=polarity(sign))
            for aspect, words, sign in ast.literal_eval(triplets)
        )
    except (ValueError, SyntaxError, TypeError, LookupError, RecursionError):
        raise MisfitError("the line is not of the form text####[([1], [3, 4], 'POS')]") from None
    return Analysis(str(number), text, "en", opinions)


def parse(source: Source) -> Iterator[tuple[int, Analysis]]:
    """A record per line, with the line's number as its id."""
    for number, line in source.lines():
        with source.reading(number, str(number)):
            yield number, _review(number, line)


def read_triplets(path: Path) -> list[Analysis]:
    """The file's reviews. A label that does not fit its text is an error."""
    return read_strictly(path, parse)
