"""Spots the words that name a feature (Cruz et al. 2013, section 3.3.1)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opinery.domain.taxonomy import Taxonomy
from opinery.records import PATH_SEPARATOR, Reason
from opinery.syntax.parsing import Parsed
from opinery.syntax.phrasebook import Phrasebook
from opinery.syntax.pipeline import Draft, Phrase

NOUNS = frozenset({"NOUN", "PROPN"})


class FeatureWord(NamedTuple):
    """`probability` is that of an opinion wherever the term stands, and `source` says where it is listed.

    An empty `feature` leaves the opinion to placing.
    """

    term: str
    feature: str
    probability: float = 1.0
    source: str = "taxonomy.yaml"
    support: int = 0


def feature_words(taxonomy: Taxonomy) -> Iterator[FeatureWord]:
    """Every feature's words, and then the names."""
    for path, feature in taxonomy.features.items():
        yield from (FeatureWord(word, path) for word in feature.words)
    for path, feature in taxonomy.features.items():
        yield FeatureWord(feature.name, path)


class SpotFeatures:
    """A stage that adds a draft with an aspect and a feature for each feature word. The longest phrase wins.

    With `nouns_only`, the phrase must hold a noun: "the sound" counts, and "they sound" does not.
    """

    def __init__(self, words: Iterable[FeatureWord], language: str, *, nouns_only: bool = False) -> None:
        self._words = Phrasebook(((word.term, word) for word in words), language, inflected=True)
        self._nouns_only = nouns_only

    @classmethod
    def of(cls, taxonomy: Taxonomy, language: str, *, nouns_only: bool = False) -> SpotFeatures:
        return cls(feature_words(taxonomy), language, nouns_only=nouns_only)

    def readings(self, review: Parsed, sentence: int) -> list[tuple[Phrase, Sequence[FeatureWord]]]:
        """The feature words of one sentence, each with all rows that list it."""
        return [
            (phrase, words)
            for phrase, words in self._words.find(review, sentence)
            if not self._nouns_only or any(token.pos in NOUNS for token in phrase.tokens)
        ]

    def mentions(self, review: Parsed, sentence: int) -> list[tuple[Phrase, FeatureWord]]:
        """The feature words of one sentence, each with the row that fits best."""
        found = self.readings(review, sentence)
        named = [words[0].feature for _, words in found if len({word.feature for word in words}) == 1]
        return [(phrase, _fittest(words, named)) for phrase, words in found]

    def __call__(self, review: Parsed, drafts: list[Draft]) -> list[Draft]:
        return drafts + [
            Draft(
                aspect=phrase,
                feature=word.feature or None,
                confidence=word.probability,
                because=(Reason("spot", word.source, f"'{word.term}' names {word.feature or 'an aspect'}"),),
            )
            for sentence in range(len(review.sentences))
            for phrase, word in self.mentions(review, sentence)
        ]


def _fittest(words: Sequence[FeatureWord], named: Sequence[str]) -> FeatureWord:
    """Of features that share a word: one under a part that the sentence names, then the likeliest, then the first."""

    def fit(word: FeatureWord) -> tuple[int, float]:
        parts = (path for path in named if PATH_SEPARATOR in path and word.feature.startswith(path + PATH_SEPARATOR))
        return max(map(len, parts), default=0), word.probability

    return max(words, key=fit) if len(words) > 1 else words[0]
