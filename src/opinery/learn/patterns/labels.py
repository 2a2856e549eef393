"""Finds, in a parsed review, the term and the feature words of each label."""

from collections.abc import Sequence
from typing import NamedTuple

from opinery.records import Analysis, Opinion
from opinery.syntax.parsing import Parsed, Token
from opinery.syntax.phrasebook import degree_words, joined, key
from opinery.syntax.pipeline import Phrase
from opinery.syntax.special import NEGATION, LinkSpecial, by_rule
from opinery.syntax.spotting import SpotFeatures
from opinery.text.wordlists import WORDS

_FUNCTION = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ", "SYM"})
_LONGEST_TERM = 3
_SIGNS = {"positive": 1, "negative": -1, "neutral": 0}


class Label(NamedTuple):
    """`term` is the core of `words`, and `sign` its orientation: None where "too" or "enough" decides instead."""

    term: Phrase
    words: Phrase
    aspect: Phrase | None
    feature: str
    sign: int | None
    negated: bool


def spelling(tokens: Sequence[Token], language: str) -> str:
    """How a file lists these tokens: as lemmas, but "better" apart from "good", and without degree words."""
    degrees = degree_words(language)
    kept = [token for token in tokens if token.form != "-" and key(token.form, language) not in degrees] or tokens

    def word(token: Token) -> str:
        as_written = token is not kept[-1] if language == "ja" else language == "en" and token.pos in ("ADJ", "ADV")
        return (token.form if as_written else token.lemma).lower()

    return joined(map(word, kept), language)


def _core(phrase: Phrase, language: str) -> Phrase:
    """Without function words at its ends. Of a long or broken phrase, its last adjective or else its head."""
    degrees, particles = degree_words(language), WORDS[language].particles
    words = [token for token in phrase.tokens if token.form != "-" and key(token.form, language) not in degrees]
    telling = [token for token in words if token.pos not in _FUNCTION and token.dep != "fixed"]
    if not telling:
        return Phrase(phrase.sentence, (phrase.head,))
    kept = [token for token in words if token in telling or token.lemma in particles or token.form in particles]
    first, last = next(token for token in kept if token in telling or token.pos == "AUX").index, kept[-1].index
    tokens = tuple(token for token in phrase.tokens if first <= token.index <= last)
    whole = len(tokens) == last - first + 1 and all(token.pos != "CCONJ" for token in tokens)
    if whole and sum(token in words for token in tokens) <= _LONGEST_TERM:
        return Phrase(phrase.sentence, tokens)
    adjectives = [token for token in telling if token.pos == "ADJ"]
    return Phrase(phrase.sentence, (adjectives[-1] if adjectives else Phrase(phrase.sentence, tuple(telling)).head,))


class LabelReader:
    """`spot` knows the taxonomy's own words."""

    def __init__(self, spot: SpotFeatures, language: str) -> None:
        self._spot, self._special, self._language = spot, LinkSpecial(language), language

    def _aspect(self, review: Parsed, opinion: Opinion, words: Phrase) -> Phrase | None:
        """The labelled one if it is in the same sentence, or a feature word among the opinion's: "looks good"."""
        if opinion.aspect:
            aspect = Phrase.at(review, opinion.aspect)
            return aspect if aspect and aspect.sentence == words.sentence and words.places - aspect.places else None
        content = {(words.sentence, token.index) for token in words.tokens if token.pos not in _FUNCTION}
        for phrase, word in self._spot.mentions(review, words.sentence):
            if word.feature == opinion.feature and phrase.places & words.places and content - phrase.places:
                return phrase
        return None

    def _label(self, review: Parsed, opinion: Opinion, words: Phrase) -> Label:
        specials = self._special.find(review, words.sentence)
        inside = [(phrase, row.kind) for phrase, row in specials if phrase.places & words.places]
        tokens = [token for token in words.tokens if not any(token in phrase.tokens for phrase, _ in inside)]
        aspect = self._aspect(review, opinion, Phrase(words.sentence, tuple(tokens) or words.tokens))
        if not (tokens := [token for token in tokens if not aspect or token not in aspect.tokens]):
            tokens, inside = list(words.tokens), []  # As in "no bass", the special expression is the whole verdict.
        term = _core(Phrase(words.sentence, tuple(tokens)), self._language)
        sentence = review.sentences[words.sentence]
        # Some label sets leave the negation out of the span. It counts if it touches the span, or the label says so.
        negated = any(kind == NEGATION for _, kind in inside) or any(
            (opinion.negated or phrase.tokens[-1].index + 1 == tokens[0].index) and by_rule(sentence, phrase, term)
            for phrase, row in specials
            if row.kind == NEGATION and not phrase.places & words.places
        )
        sign = _SIGNS[opinion.polarity] * (-1 if negated else 1)
        dominated = any(kind != NEGATION for _, kind in inside)
        return Label(term, words, aspect, opinion.feature or "", None if dominated else sign, negated)

    def __call__(self, review: Parsed, labelled: Analysis) -> list[Label]:
        """The labels on this product that have opinion words."""
        spans = ((opinion, opinion.opinion) for opinion in labelled.opinions if opinion.subject == "this")
        return [self._label(review, each, words) for each, span in spans if span and (words := Phrase.at(review, span))]
