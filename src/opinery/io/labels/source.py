"""A label file as text, and what is wrong in it: the part that all label readers share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from opinery.errors import OpineryError
from opinery.io.reviews.files import open_bytes, open_text
from opinery.records import Analysis, Polarity, Span

ProblemKind = Literal["bad label", "bad offsets", "unknown feature", "not read"]
LEFT_OUT = "The review is left out until you correct this."
_POLARITIES: dict[str, Polarity] = {
    **dict.fromkeys(("positive", "pos", "+"), "positive"),
    **dict.fromkeys(("negative", "neg", "-"), "negative"),
    **dict.fromkeys(("neutral", "neu"), "neutral"),
}


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a review or a label stands."""

    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}"


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that could not be read as written. The message gives the cause, what became of it, and the fix."""

    kind: ProblemKind
    message: str
    origin: Origin
    review_id: str | None = None

    def __str__(self) -> str:
        return f"{self.origin}: {self.message}"


class MisfitError(Exception):
    """A label that cannot be used. Its message is the cause."""

    def __init__(self, cause: str, kind: ProblemKind = "bad label") -> None:
        super().__init__(cause)
        self.kind = kind


@dataclass(frozen=True)
class Source:
    """One file, and the problems found in it so far."""

    path: Path
    text: str
    problems: list[Problem] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> Source:
        try:
            with open_bytes(path) as file, open_text(file, None) as text:
                return cls(path, re.sub(r"\r\n?", "\n", text.read()))
        except OpineryError:
            raise OpineryError(f"{path} is not text in a known encoding. Save it as UTF-8.") from None
        except (OSError, EOFError) as error:
            cause = getattr(error, "strerror", None) or error
            raise OpineryError(f"{path} cannot be read ({cause}). Give a label file or a folder of them.") from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        return ((number, line) for number, line in enumerate(self.text.split("\n"), 1) if line.strip())

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def report(self, kind: ProblemKind, message: str, line: int, review_id: str | None = None) -> None:
        self.problems.append(Problem(kind, message, Origin(self.path, line), review_id))

    @contextmanager
    def reading(self, line: int, review_id: str | None = None) -> Iterator[None]:
        """Reports a misfit and leaves its whole review out: without that label it would teach "no opinion here"."""
        try:
            yield
        except MisfitError as misfit:
            self.report(misfit.kind, f"{misfit}. {LEFT_OUT}", line, review_id)

    def located(self, text: str, words: str, start: int, end: int, line: int, review_id: str) -> Span:
        """The span of `words`. Wrong offsets are reported, and corrected if the words stand only once in the text."""
        if 0 <= start < end <= len(text) and text[start:end] == words:
            return Span(words, start, end)
        cause = f"{words!r} is not at {start} to {end} of the text"
        found = occurrences(text, words)
        if len(found) != 1:
            raise MisfitError(cause, "bad offsets")
        fix = f"It is read at {found[0].start} to {found[0].end}; write these offsets."
        self.report("bad offsets", f"{cause}. {fix}", line, review_id)
        return found[0]


Parser = Callable[[Source], Iterator[tuple[int, Analysis]]]  # Gives each review with its line.


def read_strictly(path: Path, parse: Parser) -> list[Analysis]:
    """The reviews of a file in which any problem is an error."""
    source = Source.read(path)
    reviews = [review for _, review in parse(source)]
    if source.problems:
        raise OpineryError(str(source.problems[0]))
    return reviews


def polarity(name: object) -> Polarity:
    if found := _POLARITIES.get(str(name).strip().lower()):
        return found
    named = "a label has no polarity" if name is None else f"the polarity {name!r} is unknown"
    raise MisfitError(f"{named} (write positive, negative or neutral)")


def occurrences(text: str, words: str) -> list[Span]:
    """Where the words stand: as whole words, else in another case, else inside other words, as Japanese needs."""
    escaped = r"\s+".join(map(re.escape, words.split()))
    for pattern in (rf"(?<!\w){escaped}(?!\w)", rf"(?i)(?<!\w){escaped}(?!\w)", escaped):
        if escaped and (found := [Span.of(text, *match.span()) for match in re.finditer(pattern, text)]):
            return found
    return []


def token_span(text: str, first: int, last: int) -> Span:
    """From one space-separated token to another, both included and counted from 0."""
    tokens = [token.span() for token in re.finditer(r"\S+", text)]
    if not 0 <= first <= last < len(tokens):
        raise MisfitError(f"a text of {len(tokens)} tokens has no tokens {first} to {last}", "bad offsets")
    return Span.of(text, tokens[first][0], tokens[last][1])
