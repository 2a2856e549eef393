"""Reads labels in the format of `opinery extract`, as it wrote them or as a person typed them."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from opinery.io.labels.source import LEFT_OUT, MisfitError, Source, occurrences, polarity, read_strictly
from opinery.io.reviews.grid import cell_text
from opinery.records import Analysis, Opinion, Span

SIGNATURE = re.compile(r'^[ \t\[]*\{\s*"', re.MULTILINE)
_VALUE = re.compile(r"[^\s,\[\]]")
_Locate = Callable[[str, int, int], Span]
_CHOICES = {"holder": ("writer", "other"), "subject": ("this", "other"), "negated": (False, True)}


def _typed(fields: dict[str, Any], key: str, kind: Any, expected: str) -> Any:
    value = fields.get(key)
    if value is not None and not isinstance(value, kind):
        raise MisfitError(f"'{key}' is {json.dumps(value, ensure_ascii=False)[:60]}, but must be {expected}")
    return cell_text(value) if isinstance(value, str) else value


def _span(given: Any, text: str, locate: _Locate) -> Span | None:
    """A span is its words, its offsets, or both."""
    if given is None or given == "":
        return None
    fields = given if isinstance(given, dict) else {"text": given}
    words = _typed(fields, "text", str, "the span's words in quotes")
    start, end = (_typed(fields, key, int, "a whole number") for key in ("start", "end"))
    if words is None:
        if start is None or end is None or not 0 <= start < end <= len(text):
            raise MisfitError(f"a text of {len(text)} characters has no span from {start} to {end}", "bad offsets")
        return Span.of(text, start, end)
    if start is not None:
        return locate(words, start, start + len(words) if end is None else end)
    found = occurrences(text, words)
    if len(found) > 1:
        starts = ", ".join(str(span.start) for span in found[:5])
        raise MisfitError(
            f"{words!r} stands {len(found)} times in the text (give its 'start': {starts})", "bad offsets"
        )
    if not found:
        raise MisfitError(f"{words!r} is not in the text", "bad offsets")
    return found[0]


def _opinion(fields: Any, text: str, locate: _Locate) -> Opinion:
    if not isinstance(fields, dict):
        raise MisfitError(f'the opinion {fields!r} is not an object such as {{"polarity": "positive"}}')
    given: dict[str, Any] = {key: _span(fields.get(key), text, locate) for key in ("aspect", "opinion", "subject_span")}
    chain = _typed(fields, "aspect_of", list, "a list of spans") or ()
    given["aspect_of"] = tuple(filter(None, (_span(span, text, locate) for span in chain)))
    for key in ("feature", "property"):
        given[key] = _typed(fields, key, str, "a name in quotes") or None
    for key in ("strength", "confidence"):
        given[key] = _typed(fields, key, int | float, "a number from 0 to 1")
        if not 0 <= (given[key] or 0) <= 1:
            raise MisfitError(f"'{key}' is {given[key]}, but must be a number from 0 to 1")
    for key, choices in _CHOICES.items():
        given[key] = fields.get(key)
        if given[key] not in (None, *choices):
            raise MisfitError(f"'{key}' is {given[key]!r}, but must be {' or '.join(map(json.dumps, choices))}")
    return Opinion(polarity=polarity(fields.get("polarity")), **{k: v for k, v in given.items() if v is not None})


def _records(source: Source) -> Iterator[tuple[int, Any]]:
    """Each value with its first line. As editors save them, they may be indented or stand in an array."""
    text, decoder = source.text, json.JSONDecoder(strict=False)
    line, start, end = 1, 0, 0
    while found := _VALUE.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = (
                f"{error.msg}: line {error.lineno}, column {error.colno}"
                if isinstance(error, json.JSONDecodeError)
                else error
            )
            source.report("bad label", f"this is not valid JSON ({cause}). {LEFT_OUT}", line)
            indent = start - text.rfind("\n", 0, start) - 1
            following = re.compile(rf"\n[ \t]{{0,{indent}}}(?=\S)(?![}}\]])").search(text, start)
            end = following.end() if following else len(text)
        else:
            yield line, value


def parse(source: Source) -> Iterator[tuple[int, Analysis]]:
    """A record per line, with the line's number as its id unless it has one."""
    on_line: Counter[int] = Counter()
    for number, fields in _records(source):
        on_line[number] += 1
        given = fields.get("id") if isinstance(fields, dict) else None
        review_id = str(given if given is not None else f"{number}.{on_line[number]}".removesuffix(".1"))
        with source.reading(number, review_id):
            if not isinstance(fields, dict) or (text := _typed(fields, "text", str, "the review in quotes")) is None:
                raise MisfitError("the line has no 'text'")
            locate = partial(source.located, text, line=number, review_id=review_id)
            opinions = tuple(_opinion(o, text, locate) for o in _typed(fields, "opinions", list, "a list") or ())
            language = _typed(fields, "language", str, 'a code such as "en"')
            # A review that the miner skipped has not been looked at, unless someone has labelled it since.
            if opinions or not fields.get("skipped"):
                yield number, Analysis(review_id, text, language, opinions)


def read_jsonl(path: Path) -> list[Analysis]:
    """The file's reviews, with features as written. A label that does not fit its text is an error."""
    return read_strictly(path, parse)
