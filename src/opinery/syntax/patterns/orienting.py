"""The stages that complete an opinion's words and decide its polarity (Cruz et al. 2013, section 3.3.1)."""

from dataclasses import dataclass
from statistics import fmean

from opinery.records import Reason
from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.syntax.patterns import shapes
from opinery.syntax.patterns.resources import TO_MORE, TO_SPECIAL, Entry, Patterns, nearest
from opinery.syntax.phrasebook import Phrasebook
from opinery.syntax.pipeline import Draft, Phrase
from opinery.syntax.special import by_rule


@dataclass(frozen=True)
class SpecialReach:
    """Whether a special expression applies: by its pattern's precision, and by the general rule if that has no row."""

    patterns: Patterns
    least: float

    def __call__(self, sentence: Sentence, special: Phrase, opinion: Phrase) -> Reason | None:
        if row := self.patterns.find(TO_SPECIAL, shapes.route(sentence, opinion.head, special.head)[:1]):
            return row.reason("modify") if row.precision >= self.least else None
        return by_rule(sentence, special, opinion)


@dataclass(frozen=True)
class JoinWords:
    """A stage that takes into an opinion's span the words that a precise pattern leads to from its term.

    The drafts come surest first. One whose term has become part of an earlier one is dropped.
    """

    patterns: Patterns
    least: float

    def _joined(self, review: Parsed, draft: Draft, opinion: Phrase) -> Draft:
        for token, spellings in shapes.neighbours(review.sentences[opinion.sentence], opinion, draft.aspect):
            row = self.patterns.find(TO_MORE, spellings, draft.feature)
            if row and row.precision >= self.least and token not in draft.modifiers:
                draft = draft.changed(row.reason(), modifiers=(*draft.modifiers, token))
        return draft

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        kept: list[Draft] = []
        taken: set[Token] = set()
        for draft in drafts:
            if draft.opinion and draft.opinion.head not in taken:
                kept.append(self._joined(review, draft, draft.opinion))
                taken.update(kept[-1].modifiers)
        return kept


@dataclass(frozen=True)
class OrientByLexicon:
    """A stage that sets `orientation` to the mean of the opinion's terms for its feature.

    It drops a draft that is left without a polarity, or whose terms have the probability 0.
    """

    lexicon: Phrasebook[Entry]

    def _oriented(self, draft: Draft, opinion: Phrase) -> Draft | None:
        found = (nearest(entries, draft.feature) for _, entries in self.lexicon.within(opinion))
        entries = [entry for entry in found if entry and entry.probability]
        orientation = fmean(entry.orientation for entry in entries) if entries else 0
        if not entries or not (orientation or draft.dominant):
            return None
        return draft.changed(*(entry.reason("orient", "orientation") for entry in entries), orientation=orientation)

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        return list(filter(None, (self._oriented(draft, draft.opinion) for draft in drafts if draft.opinion)))
