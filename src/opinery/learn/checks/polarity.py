"""Finds labels whose polarity is opposite to that of others, and the expressions that may explain it.

It follows Cruz et al. (2013, sections 3.2.3 and 3.2.4).
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from opinery.learn.checks.finding import Finding, Kind
from opinery.learn.checks.wording import Terms, Wording
from opinery.records import Opinion, Span, leaf
from opinery.syntax.wordlists import WORDS
from opinery.text.terms import FUNCTION_WORDS, term

_SIGNS = {"positive": 1, "negative": -1}
_NAMES = {1: "positive", -1: "negative"}
_REACH = 4  # A listed expression this near may bear on the opinion words.
_MAJORITY = 4  # How many times as many labels must oppose a label as agree with it.
_SETTLED = 10  # With this many labels and hardly one against, a term has its polarity on any feature.
_EXAMPLES = 2  # Different opinion words that a new expression must turn.
_TURNED = 0.75


class _Lists(NamedTuple):
    negation: frozenset[str]
    special: frozenset[str]  # Every word of a listed expression but for those that are plain function words.
    degree: frozenset[str]


@cache
def _lists(language: str) -> _Lists:
    listed = WORDS.get(language, WORDS["en"])

    def terms(*phrases: str) -> frozenset[str]:
        return frozenset(term(phrase, language) for phrase in phrases)

    special = terms(*listed.negation, *listed.non_negation, *listed.dominant_positive, *listed.dominant_negative)
    return _Lists(terms(*listed.negation), special, terms(*listed.intensifiers, *listed.hedges))


def _listed(terms: Terms, language: str) -> set[str]:
    runs = {" ".join(terms[start:end]) for start in range(len(terms)) for end in range(start + 1, start + 4)}
    return runs & _lists(language).special


@dataclass(frozen=True, slots=True)
class _Said:
    """A label whose words can be compared. `sign` is theirs with any negation undone."""

    label: Opinion
    span: Span
    core: Terms
    about: str
    sign: int
    negated: bool


def _said(wording: Wording) -> Iterator[_Said]:
    lists = _lists(wording.language)
    for label in wording.review.opinions:
        if not label.opinion or label.polarity not in _SIGNS:
            continue
        terms = wording.terms(label.opinion)
        around = (*wording.beside(label.opinion, -1, _REACH)[::-1], *terms, *wording.beside(label.opinion, 1, 1))
        inside, near = _listed(terms, wording.language), _listed(around, wording.language)
        # After "too" the words' own polarity is hidden, and a negator outside the span may or may not reach it.
        if near - lists.negation or (near != inside and not label.negated):
            continue
        dropped = {word for phrase in inside for word in phrase.split()} | lists.degree
        negated = label.negated or bool(inside)
        if core := tuple(word for word in terms if word not in dropped):
            about = label.feature or " ".join(wording.terms(label.aspect))
            yield _Said(label, label.opinion, core, about, _SIGNS[label.polarity] * (-1 if negated else 1), negated)


def _labels(count: int) -> str:
    return "1 other label" if count == 1 else f"{count} other labels"


class Polarities:
    """The polarity that each wording has been given, on each feature and overall."""

    def __init__(self) -> None:
        self._reviews: dict[object, tuple[Wording, list[_Said]]] = {}
        self._uses: dict[tuple[Terms, str], list[tuple[Wording, _Said]]] = defaultdict(list)
        self._overall: Counter[tuple[Terms, int]] = Counter()

    def add(self, wording: Wording) -> None:
        self._reviews[wording.key] = wording, list(_said(wording))
        for said in self._reviews[wording.key][1]:
            self._uses[said.core, said.about].append((wording, said))
            self._overall[said.core, said.sign] += 1

    def remove(self, wording: Wording) -> None:
        stored, labels = self._reviews.pop(wording.key)
        for said in labels:
            self._uses[said.core, said.about].remove((stored, said))
            self._overall[said.core, said.sign] -= 1

    def orientation(self, core: Terms, least: int = 1) -> int:
        """1 or -1 if at least that many labels give the words this sign and hardly any the other, else 0."""
        plus, minus = self._overall[core, 1], self._overall[core, -1]
        clear = max(plus, minus) >= max(least, _MAJORITY * min(plus, minus))
        return (1 if plus > minus else -1) if clear else 0

    def findings(self, wording: Wording) -> Iterator[Finding]:
        for said in _said(wording):
            uses = self._uses.get((said.core, said.about), [])
            own = next((at for at, (where, _) in enumerate(uses) if where.key == wording.key), len(uses))
            others = [(at, where, other) for at, (where, other) in enumerate(uses) if where.key != wording.key]
            against = [(at, where, other) for at, where, other in others if other.sign != said.sign]
            agreeing = len(others) - len(against)
            subject = f"{said.span.text!r} is {said.label.polarity} here"
            words = f"{' '.join(said.core)!r}" + (", not negated," if said.negated else "")
            # Of one label against one, the later is the one to look at.
            if against and len(against) >= _MAJORITY * agreeing and (len(against) > 1 or against[0][0] < own):
                on = f" on {leaf(said.about)!r}" if said.about else ""
                example = f"as in review {against[0][1].review.id}"
                message = f"{subject}, but {words} is {_NAMES[-said.sign]} in {_labels(len(against))}{on}, {example}."
                yield wording.finding("opposite polarity", message, said.span, len(against) / (1 + agreeing))
            elif not others and self._overall[said.core, -said.sign] >= _SETTLED * max(
                1, self._overall[said.core, said.sign]
            ):
                count = self._overall[said.core, -said.sign]
                message = f"{subject}, but {words} is {_NAMES[-said.sign]} in {_labels(count)} on other features."
                yield wording.finding("opposite polarity", message, said.span, count / _SETTLED)

    def _companions(self) -> Iterator[tuple[Terms, Terms, int, Wording, _Said]]:
        """Each expression that stands beside words of a clear orientation, with those words and their orientation."""
        for wording, labels in self._reviews.values():
            for said in (said for said in labels if not said.negated):
                cuts = ((said.core[:cut], said.core[cut:]) for cut in range(1, len(said.core)))
                options = [pair for first, second in cuts for pair in ((first, second), (second, first))]
                options += [((word,), said.core) for word in wording.beside(said.span, -1, 1)]
                for expression, words in options:
                    plain = FUNCTION_WORDS.issuperset(expression) or _listed(expression, wording.language)
                    if len(expression) <= 2 and not plain and (orientation := self.orientation(words)):
                        yield expression, words, orientation, wording, said

    def proposals(self) -> Iterator[Finding]:
        """Unlisted expressions that turn several opinion words round, or give them all one polarity."""
        seen = defaultdict(list)
        for expression, *use in self._companions():
            seen[expression].append(use)
        for expression, uses in seen.items():
            turned = [(words, wording, said) for words, sign, wording, said in uses if said.sign != sign]
            if len({words for words, _, _ in turned}) < _EXAMPLES:
                continue
            signs = {said.sign for *_, said in uses}
            kind: Kind
            if len(turned) >= _TURNED * len(uses):
                kind, effect = "new negation", "reverses the usual polarity"
            elif len(signs) == 1:
                kind, effect = "new dominant polarity", f"is {_NAMES[signs.pop()]} against the usual polarity"
            else:
                continue
            examples = ", ".join(repr(" ".join(words)) for words in list(dict.fromkeys(use[0] for use in turned))[:4])
            message = f"{' '.join(expression)!r} {effect} of {examples} ({len(turned)} of its {len(uses)} labels)."
            yield turned[0][1].finding(kind, message, turned[0][2].span, len(turned))
