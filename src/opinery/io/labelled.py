"""The label file that the app writes. Lines that a change does not concern stay as they are, readable or not."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from opinery.domain.taxonomy import Taxonomy
from opinery.errors import OpineryError
from opinery.io.folder import digest
from opinery.io.labels import jsonl
from opinery.io.labels.features import FeatureNames
from opinery.io.labels.source import Origin, Source
from opinery.records import Analysis, Opinion, json_line

LABELS = "labels.jsonl"


@lru_cache(20_000)
def _parsed(line: str) -> tuple[Analysis | None, tuple[str, ...]]:
    source = Source(Path(LABELS), line)
    reviews = [review for _, review in jsonl.parse(source)]
    return next(iter(reviews), None), tuple(problem.message for problem in source.problems)


def labelled(review: Analysis, opinions: Sequence[Mapping[str, Any]]) -> Analysis:
    """The review with these labels, which are checked as those in a file are."""
    found, problems = _parsed.__wrapped__(json_line(review.to_dict() | {"opinions": opinions, "skipped": None}))
    if found is None or problems:
        raise OpineryError(f"A label is wrong: {problems[0].partition('. The review is left')[0]}.")
    return found


def _file(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")


class LabelFile:
    """`reviews` holds the labelled reviews by their text, which outlasts their ids and rows in a run.

    A feature that is written by its name alone is read as its path, and one that the taxonomy lacks as it is written.
    """

    def __init__(self, text: str, taxonomy: Taxonomy) -> None:
        self._lines = re.split(r"\r\n?|\n", text.rstrip("\r\n")) if text.strip() else []
        self._numbers: dict[str, int] = {}
        self._read: dict[int, Analysis] = {}
        self.problems: list[str] = []
        names = FeatureNames(taxonomy)

        def resolved(label: Opinion) -> Opinion:
            if label.feature is None or label.feature in taxonomy.features:
                return label
            return replace(label, feature=names.path(label.feature) or label.feature)

        for number, line in enumerate(self._lines):
            review, problems = _parsed(line)
            self.problems += [f"{LABELS}, line {number + 1}: {problem}" for problem in problems]
            if review:
                self._numbers[review.text] = number
                self._read[number] = replace(review, opinions=tuple(map(resolved, review.opinions)))
        self.reviews = {text: self._read[number] for text, number in self._numbers.items()}

    def origin(self, text: str) -> Origin:
        """Where the review stands, or will once it is saved."""
        return Origin(Path(LABELS), self._numbers.get(text, len(self._lines)) + 1)

    def version(self, text: str) -> str:
        """Changes whenever this review's labels do. It is empty while there are none."""
        return digest(self._lines[self._numbers[text]].encode()) if text in self._numbers else ""

    def with_review(self, text: str, review: Analysis | None) -> bytes:
        """The file with these labels for `text`, or with none."""
        lines = dict(enumerate(self._lines))
        for number in [number for number, earlier in self._read.items() if earlier.text == text]:
            del lines[number]
        if review:
            lines[self._numbers.get(text, len(self._lines))] = json_line(review.to_dict())
        return _file(lines[number] for number in sorted(lines))

    def with_features(self, choose: Callable[[Analysis, Opinion], str | None]) -> bytes | None:
        """The file with the feature that `choose` gives each label; None if that changes nothing."""
        lines = list(self._lines)
        for number, review in self._read.items():
            features = [choose(review, label) for label in review.opinions]
            if features != [label.feature for label in review.opinions]:
                fields = json.loads(lines[number], strict=False)
                for label, feature in zip(fields["opinions"], features, strict=True):
                    label["feature"] = feature
                lines[number] = json_line(fields)
        return None if lines == self._lines else _file(lines)
