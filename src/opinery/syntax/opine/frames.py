"""Fills the rest of an opinion's frame by rule: holder, subject, what its aspect belongs to, and the property."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from opinery.discover.candidates import THEME_OF
from opinery.domain.resources import ScaleRow
from opinery.syntax.grading import Grade
from opinery.syntax.opine.clues import Clues, term_of
from opinery.syntax.opine.nouns import wholes
from opinery.syntax.opine.phrases import subject
from opinery.syntax.opine.words import ROLES
from opinery.syntax.parsing import Parsed
from opinery.syntax.paths import ancestors
from opinery.syntax.pipeline import Draft, Phrase
from opinery.text.glosses import english
from opinery.text.terms import term

_VAGUE = ("", "overall", "quality")


@lru_cache(50_000)
def _theme(noun: str, language: str) -> str | None:
    """The property that a noun names, such as price for "cost"."""
    return THEME_OF.get(term(english(noun, language, noun=True)))


def grade(clues: Clues, scales: Iterable[ScaleRow]) -> Grade:
    """The stage that sets strength: by the domain's scales, else by the clues."""
    return Grade(clues.language, clues.strengths() | {row.term: row.strength for row in scales})


@dataclass(frozen=True)
class Frame:
    """A stage that leaves alone what an earlier one has set. `products` are the domain's own nouns for the whole.

    `properties` names the property that a word implies ("tiny" is about size), ahead of the clues. Without
    `by_rule`, an earlier stage has found what each aspect belongs to.
    """

    clues: Clues
    products: frozenset[str] = frozenset()
    properties: Mapping[str, str] = field(default_factory=dict)
    by_rule: bool = True

    def is_product(self, review: Parsed, noun: Phrase) -> bool:
        words = ROLES[review.language]
        if noun.head.lemma in words.products or not self.products.isdisjoint((noun.term, noun.head.lemma)):
            return True
        pointed = any(
            child.lemma in words.demonstratives for child in review.sentences[noun.sentence].children(noun.head.index)
        )
        return pointed and not _theme(noun.term, review.language)

    def _property(self, review: Parsed, draft: Draft, opinion: Phrase, whole: bool) -> str:
        """That of the aspect or the verb ("sounds great"), else that which the opinion word implies."""
        nouns = [draft.aspect.term, draft.aspect.head.lemma] if draft.aspect and not whole else []
        verbs = [token.lemma for token in draft.modifiers if token.pos == "VERB"]
        implied = self.properties.get(term_of(opinion, review.language), "")
        if implied in _VAGUE:
            implied = self.clues.of(draft, opinion).clue.property or self.clues.row(opinion.term, "").property
        named = next(filter(None, (_theme(word, review.language) for word in nouns + verbs)), None)
        return named or (implied if implied not in _VAGUE else "overall" if whole else "quality")

    def _framed(self, review: Parsed, draft: Draft, opinion: Phrase) -> Draft:
        sentence, words = review.sentences[opinion.sentence], ROLES[review.language]
        chain = (
            [draft.aspect, *(wholes(review, draft.aspect) if self.by_rule else draft.aspect_of)] if draft.aspect else []
        )
        product = draft.subject_phrase or next((noun for noun in chain if self.is_product(review, noun)), None)
        rival = product and any(
            child.lemma in words.rivals for child in review.sentences[product.sentence].children(product.head.index)
        )
        actors = (subject(sentence, token) for token in ancestors(sentence, opinion.head)[:2])
        actor = next(filter(None, actors), None)
        return draft.changed(
            aspect_of=tuple(chain[1 : chain.index(product) if product in chain else None]),
            subject_phrase=product,
            subject="other" if rival else draft.subject,
            holder="other" if actor and actor.lemma in words.companions and actor.pos != "PRON" else draft.holder,
            property=draft.property or self._property(review, draft, opinion, draft.aspect in (None, product)),
        )

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        return [self._framed(review, draft, draft.opinion) if draft.opinion else draft for draft in drafts]
