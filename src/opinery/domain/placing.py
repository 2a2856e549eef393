"""Places opinions in a taxonomy, from its names, words and descriptions alone.

In order: the user's overrides, the engine's own feature, a listed opinion word, a listed aspect, an aspect that
resembles a feature, the overall verdict, and the feature that the property and the opinion words imply. What is left
stays unplaced. Other languages are compared through their English glosses.
"""

from collections import Counter
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from opinery.domain.index import FeatureIndex
from opinery.domain.overrides import Overrides
from opinery.domain.properties import MEASURES, PRODUCT_NOUNS
from opinery.domain.resources import Domain
from opinery.records import Opinion, leaf
from opinery.text.glosses import GLOSSED, english, languages_of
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
        self._domain, self._embed = domain, embed
        self._paths = domain.taxonomy.features if domain.taxonomy else {}
        names = Counter(map(leaf, self._paths))
        self._by_name = {leaf(path): path for path in self._paths if names[leaf(path)] == 1}
        self._overrides = Overrides(domain.overrides, domain.taxonomy)
        self._index = cache(self._index_for)
        self._properties = cache(lambda language: {term(row.term, language): row.property for row in domain.scales})
        self._feature = lru_cache(100_000)(self._find)

    def __call__(self, opinion: Opinion, language: str = "en") -> Opinion:
        words = opinion.opinion.text.lower() if opinion.opinion else ""
        about = opinion.property
        if about in _VAGUE and (properties := self._properties(language)):
            about = next(filter(None, map(properties.get, reversed(term(words, language).split()))), about)
        nouns = tuple(span.text.lower() for span in (opinion.aspect, *opinion.aspect_of) if span)
        names_product = opinion.aspect is not None and opinion.aspect == opinion.subject_span
        feature = self.kept(opinion.feature) or self._feature(nouns, names_product, words, about, language)
        return self._overrides.apply(replace(opinion, feature=feature, property=about), language)

    def kept(self, path: str | None) -> str | None:
        """The engine's feature, wherever the user has moved it."""
        return path if path is None or path in self._paths else self._by_name.get(leaf(path))

    def _index_for(self, language: str) -> FeatureIndex | None:
        if (taxonomy := self._domain.taxonomy) is None:
            return None
        return FeatureIndex(taxonomy, self._embed, languages_of(map(leaf, self._paths), language))

    def _find(
        self, nouns: tuple[str, ...], names_product: bool, words: str, about: str | None, language: str
    ) -> str | None:
        if (index := self._index(language)) is None:
            return None
        written = ""
        if language in GLOSSED:
            written = " ".join(term(text, language) for text in (*nouns, words))
            nouns = tuple(filter(None, (english(noun, language, noun=True) for noun in nouns)))
        found = _choose(index, nouns, names_product, english(words, language), about, written)
        return None if found is None else index.paths[found]


def _choose(
    index: FeatureIndex, nouns: tuple[str, ...], names_product: bool, words: str, about: str | None, written: str
) -> int | None:
    named = index.in_nouns(nouns, written)
    listed = index.in_opinion(words, nouns, named, written)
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
