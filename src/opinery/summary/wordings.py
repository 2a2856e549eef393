"""Groups the wordings that say the same thing about a feature into themes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from opinery.text.glosses import english, languages_of
from opinery.text.markup import plain
from opinery.text.terms import FUNCTION_WORDS, negates, term
from opinery.text.vectors import embed

_SAME_OPINION, _SAME_ASPECT = 0.62, 0.7  # Cosines.
_MOST_LEADERS = 300
_LONGEST_PAIR = 34
# Words that hold their own negation.
_NEGATIVE = {
    "en": re.compile(r"\b(?:un|refus|fail|lack)"),
    "hr": re.compile(r"\b(?:ne|bez|bes)"),
    "ja": re.compile("[不無未非]|にく|づら"),
}
_DEGREE = frozenset(
    term("extremely absolutely totally completely highly pretty super way such slightly simply").split()
)
# Verdicts that give no reason. Word vectors set them only loosely together, yet a reader wants them as one theme.
_PLAIN = frozenset(
    term(
        """good great nice fine decent ok okay well best better excellent awesome amazing superb fantastic wonderful
        perfect brilliant outstanding exceptional lovely cool top notch love loved like liked enjoy enjoyed happy
        satisfied impressive impressed mind blowing mindblowing up mark bad worse worst poor terrible horrible awful
        pathetic dreadful appalling sucks disappointing disappointed hate average all ever one"""
    ).split()
)
_NO_ASPECT = frozenset(("product", "item", "thing", "quality", "one"))


@dataclass(frozen=True, slots=True)
class Wording:
    """A distinct aspect and opinion, in lower case, and how often it was written."""

    phrase: int
    aspect: str
    opinion: str
    negated: bool
    uses: int
    language: str = "en"


@dataclass(frozen=True, slots=True)
class Theme:
    """Wordings that mean much the same, commonest first. A `plain` theme is a bare verdict such as "good"."""

    aspect: str | None
    says: str
    plain: bool
    wordings: tuple[Wording, ...]


def _content(phrase: str, without: frozenset[str]) -> str:
    return " ".join(word for word in term(phrase).split() if word not in FUNCTION_WORDS and word not in without)


def _leaders(uses: Counter[str], threshold: float) -> dict[str, str]:
    """Each phrase joins the nearest commoner phrase that leads a group, or else leads its own. Nothing chains."""
    phrases = [phrase for phrase, _ in uses.most_common() if phrase]
    vectors = embed(phrases)
    nearest, closeness = np.arange(len(phrases)), np.full(len(phrases), threshold, np.float32)
    leaders = 0
    for index, vector in enumerate(vectors):
        if nearest[index] == index and leaders < _MOST_LEADERS:
            leaders += 1
            similarity = (vectors[index + 1 :] @ vector).round(3)
            closer = np.flatnonzero(similarity > closeness[index + 1 :])
            nearest[closer + index + 1], closeness[closer + index + 1] = index, similarity[closer]
    return {"": ""} | {phrase: phrases[leader] for phrase, leader in zip(phrases, nearest, strict=True)}


def _tally(pairs: Iterable[tuple[str, Wording]]) -> Counter[str]:
    uses: Counter[str] = Counter()
    for phrase, wording in pairs:
        uses[phrase] += wording.uses
    return uses


def _shown(phrase: str) -> str:
    return " ".join(plain(phrase)[0].split())


def _as_meant(wording: Wording) -> str:
    """A negator may stand apart from the opinion words: "I don't think that it is sturdy"."""
    apart = wording.negated and not (
        negates(wording.opinion, wording.language) or _NEGATIVE[wording.language].search(wording.opinion)
    )
    return "(not) " * apart + _shown(wording.opinion)


def _label(wordings: list[Wording]) -> str:
    """The commonest opinion words, and the next commonest that are neither rare nor a mere variant of them."""
    (first, most), *others = _tally((_as_meant(wording), wording) for wording in wordings).most_common(8)
    languages = {_as_meant(wording): wording.language for wording in wordings}
    core = set(_content(english(first, languages[first]), _DEGREE).split())
    for second, uses in others:
        words = set(_content(english(second, languages[second]), _DEGREE).split())
        if uses >= max(2, most / 6) and len(first + second) <= _LONGEST_PAIR and not words <= core:
            return f"{first} / {second}"
    return first


def group(wordings: list[Wording], names: list[str], by_aspect: bool = False) -> list[Theme]:
    """The themes among one feature's wordings of one polarity.

    An aspect made of `names` (the feature's and the product's) tells nothing more, so it is as good as none.
    `by_aspect` puts all that is said of an aspect together.
    """
    language_of = languages_of(names, wordings[0].language)
    names = [english(name, language_of(name), noun=True) for name in names]
    known = _NO_ASPECT | {word for name in names for word in term(name).split()}
    aspects = [_content(english(wording.aspect, wording.language, noun=True), known) for wording in wordings]
    empty = known | _DEGREE | _PLAIN
    reasons = [_content(english(wording.opinion, wording.language), empty) for wording in wordings]
    same_aspect = _leaders(_tally(zip(aspects, wordings, strict=True)), _SAME_ASPECT)
    synonyms = (embed(list(same_aspect)) @ embed([_content(name, _NO_ASPECT) for name in names]).T).max(axis=1)
    same_aspect |= {aspect: "" for aspect, close in zip(same_aspect, synonyms, strict=True) if close > _SAME_ASPECT}
    same_reason = _leaders(_tally(zip(reasons, wordings, strict=True)), _SAME_OPINION)
    found: defaultdict[tuple[str, str], list[Wording]] = defaultdict(list)
    for wording, aspect, reason in zip(wordings, aspects, reasons, strict=True):
        found[same_aspect[aspect], "" if by_aspect and aspect else same_reason[reason]].append(wording)
    themes = []
    for (aspect, reason), members in found.items():
        named = _tally((_shown(wording.aspect), wording) for wording in members).most_common(1)[0][0]
        themes.append(Theme(named if aspect else None, _label(members), not aspect and not reason, tuple(members)))
    return themes
