"""The model-labelled corpus, and the training text that is left once every test sentence is taken out."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from opinery.io.labels.jsonl import read_jsonl
from opinery.records import Analysis, Opinion, Span
from opinery.text.sentences import split
from recipes import sources

FOLDER = Path(__file__).with_name("corpus")
Part = Literal["train", "finish", "dev", "test"]  # Only the student's last step learns from "finish".
documents = cache(sources.documents)


def written(part: Part, language: str = "en") -> list[Analysis]:
    """Model-written, model-labelled reviews."""
    name = f"written-{part}.jsonl" if language == "en" else f"written-{language}-{part}.jsonl"
    return [replace(review, language=language) for review in read_jsonl(FOLDER / name)]


def _with_text(value: Any, text: str) -> Any:
    if isinstance(value, list) and value and isinstance(value[0], int):
        return Span.of(text, *value).to_dict()
    return [_with_text(item, text) for item in value] if isinstance(value, list) else value


def _passage_lines(part: Part) -> list[dict[str, Any]]:
    with (FOLDER / f"passages-{part}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def passages(data: Path, part: Part) -> list[Analysis]:
    """Passages of the public sets, model-labelled. The corpus holds only offsets, so their text comes from `data`."""
    labelled = []
    for line in _passage_lines(part):
        text = documents(data)[line["key"]][1].text[line["start"] : line["end"]]
        labels = ({name: _with_text(value, text) for name, value in label.items()} for label in line["opinions"])
        labelled.append(Analysis(f"{line['source']}-{line['key']}", text, "en", tuple(map(Opinion.from_dict, labels))))
    return labelled


def labelled(data: Path, part: Part) -> list[Analysis]:
    return written(part) + passages(data, part)


def _sentences(text: str, language: str) -> Iterator[Span]:
    return (Span.of(text, sentence[0].start, sentence[-1].end) for sentence in split(text, language))


@cache
def _held_out(data: Path, language: str) -> set[str]:
    parts: tuple[Part, ...] = "dev", "test"
    ours = (labelled(data, part) if language == "en" else written(part, language) for part in parts)
    texts = [*sources.test_texts(data, language), *(review.text for part in ours for review in part)]
    return {sources.normalised(sentence.text) for text in texts for sentence in _sentences(text, language)} - {""}


def without_test_sentences(review: Analysis, data: Path) -> Analysis:
    """Blanks each sentence that stands in a dev or test set, and drops the labels that touch it."""
    text, opinions, language = review.text, review.opinions, review.language or "en"
    for sentence in _sentences(review.text, language):
        if sources.normalised(sentence.text) in _held_out(data, language):
            text = text[: sentence.start] + "\n" * len(sentence.text) + text[sentence.end :]
            opinions = tuple(label for label in opinions if not (label.opinion and label.opinion.overlaps(sentence)))
    return replace(review, text=text, opinions=opinions)
