"""Reads the triplet files of ASTE-V2 and DMASTE: `tokens####[(aspect, opinion, polarity), ...]`.

M-ABSA has the same layout, with `[aspect's words, category, polarity]`.
"""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from opinery.io.labels.source import MisfitError, Source, occurrences, polarity, read_strictly, token_span
from opinery.records import Analysis, Opinion, Span

SIGNATURE = re.compile(r"####\s*\[")
_WORDS_FOR_INDICES = re.compile(r"""####\s*\[[\[(]['"]""")
_LINE = re.compile(r"(.*)####\s*(\[.*\])\s*(?:####.*)?")


def _span(text: str, indices: list[int]) -> Span | None:
    # ASTE lists every index and DMASTE the first and last, so the two ends serve both. DMASTE's -1 is "implicit".
    return token_span(text, indices[0], indices[-1]) if indices[0] >= 0 else None


def _opinion(text: str, aspect: Any, second: Any, sign: Any) -> Opinion:
    if not isinstance(aspect, str):
        return Opinion(aspect=_span(text, aspect), opinion=_span(text, second), polarity=polarity(sign))
    found = [None] if aspect == "NULL" else occurrences(text, aspect)
    if not found:
        raise MisfitError(f"{aspect!r} is not in the text", "bad offsets")
    return Opinion(aspect=found[0], feature="#".join(str.split(second, maxsplit=1)), polarity=polarity(sign))


def _review(number: int, line: str, language: str | None) -> Analysis:
    try:
        [(text, triplets)] = _LINE.findall(line)
        opinions = tuple(_opinion(text, *triplet) for triplet in ast.literal_eval(triplets))
    except (ValueError, SyntaxError, TypeError, LookupError, RecursionError):
        raise MisfitError("the line is not of the form text####[([1], [3, 4], 'POS')]") from None
    return Analysis(str(number), text, language, opinions)


def parse(source: Source) -> Iterator[tuple[int, Analysis]]:
    """A record per line, with the line's number as its id."""
    language = None if _WORDS_FOR_INDICES.search(source.text) else "en"
    for number, line in source.lines():
        with source.reading(number, str(number)):
            yield number, _review(number, line, language)


def read_triplets(path: Path) -> list[Analysis]:
    """The file's reviews. A label that does not fit its text is an error."""
    return read_strictly(path, parse)
