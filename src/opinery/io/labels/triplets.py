"""Reads the triplet files of ASTE-V2 and DMASTE: `tokens####[(aspect, opinion, polarity), ...]`."""

import ast
import re
from pathlib import Path

from opinery.records import Analysis, Opinion, Polarity, Span

_POLARITIES: dict[str, Polarity] = {"POS": "positive", "NEG": "negative", "NEU": "neutral"}


def _span(text: str, tokens: list[tuple[int, int]], indices: list[int]) -> Span | None:
    # ASTE lists every index and DMASTE the first and last, so the two ends serve both. DMASTE's -1 is "implicit".
    return Span.of(text, tokens[indices[0]][0], tokens[indices[-1]][1]) if indices[0] >= 0 else None


def read_triplets(path: Path) -> list[Analysis]:
    """A record per line, with the line's number as its id."""
    labelled = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        text, triplets = line.split("####")[:2]
        tokens = [token.span() for token in re.finditer(r"\S+", text)]
        opinions = tuple(
            Opinion(
                aspect=_span(text, tokens, aspect), opinion=_span(text, tokens, opinion), polarity=_POLARITIES[sign]
            )
            for aspect, opinion, sign in ast.literal_eval(triplets)
        )
        labelled.append(Analysis(str(number), text, "en", opinions))
    return labelled
