"""The stages that propose opinions from the resources (Cruz et al. 2013, section 3.3.1).

A row whose probability or precision is 0 forbids what it matches.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from opinery.syntax.parsing import Parsed, Sentence
from opinery.syntax.patterns import shapes
from opinery.syntax.patterns.resources import AROUND_CUE, BETWEEN, LABELS, TO_OPINION, Cue, Entry, Patterns, nearest
from opinery.syntax.patterns.weighing import CUE, GUESSED, IN_FEATURE, LEXICON, LINKED, WORD, log_odds
from opinery.syntax.phrasebook import Phrasebook
from opinery.syntax.pipeline import Draft, Phrase

UNLISTED = 0.02  # The precision of a path or a run of words that has no row.
BESIDE = 0.25  # A term stands beside a feature word when the mean precision of those two is above this.
_WORTH_WEIGHING = 0.05
_UNTELLING = 0.3  # The precision of a role, or of a cue's surroundings, that has no row.


def _is_guess(origin: str) -> bool:
    """A row that the user wrote has no origin."""
    return origin not in (LABELS, "")


class LinkOpinions:
    """A stage that adds, for each draft with only an aspect, one for each lexicon term that a pattern leads to."""

    def __init__(self, lexicon: Phrasebook[Entry], patterns: Patterns) -> None:
        self._lexicon, self._patterns = lexicon, patterns

    def _linked(self, sentence: Sentence, draft: Draft, aspect: Phrase, term: Phrase, entry: Entry) -> Iterator[Draft]:
        spelt = shapes.link(sentence, aspect, term)
        rows = {kind: self._patterns.find(kind, spellings, draft.feature) for kind, spellings in spelt.items()}
        found = {TO_OPINION: UNLISTED, BETWEEN: UNLISTED} | {kind: row.precision for kind, row in rows.items() if row}
        figures = dict.fromkeys(rows, _UNTELLING) | found | {WORD: draft.confidence, LEXICON: entry.probability}
        nearness = (found[TO_OPINION] + found[BETWEEN]) / 2
        if nearness >= _WORTH_WEIGHING and all(figures.values()):
            evidence = [(name, log_odds(figure)) for name, figure in figures.items()]
            yield draft.changed(
                *(row.reason() for row in rows.values() if row),
                entry.reason("link", "probability"),
                opinion=term,
                confidence=nearness,
                evidence=(*evidence, (GUESSED, _is_guess(entry.origin))),
            )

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
        links = [draft.confidence for draft in earlier if draft.opinion and places & draft.opinion.places]
        named = any(draft.aspect and places & draft.aspect.places for draft in earlier)
        row = self._patterns.find(AROUND_CUE, shapes.around(sentence, term))
        precision = row.precision if row else _UNTELLING
        for cue in {cue.feature: cue for cue in cues}.values():
            if cue.probability and precision:
                yield Draft(
                    opinion=term,
                    feature=cue.feature or None,
                    confidence=cue.probability,
                    evidence=(
                        (CUE, log_odds(cue.probability)),
                        (AROUND_CUE, log_odds(precision)),
                        (LINKED, max(links, default=0)),
                        (IN_FEATURE, named),
                        (GUESSED, _is_guess(cue.origin)),
                    ),
                    because=(cue.reason(), row.reason()) if row else (cue.reason(),),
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
