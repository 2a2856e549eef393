"""Finds the feature that an opinion word implies, by PMI (Cruz et al. 2013, section 3.3.2).

A corpus is too small to tie "reliable" to "reliability" as web hits do, so word vectors are asked first.
"""

from collections.abc import Iterator
from functools import lru_cache

from opinery.domain.index import FeatureIndex
from opinery.domain.taxonomy import Taxonomy
from opinery.records import Reason, leaf
from opinery.syntax.counts import Counts
from opinery.syntax.parsing import Parsed, Sentence, Token
from opinery.syntax.paths import ancestors
from opinery.syntax.pipeline import Draft, Phrase
from opinery.syntax.window.corpus import feature_mark
from opinery.syntax.window.linking import may_judge
from opinery.text.glosses import english, languages_of
from opinery.text.terms import lemma
from opinery.text.vectors import embed
from opinery.text.wordlists import WORDS

_SMOOTHING = 2.0
_UNSURE = 0.3  # Below every linked draft, so that this one gives way.
_COMPLEMENTS = ("xcomp", "ccomp", "csubj")


def _is_free(sentence: Sentence, token: Token, pronouns: tuple[str, ...]) -> bool:
    """Whether it is said of "it" or "they", or of nothing that the sentence names."""
    if token.pos == "VERB":
        return any(child.dep == "obj" and child.form.lower() in pronouns for child in sentence.children(token.index))
    first = next(each for each in ancestors(sentence, token) if each.dep != "conj")
    own, shared = (
        [child for child in sentence.children(each.index) if "nsubj" in child.dep] for each in (token, first)
    )
    subjects = own or shared
    if any(child.dep in _COMPLEMENTS for child in sentence.children(token.index)):
        return False
    return all(each.form.lower() in pronouns for each in subjects) if subjects else first.dep == "root"


class SpotImplicit:
    """A stage that adds a draft without an aspect for each opinion word that names none, or names the product.

    Its feature is the one whose words it resembles by `similarity`, or else has at least `pmi` bits of PMI with.
    What implies none is a verdict on the whole.
    """

    def __init__(
        self, taxonomy: Taxonomy, counts: Counts, language: str, similarity: float = 0.5, pmi: float = 3.0
    ) -> None:
        self._index = FeatureIndex(taxonomy, embed, languages_of(map(leaf, taxonomy.features), language))
        self._counts, self._language, self._similarity, self._pmi = counts, language, similarity, pmi
        self._implied = lru_cache(50_000)(self._find)

    def _find(self, form: str) -> tuple[str, Reason]:
        root, *paths = self._index.paths
        scores = self._index.similarity(english(form, self._language))
        if (best := int(scores.argmax())) and scores[best] >= self._similarity:
            return paths[best - 1], Reason("spot", "word vectors", f"'{form}' resembles {paths[best - 1]}")
        word = lemma(form, self._language)
        pmi, path = max(((self._counts.pmi(word, feature_mark(p), _SMOOTHING), p) for p in paths), default=(0, root))
        if pmi >= self._pmi:
            return path, Reason("spot", "corpus counts", f"'{form}' has PMI {pmi:.1f} with {path}")
        return root, Reason("spot", "rule: overall verdict", f"'{form}' implies no feature")

    def _drafts(self, review: Parsed, drafts: list[Draft]) -> Iterator[Draft]:
        root, pronouns = self._index.paths[0], WORDS[self._language].pronouns
        for draft in drafts:
            if draft.opinion and draft.feature == root and draft.opinion.head.pos != "VERB":
                feature, reason = self._implied(draft.opinion.head.form.lower())
                yield draft if feature == root else draft.changed(reason, feature=feature)
            else:
                yield draft
        for number, sentence in enumerate(review.sentences):
            for token in sentence.tokens:
                if may_judge(review, sentence, token) and _is_free(sentence, token, pronouns):
                    feature, reason = self._implied(token.form.lower())
                    yield Draft(
                        opinion=Phrase(number, (token,)), feature=feature, confidence=_UNSURE, because=(reason,)
                    )

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        return list(self._drafts(review, drafts))
