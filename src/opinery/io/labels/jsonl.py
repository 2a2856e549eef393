"""Reads labels in the format of `opinery extract`."""

import json
from pathlib import Path

from opinery.errors import OpineryError
from opinery.records import POLARITIES, Analysis, Opinion


def _analysis(line: str, number: int) -> Analysis:
    fields = json.loads(line)
    text = fields["text"]
    opinions = tuple(Opinion.from_dict(opinion) for opinion in fields.get("opinions", ()))
    for opinion in opinions:
        if opinion.polarity not in POLARITIES:
            raise ValueError(f"the polarity '{opinion.polarity}' is none of {', '.join(POLARITIES)}")
        for span in filter(None, (opinion.aspect, opinion.opinion, opinion.subject_span, *opinion.aspect_of)):
            if text[span.start : span.end] != span.text:
                raise ValueError(f"{span.text!r} is not at {span.start} to {span.end} of the text")
    return Analysis(str(fields.get("id", number)), text, fields.get("language"), opinions, fields.get("skipped"))


def read_jsonl(path: Path) -> list[Analysis]:
    """A record per line. A label that does not fit its text is an error."""
    labelled = []
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                labelled += [_analysis(line, number)] if line.strip() else []
            except (ValueError, KeyError, TypeError) as error:
                cause = f"it has no {error}" if isinstance(error, KeyError) else error
                raise OpineryError(f"{path}, line {number} is not a label: {cause}. Correct or remove it.") from None
    return labelled
