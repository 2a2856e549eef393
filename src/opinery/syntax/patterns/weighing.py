"""Sums a draft's evidence into its confidence. The paper has a threshold for each resource; one sum does better."""

import math
from collections.abc import Iterable, Mapping, Sequence

from opinery.records import Reason
from opinery.syntax.filters import unreal_marker
from opinery.syntax.parsing import Parsed
from opinery.syntax.patterns.resources import AFTER, AROUND_CUE, BEFORE, BETWEEN, ROLE, TO_OPINION, Parameter
from opinery.syntax.pipeline import Draft, Phrase

THRESHOLD, JOIN_PRECISION, SPECIAL_PRECISION = (
    "least confidence",
    "least precision to join",
    "least precision to modify",
)
WORD, LEXICON, CUE = "feature word", "lexicon", "cue"
GUESSED, LINKED, IN_FEATURE = "guessed term", "linked to a feature word", "inside a feature word"
BASE, UNREAL, LENGTH, OPENING, CAPITAL, PHRASE = (
    "base",
    "condition or question",
    "sentence length",
    "opening sentences",
    "capital letter",
    "several words",
)
PROBABILITIES = WORD, LEXICON, CUE, TO_OPINION, BETWEEN, ROLE, AROUND_CUE, BEFORE, AFTER
OTHERS = "other opinions in the sentence"
_CONTEXT = {
    BEFORE: 0.3,
    AFTER: 0.3,
    OTHERS: 0.0,
    BASE: 0.0,
    GUESSED: 0.0,
    UNREAL: -1.0,
    LENGTH: 0.0,
    OPENING: 0.0,
    CAPITAL: 0.0,
    PHRASE: 0.0,
}
# Where tuning starts from, and what it stays near when there are few labels.
WEIGHTS = {
    "explicit": {WORD: 0.5, LEXICON: 0.7, TO_OPINION: 0.5, BETWEEN: 0.5, ROLE: 0.2, **_CONTEXT},
    "implicit": {CUE: 1.0, AROUND_CUE: 0.5, LINKED: -1.0, IN_FEATURE: -1.0, **_CONTEXT},
}
DEFAULTS = {THRESHOLD: 0.35, JOIN_PRECISION: 0.6, SPECIAL_PRECISION: 0.5} | {
    f"{kind}: {name}": weight for kind, weights in WEIGHTS.items() for name, weight in weights.items()
}
_SUREST = 0.999
_USUAL_LENGTH = 15
_OPENING = 5


def parameters(rows: Iterable[Parameter]) -> dict[str, Parameter]:
    """Every threshold and weight, with its default where no row gives it."""
    return {row.name: row for row in (*(Parameter(*each, "default") for each in DEFAULTS.items()), *rows)}


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))


def kind_of(draft: Draft) -> str:
    return "explicit" if draft.aspect else "implicit"


def _context(review: Parsed, opinion: Phrase, likely: Sequence[Mapping[int, float]]) -> tuple[tuple[str, float], ...]:
    head = opinion.head
    return (
        (BASE, 1),
        (UNREAL, unreal_marker(review, opinion) is not None),
        (LENGTH, math.log(len(review.sentences[opinion.sentence].tokens) / _USUAL_LENGTH)),
        (OPENING, opinion.sentence < _OPENING),
        (CAPITAL, head.index > 0 and review.text[head.start].isupper()),
        (PHRASE, len(opinion.tokens) > 1),
        (OTHERS, math.log1p(sum(share for index, share in likely[opinion.sentence].items() if index != head.index))),
    )


class Weigh:
    """A stage that sets `confidence` to the logistic function of the weighted evidence, and drops what is too unsure.

    It adds the evidence that the sentence itself gives.
    """

    def __init__(self, settings: Iterable[Parameter]) -> None:
        self._rows = parameters(settings)

    def _weighed(self, draft: Draft, evidence: tuple[tuple[str, float], ...]) -> Draft | None:
        kind, least = kind_of(draft), self._rows[THRESHOLD]
        terms = [
            (name, row, row.value * value) for name, value in evidence if (row := self._rows.get(f"{kind}: {name}"))
        ]
        confidence = (1 + math.tanh(sum(term for *_, term in terms) / 2)) / 2
        if confidence < least.value:
            return None
        reasons = [Reason("weigh", row.source, f"{name}: {term:+.2f}") for name, row, term in terms if term]
        passed = Reason("filter", least.source, f"confidence {confidence:.3f} is at least {least.value:g}")
        return draft.changed(*reasons, passed, confidence=confidence, evidence=evidence)

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        proposed = [(draft, draft.opinion) for draft in drafts if draft.opinion]
        likely: list[dict[int, float]] = [{} for _ in review.sentences]  # The best rough confidence of each word.
        for draft, opinion in sorted(proposed, key=lambda each: each[0].confidence):
            likely[opinion.sentence][opinion.head.index] = draft.confidence
        weighed = (self._weighed(draft, draft.evidence + _context(review, words, likely)) for draft, words in proposed)
        return list(filter(None, weighed))
