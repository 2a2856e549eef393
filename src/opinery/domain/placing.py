"""Places opinions in a taxonomy, from its names, words and descriptions alone.

In order: the user's overrides, a listed opinion word, a listed aspect, an aspect that resembles a feature, the overall
verdict, and the feature that the property and the opinion words imply. What is left stays unplaced.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from opinery.domain.index import FeatureIndex
from opinery.domain.overrides import Overrides
from opinery.domain.properties import MEASURES, PRODUCT_NOUNS
from opinery.domain.resources import Domain
from opinery.records import Opinion
from opinery.text.terms import term
from opinery.text.vectors import Embedder

_ROOT = 0
_VAGUE = (None, "quality")
_JUST_WORKS = frozenset({"work", "job"})  # "Works great" is a verdict on the whole.
_RESEMBLES = 0.48
_IMPLIES = 0.55
_PROPERTY_SUPPORT = 0.2
_OPINION_SUPPORT = 0.1


class Placer:
    """Call it with an opinion to get that opinion with its `feature`."""

    def __init__(self, domain: Domain, embed: Embedder) -> None:
        self._index = FeatureIndex(domain.taxonomy, embed) if domain.taxonomy else None
        self._overrides = Overrides(domain.overrides, domain.taxonomy)
        self._properties = {term(row.term): row.property for row in domain.scales}
        self._feature = lru_cache(100_000)(self._find)

    def __call__(self, opinion: Opinion, language: str = "en") -> Opinion:
        words = opinion.opinion.text.lower() if opinion.opinion else ""
        about = opinion.property
        if about in _VAGUE and self._properties:
            about = next(filter(None, map(self._properties.get, reversed(term(words).split()))), about)
        nouns = tuple(span.text.lower() for span in (opinion.aspect, *opinion.aspect_of) if span)
        names_product = opinion.aspect is not None and opinion.aspect == opinion.subject_span
        feature = self._feature(nouns, names_product, words, about)
        return self._overrides.apply(replace(opinion, feature=feature, property=about))

    def _find(self, nouns: tuple[str, ...], names_product: bool, words: str, about: str | None) -> str | None:
        if self._index is None:
            return None
        found = _choose(self._index, nouns, names_product, words, about)
        return None if found is None else self._index.paths[found]


def _choose(
    index: FeatureIndex, nouns: tuple[str, ...], names_product: bool, words: str, about: str | None
) -> int | None:
    named = index.in_nouns(nouns)
    listed = index.in_opinion(words, nouns, named)
    if listed is not None:
        return listed
    if named:
        return named
    implied, said = index.implied_by(about), index.similarity(words)
    telling = [noun for noun in nouns if term(noun) not in MEASURES | PRODUCT_NOUNS]
    whole = names_product or named == _ROOT or not telling
    if not whole:
        resemblance = np.max([index.resemblance(noun) for noun in telling], axis=0)
        scores = resemblance + _PROPERTY_SUPPORT * implied + _OPINION_SUPPORT * said
        best = int(scores.argmax())
        whole = best == _ROOT and resemblance[best] >= _RESEMBLES
        if best != _ROOT and scores[best] >= _RESEMBLES + _OPINION_SUPPORT:
            return best
    if about == "overall" or (about == "performance" and whole and not _JUST_WORKS.isdisjoint(term(words).split())):
        return _ROOT
    scores = np.maximum(implied, said) + _PROPERTY_SUPPORT * np.minimum(implied, said)
    scores[_ROOT] = 0
    if scores.max() >= _IMPLIES + _PROPERTY_SUPPORT / 2 and (whole or about not in _VAGUE):
        return int(scores.argmax())
    return _ROOT if whole and about in (*_VAGUE, "performance") else None
