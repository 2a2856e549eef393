"""Looks phrases up in a taxonomy, by its listed words and by meaning. A feature is its number; the root is 0."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from jellyfish import metaphone

from opinery.domain.properties import MEASURES, THEMES, Theme
from opinery.domain.taxonomy import Taxonomy
from opinery.text.glosses import english
from opinery.text.terms import sounds_alike, term, words
from opinery.text.vectors import Embedder, Vectors

_LONGEST_PHRASE = 5
_ALTERNATIVES = {
    language: re.compile(rf"[,;/&()]|\.\s|{joiner}")
    for language, joiner in {
        "en": r"\b(?:and|or)\b",
        "hr": r"\b(?:i|ili)\b",
        "ja": "[、。・／（）＆]|(?<![ぁ-ん])[とや](?![ぁ-ん])",
    }.items()
}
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


def _alternatives(text: str, language: str) -> list[str]:
    return [part.strip() for part in _ALTERNATIVES[language].split(text) if term(part)]


class FeatureIndex:
    """Phrases are looked up in English, so the taxonomy's are glossed. Each distinct one is embedded once."""

    def __init__(self, taxonomy: Taxonomy, embed: Embedder, language_of: Callable[[str], str]) -> None:
        self.paths = list(taxonomy.features)
        self._embed = embed
        self._listed: dict[str, list[int]] = defaultdict(list)
        self._needed_forms: dict[str, list[set[str]]] = defaultdict(list)
        self._written: dict[tuple[str, int], set[str]] = defaultdict(set)
        entries: list[tuple[str, float]] = []
        self._starts = []
        features = list(enumerate(taxonomy.features.values()))

        def glossed(text: str, noun: bool = True) -> str:
            return english(text, language_of(text), noun) or text

        for number, feature in features:
            names = [feature.name, *_alternatives(feature.name, language_of(feature.name))]
            described = _alternatives(feature.description, language_of(feature.description))
            self._starts.append(len(entries))
            entries += [(glossed(name), 1) for name in names]
            entries += [(glossed(text), _WORD_BELOW_NAME) for text in (*feature.words, *described)]
            for written in (*feature.words, *names):
                for phrase in dict.fromkeys([glossed(written), glossed(written, noun=len(words(written)) < 2)]):
                    self._list(phrase, number)
                    if phrase != written:
                        self._written[term(phrase), number].add(term(written, language_of(written)))
        self._names = [term(glossed(feature.name)) for _, feature in features]
        self._vectors = embed([text for text, _ in entries]) * np.array([[weight] for _, weight in entries], np.float32)
        self._sounds = defaultdict(list)
        for phrase in self._listed:
            self._sounds[metaphone(phrase)].append(phrase)
        self.similarity = lru_cache(20_000_000 // max(len(self.paths), 400))(self._similarity)
        self.implied_by = lru_cache(1000)(self._implied_by)

    def _list(self, phrase: str, number: int) -> None:
        self._listed[term(phrase)].append(number)
        gerunds = {word for word in words(phrase) if word.endswith("ing") and word != term(word)}
        self._needed_forms[term(phrase)].append(gerunds if len(words(phrase)) == 1 else set())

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

    def _pick(self, phrase: str, context: Sequence[str], written: str) -> int:
        """Of the features that list `phrase`: the one whose ancestors the context names, then the one so named.

        Where different words have this one gloss, a feature that lists the word as it is `written` comes first.
        """
        named = [self.paths[number] for text in context for part, _, _ in _phrases(text) if part != phrase
                 for number in self._listed.get(part, ())]  # fmt: skip

        def fit(number: int) -> tuple[bool, int, bool, bool]:
            above = [len(path) for path in named if self.paths[number].startswith(f"{path} >")]
            same = any(f" {word} " in f" {written} " for word in self._written.get((phrase, number), ()))
            return same, max(above, default=0), self._names[number] == phrase, number == 0

        return max(self._listed[phrase], key=fit)

    def _first(self, phrases: Sequence[str], context: Sequence[str], written: str) -> int | None:
        return next(filter(None, (self._pick(phrase, context, written) for phrase in phrases)), None)

    def in_nouns(self, nouns: Sequence[str], written: str) -> int | None:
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
        if heads and not self._pick(max(heads)[1], nouns, written):
            return 0  # Bluetooth headphones are headphones, and no part of Bluetooth.
        return self._first([phrase for *_, phrase in sorted(found, reverse=True)], nouns, written)

    def in_opinion(self, said: str, nouns: Sequence[str], named: int | None, written: str) -> int | None:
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
        return self._first([phrase for *_, phrase in sorted(found, reverse=True)], nouns, written)
