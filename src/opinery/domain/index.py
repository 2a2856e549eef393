"""Looks phrases up in a taxonomy, by its listed words and by meaning. A feature is its number; the root is 0."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from jellyfish import metaphone

from opinery.domain.properties import MEASURES, THEMES, Theme
from opinery.domain.taxonomy import Taxonomy
from opinery.text.terms import sounds_alike, term, words
from opinery.text.vectors import Embedder, Vectors

_LONGEST_PHRASE = 5
_ALTERNATIVES = re.compile(r"[,;/&()]|\.\s|\b(?:and|or)\b")
# These measure whatever they are said of: a low price is not about the "lows" of a loudspeaker.
_DEGREES = frozenset({"high", "low"})
_SOUNDS_ALIKE = 0.7
_LATER_NAME = 0.01
_RELATIVE = 0.85
_STRICTNESS = 1.5  # A property says less than an aspect, so only a close name stands for it.
_WORD_BELOW_NAME = 0.97


def _phrases(text: str) -> Iterator[tuple[str, int, int]]:
    """Every run of words in `text` as a term, with its length and its end."""
    lemmas = term(text).split()
    for end in range(1, len(lemmas) + 1):
        for start in range(max(end - _LONGEST_PHRASE, 0), end):
            yield " ".join(lemmas[start:end]), end - start, end


def _alternatives(text: str) -> list[str]:
    return [part.strip() for part in _ALTERNATIVES.split(text) if term(part)]


class FeatureIndex:
    """Each distinct phrase is embedded once."""

    def __init__(self, taxonomy: Taxonomy, embed: Embedder) -> None:
        self.paths = list(taxonomy.features)
        self._embed = embed
        self._listed: dict[str, list[int]] = defaultdict(list)
        self._needed_forms: dict[str, list[set[str]]] = defaultdict(list)
        entries: list[tuple[str, float]] = []
        self._starts = []
        features = list(enumerate(taxonomy.features.values()))
        for number, feature in features:
            names = [feature.name, *_alternatives(feature.name)]
            self._starts.append(len(entries))
            entries += [(name, 1) for name in names]
            entries += [(text, _WORD_BELOW_NAME) for text in (*feature.words, *_alternatives(feature.description))]
            for phrase in (*feature.words, *names):
                self._listed[term(phrase)].append(number)
                gerunds = {word for word in words(phrase) if word.endswith("ing") and word != term(word)}
                self._needed_forms[term(phrase)].append(gerunds if len(words(phrase)) == 1 else set())
        self._names = [term(feature.name) for _, feature in features]
        self._vectors = embed([text for text, _ in entries]) * np.array([[weight] for _, weight in entries], np.float32)
        self._sounds = defaultdict(list)
        for phrase in self._listed:
            self._sounds[metaphone(phrase)].append(phrase)
        self.similarity = lru_cache(20_000_000 // max(len(self.paths), 400))(self._similarity)
        self.implied_by = lru_cache(1000)(self._implied_by)

    def _similarity(self, phrase: str) -> Vectors:
        """For each feature, the cosine of `phrase` with the closest of its name, words and description."""
        return np.maximum.reduceat(self._vectors @ self._embed([phrase])[0], self._starts)

    def resemblance(self, noun: str) -> Vectors:
        """Like `similarity`, but a word that is one letter from a listed one and sounds like it counts too."""
        lemmas = term(noun).split()
        core = " ".join(lemma for lemma in lemmas if lemma not in MEASURES)
        scores = self.similarity(noun if len(core.split()) == len(lemmas) else core).copy()
        for lemma in lemmas:
            for phrase in self._sounds.get(metaphone(lemma), ()):
                if sounds_alike(lemma, phrase):
                    scores[self._listed[phrase]] = np.maximum(scores[self._listed[phrase]], _SOUNDS_ALIKE)
        return scores

    def _implied_by(self, about: str | None) -> Vectors:
        """For each feature, how well it stands for a property."""
        if about in (None, "overall", "quality"):
            return np.array([name == about for name in self._names], np.float32)
        theme = THEMES.get(about, Theme((about,), ()))
        weighted = [
            self.similarity(name).clip(0) ** _STRICTNESS * (weight - _LATER_NAME * rank)
            for names, weight in ((theme.names, 1), (theme.relatives, _RELATIVE))
            for rank, name in enumerate(names)
        ]
        return np.max(weighted, axis=0)  # type: ignore[no-any-return]

    def _pick(self, phrase: str, context: Sequence[str]) -> int:
        """Of the features that list `phrase`: the one whose ancestors the context names, then the one so named."""
        named = [self.paths[number] for text in context for part, _, _ in _phrases(text) if part != phrase
                 for number in self._listed.get(part, ())]  # fmt: skip

        def fit(number: int) -> tuple[int, bool, bool]:
            above = [len(path) for path in named if self.paths[number].startswith(f"{path} >")]
            return max(above, default=0), self._names[number] == phrase, number == 0

        return max(self._listed[phrase], key=fit)

    def in_nouns(self, nouns: Sequence[str]) -> int | None:
        """The feature that an aspect lists, or else what it belongs to. The root counts only as the aspect's head."""
        texts = list(nouns)
        if len(nouns) > 1 and term(whole := f"{nouns[1]} {nouns[0]}") in self._listed:
            texts[0] = whole
        found = [
            (phrase not in MEASURES, -place, length, end, phrase)
            for place, text in enumerate(texts)
            for phrase, length, end in _phrases(text)
            if phrase in self._listed
        ]
        last = len(term(texts[0]).split()) if texts else 0
        heads = [(length, phrase) for _, place, length, end, phrase in found if (place, end) == (0, last)]
        if heads and not self._pick(max(heads)[1], nouns):
            return 0  # Bluetooth headphones are headphones, and no part of Bluetooth.
        return next(filter(None, (self._pick(phrase, nouns) for *_, phrase in sorted(found, reverse=True))), None)

    def in_opinion(self, said: str, nouns: Sequence[str], named: int | None) -> int | None:
        """The feature, other than the root, that lists one of the opinion's words.

        A listed "break" takes "broke", but a listed "cleaning" is another word than "clean".
        """
        vague = MEASURES | _DEGREES if named else _DEGREES if nouns else frozenset()
        forms = set(words(said))
        found = [
            (length, end, phrase)
            for phrase, length, end in _phrases(said)
            if phrase not in vague and any(needed <= forms for needed in self._needed_forms.get(phrase, ()))
        ]
        return next(filter(None, (self._pick(phrase, nouns) for *_, phrase in sorted(found, reverse=True))), None)
