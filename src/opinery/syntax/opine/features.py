"""Weighs each opinion by whether its aspect is a feature of the product, and by how plainly it is stated."""

from collections.abc import Iterable
from functools import cache

from opinery.domain.taxonomy import Taxonomy
from opinery.records import Reason
from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.syntax.paths import ancestors
from opinery.syntax.phrasebook import Phrasebook
from opinery.syntax.pipeline import Draft, Phrase
from opinery.syntax.spotting import NOUNS, feature_words
from opinery.text.terms import term

# The share of its confidence that an opinion keeps.
LISTED, ASSESSED, IMPLICIT, UNKNOWN = 1.0, 0.7, 0.75, 0.55
_ASIDE, _COMPARED, _RAMBLING = 0.8, 0.7, 0.8
_LONG_SENTENCE = 30  # In words. Beyond it the parse is often wrong.
_ASIDES = frozenset({"advcl", "ccomp", "acl", "acl:relcl", "obl", "nmod"})


def product_nouns(taxonomy: Taxonomy | None, language: str) -> frozenset[str]:
    """The terms of the taxonomy's root."""
    return frozenset(term(word, language) for word in ((taxonomy.root.name, *taxonomy.root.words) if taxonomy else ()))


class WeighFeatures:
    """A stage that lowers the confidence of opinions whose aspect is no known feature, or that have none."""

    def __init__(self, language: str, assessed: Iterable[str], taxonomy: Taxonomy | None = None) -> None:
        listed = [(word.term, LISTED) for word in feature_words(taxonomy)] if taxonomy else []
        found = [(word, ASSESSED if taxonomy else LISTED) for word in assessed]
        self._terms = Phrasebook(listed + found, language, inflected=True)

    def weights(self, review: Parsed, sentence: int) -> dict[int, float]:
        """For each token of a feature word, the weight of its best source."""
        found = sorted((max(weights), phrase) for phrase, weights in self._terms.find(review, sentence, nested=True))
        return {token.index: weight for weight, phrase in found for token in phrase.tokens}

    def widen(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        """A stage that gives an aspect all the words of the feature that it is part of: "front desk" for "desk"."""
        mentions = cache(lambda sentence: [phrase for phrase, _ in self._terms.find(review, sentence)])

        def widened(draft: Draft, aspect: Phrase) -> Draft:
            said = draft.opinion.places if draft.opinion else set()
            longer = (
                each for each in mentions(aspect.sentence) if each.places & aspect.places and not each.places & said
            )
            return draft.changed(aspect=aspect.plus(token for each in longer for token in each.tokens))

        return [widened(draft, draft.aspect) if draft.aspect else draft for draft in drafts]

    def is_part(self, review: Parsed, noun: Phrase) -> bool:
        return noun.head.index in self.weights(review, noun.sentence)

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        weights = cache(lambda sentence: self.weights(review, sentence))

        def weighed(draft: Draft) -> Draft:
            if not draft.aspect:
                return draft.changed(confidence=draft.confidence * IMPLICIT)
            least = ASSESSED if draft.subject_phrase else UNKNOWN  # The product, or "the lid of this kettle".
            weight = max(weights(draft.aspect.sentence).get(token.index, least) for token in draft.aspect.tokens)
            verdict = "no known feature" if weight == UNKNOWN else "a feature"
            reason = Reason("filter", "features", f"'{draft.aspect.term}' is {verdict}")
            return draft.changed(reason, confidence=draft.confidence * weight)

        return [weighed(draft) for draft in drafts]


def doubt_asides(review: Parsed, drafts: list[Draft]) -> list[Draft]:
    """A stage that lowers the confidence of what is said in passing, in comparison or in a very long sentence."""

    def doubted(draft: Draft, word: Token, sentence: Sentence) -> Draft:
        in_passing = any(token.dep in _ASIDES for token in ancestors(sentence, word))
        # Japanese strings its main statements together as subordinate clauses.
        aside = (in_passing and review.language != "ja") or word.pos in NOUNS
        graded = any(child.lemma in ("more", "less") for child in sentence.children(word.index))
        compared = word.pos == "ADJ" and (graded or (word.form.endswith("er") and word.form.lower() != word.lemma))
        share = (_ASIDE if aside else 1) * (_COMPARED if compared and review.language == "en" else 1)
        share *= _RAMBLING if len(sentence.tokens) > _LONG_SENTENCE else 1
        reason = Reason("filter", "rule: aside", f"'{word.form}' is no plain statement")
        return draft.changed(reason, confidence=draft.confidence * share) if share < 1 else draft

    return [doubted(d, d.opinion.head, review.sentences[d.opinion.sentence]) for d in drafts if d.opinion]
