"""The stages that propose opinions from the resources (Cruz et al. 2013, section 3.3.1).

A draft leaves them with its evidence and a rough confidence. A row with the probability or precision 0 forbids it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from opinery.syntax.parsing import Parsed, Sentence
from opinery.syntax.patterns import shapes
from opinery.syntax.patterns.resources import (
    AROUND_CUE,
    BETWEEN,
    LABELS,
    TO_OPINION,
    Cue,
    Entry,
    Pattern,
    Patterns,
    nearest,
)
from opinery.syntax.patterns.weighing import CUE, GUESSED, IN_FEATURE, LEXICON, LINKED, WORD, log_odds
from opinery.syntax.phrasebook import Phrasebook
from opinery.syntax.pipeline import Draft, Phrase

UNLISTED = 0.02  # The precision of a path, or of the words between, that has no row.
_UNTELLING = 0.5  # That of any other pattern without a row.
_WORTH_WEIGHING = 0.05


def nearness(path: Pattern | None, between: Pattern | None) -> float:
    """How closely a term is tied to a feature word: the mean precision of the two patterns."""
    return sum(row.precision if row else UNLISTED for row in (path, between)) / 2


def _evidence(rows: Mapping[str, Pattern | None], origin: str, **probabilities: float) -> list[tuple[str, float]]:
    """The log-odds of each row; nothing if one forbids."""
    for kind, row in rows.items():
        probabilities[kind] = row.precision if row else UNLISTED if kind in (TO_OPINION, BETWEEN) else _UNTELLING
    if not all(probabilities.values()):
        return []
    guessed = origin not in (LABELS, "")  # A row that the user wrote has no origin.
    return [*((name, log_odds(figure)) for name, figure in probabilities.items()), (GUESSED, guessed)]


class LinkOpinions:
    """A stage that adds, for each draft with only an aspect, one for each lexicon term that a pattern leads to."""

    def __init__(self, lexicon: Phrasebook[Entry], patterns: Patterns) -> None:
        self._lexicon, self._patterns = lexicon, patterns

    def _linked(self, sentence: Sentence, draft: Draft, aspect: Phrase, term: Phrase, entry: Entry) -> Iterator[Draft]:
        rows = self._patterns.each(shapes.link(sentence, aspect, term), draft.feature)
        near = nearness(rows.get(TO_OPINION), rows.get(BETWEEN))
        if near < _WORTH_WEIGHING:
            return
        rows |= self._patterns.each(shapes.beside(sentence, term), draft.feature)
        if evidence := _evidence(rows, entry.origin, **{WORD: draft.confidence, LEXICON: entry.probability}):
            reasons = entry.reason("link", "probability"), *(row.reason() for row in rows.values() if row)
            yield draft.changed(*reasons, opinion=term, confidence=near * entry.probability, evidence=tuple(evidence))

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        terms = cache(lambda sentence: list(self._lexicon.find(review, sentence, nested=True)))
        return drafts + [
            linked
            for draft in drafts
            if draft.aspect and not draft.opinion
            for term, entries in terms(draft.aspect.sentence)
            if (entry := nearest(entries, draft.feature))
            for linked in self._linked(review.sentences[term.sentence], draft, draft.aspect, term, entry)
        ]


class SpotCues:
    """A stage that adds a draft without an aspect for each cue. It notes what earlier drafts make of the same words."""

    def __init__(self, cues: Iterable[Cue], patterns: Patterns, language: str) -> None:
        self._cues, self._patterns = Phrasebook(((cue.term, cue) for cue in cues), language), patterns

    def _drafts(self, sentence: Sentence, term: Phrase, cues: Sequence[Cue], earlier: list[Draft]) -> Iterator[Draft]:
        places = term.places
        linked = max(
            (draft.confidence for draft in earlier if draft.opinion and places & draft.opinion.places), default=0
        )
        named = any(draft.aspect and places & draft.aspect.places for draft in earlier)
        spelt = {AROUND_CUE: shapes.around(sentence, term)} | shapes.beside(sentence, term)
        for cue in {cue.feature: cue for cue in cues}.values():
            rows = self._patterns.each(spelt, cue.feature)
            if evidence := _evidence(rows, cue.origin, **{CUE: cue.probability}):
                yield Draft(
                    opinion=term,
                    feature=cue.feature or None,
                    confidence=cue.probability,
                    evidence=(*evidence, (LINKED, linked), (IN_FEATURE, named)),
                    because=(cue.reason(), *(row.reason() for row in rows.values() if row)),
                )

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        earlier: list[list[Draft]] = [[] for _ in review.sentences]
        for draft in drafts:
            if draft.aspect:
                earlier[draft.aspect.sentence].append(draft)
        return drafts + [
            draft
            for number, sentence in enumerate(review.sentences)
            for term, cues in self._cues.find(review, number, nested=True)
            for draft in self._drafts(sentence, term, cues, earlier[number])
        ]
