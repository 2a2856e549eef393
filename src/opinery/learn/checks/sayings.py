"""Reduces a label to its bare opinion words and the sign that it gives them (Cruz et al. 2013, section 3.2.4)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from opinery.learn.checks.wording import LONGEST_PHRASE, Terms, Wording, terms_of
from opinery.records import Opinion, Span
from opinery.text.wordlists import WORDS

SIGN_NAMES = {1: "positive", -1: "negative"}
_REACH = 4  # A listed expression this near may bear on the opinion words.


class _Lists(NamedTuple):
    negation: frozenset[str]
    special: frozenset[str]  # Negation, non-negation and dominant polarity.
    degree: frozenset[str]


@cache
def _lists(language: str) -> _Lists:
    words = WORDS.get(language, WORDS["en"])

    def terms(*phrases: str) -> frozenset[str]:
        return frozenset(" ".join(t for word in phrase.split() for t in terms_of(word, language)) for phrase in phrases)

    negation = terms(*words.negation, *(["t"] if language == "en" else []))  # Some corpora write "won ' t".
    special = negation | terms(*words.non_negation, *words.dominant_positive, *words.dominant_negative)
    return _Lists(negation, special, terms(*words.intensifiers, *words.hedges))


def listed(terms: Terms, language: str) -> set[str]:
    """The known negation, non-negation and dominant-polarity expressions among the terms."""
    runs = (terms[start : start + length + 1] for start in range(len(terms)) for length in range(LONGEST_PHRASE))
    return set(map(" ".join, runs)) & _lists(language).special


@dataclass(frozen=True, slots=True, eq=False)
class Saying:
    """`core` is the opinion words without negation and degree, and `sign` theirs. `about` is a feature or an aspect."""

    wording: Wording
    label: Opinion
    span: Span
    core: Terms
    about: str
    sign: int
    negated: bool


def sayings(wording: Wording) -> Iterator[Saying]:
    """The labels whose words have a sign that can be told."""
    lists = _lists(wording.language)
    for label in wording.review.opinions:
        if not label.opinion or label.polarity == "neutral":
            continue
        terms = wording.terms(label.opinion)
        around = (*wording.beside(label.opinion, -1, _REACH)[::-1], *terms, *wording.beside(label.opinion, 1, 1))
        inside, near = listed(terms, wording.language), listed(around, wording.language)
        # "Too" hides the words' own polarity, and a negator outside the span may or may not reach it.
        if near - lists.negation or (near != inside and not label.negated):
            continue
        dropped = {word for phrase in inside for word in phrase.split()} | lists.degree
        negated = label.negated or bool(inside)
        if core := tuple(word for word in terms if word not in dropped):
            about = label.feature or " ".join(wording.terms(label.aspect))
            sign = 1 if (label.polarity == "positive") != negated else -1
            yield Saying(wording, label, label.opinion, core, about, sign, negated)
