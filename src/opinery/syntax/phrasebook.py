"""Finds listed words and phrases in parsed sentences, whatever their case, hyphens and inflection."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Generic, TypeVar

from opinery.syntax.parsing import Parsed, Token
from opinery.syntax.pipeline import Phrase
from opinery.text import croatian
from opinery.text.terms import term
from opinery.text.wordlists import WORDS

T = TypeVar("T")
_UNSPACED = ("ja",)


@lru_cache(200_000)
def key(text: str, language: str) -> str:
    """The same string for "High-End" and "high end"."""
    lowered = unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("-", " ")
    return joined((croatian.folded(lowered)[0] if language == "hr" else lowered).split(), language)


def joined(words: Iterable[str], language: str) -> str:
    """The words as that language writes a phrase."""
    return ("" if language in _UNSPACED else " ").join(words)


@cache
def degree_words(language: str) -> frozenset[str]:
    """The keys of "very", "slightly" and the like."""
    return frozenset(key(word, language) for word in WORDS[language].intensifiers + WORDS[language].hedges)


class Phrasebook(Generic[T]):
    """Values by phrase. A run of tokens matches as it is written, or else by its lemmas.

    With `inflected`, the listed phrases are reduced to lemmas too, so that a listed "batteries" finds "battery".
    A degree word may stand inside a match: "works very well" is "work well".
    """

    def __init__(self, entries: Iterable[tuple[str, T]], language: str, *, inflected: bool = False) -> None:
        self._language = language
        written: dict[str, list[T]] = defaultdict(list)
        reduced: dict[str, list[T]] = defaultdict(list)
        for phrase, value in entries:
            written[key(phrase, language)].append(value)
            if inflected:
                reduced[key(term(phrase, language), language)].append(value)
        self._values = {**reduced, **written}
        self._starts = {phrase[:end] for phrase in self._values for end in range(1, len(phrase) + 1)}

    def get(self, phrase: str) -> Sequence[T]:
        """What is listed for exactly this phrase."""
        return self._values.get(key(phrase, self._language), ())

    def _starting(self, tokens: Sequence[Token], start: int) -> Iterator[tuple[int, Sequence[T]]]:
        """The end and the values of each match from `start`, shortest first."""
        language = self._language
        # Japanese inflects only a phrase's last word, so the forms so far also go on with each token's lemma.
        forms = lemmas = ""
        space = joined(("", ""), language)
        for end in range(start, len(tokens)):
            form, lemma = key(tokens[end].form, language), key(tokens[end].lemma, language)
            if not form and end > start:
                continue
            readings = forms + form, lemmas + lemma, forms + lemma
            if self._starts.isdisjoint(readings):
                if end > start and form in degree_words(language):
                    continue
                return
            if values := next(filter(None, map(self._values.get, readings)), None):
                yield end + 1, values
            forms, lemmas = readings[0] + space, readings[1] + space

    def find(self, review: Parsed, sentence: int, *, nested: bool = False) -> Iterator[tuple[Phrase, Sequence[T]]]:
        """The longest matches in one sentence from left to right, or with `nested` all, each with its values."""
        return self.within(Phrase(sentence, review.sentences[sentence].tokens), nested=nested)

    def within(self, phrase: Phrase, *, nested: bool = False) -> Iterator[tuple[Phrase, Sequence[T]]]:
        """Like `find`, among the tokens of a phrase."""
        (sentence, tokens), done = phrase, 0
        for start, token in enumerate(tokens):
            listed = key(token.form, self._language) in self._starts or key(token.lemma, self._language) in self._starts
            if listed and (nested or start >= done):
                matches = list(self._starting(tokens, start))
                for done, values in matches if nested else matches[-1:]:
                    yield Phrase(sentence, tokens[start:done]), values
