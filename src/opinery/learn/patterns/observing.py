"""Notes, once for each labelled review, everything that induction counts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from opinery.learn.patterns.labels import Label, spelling
from opinery.syntax.parsing import Parsed, Sentence
from opinery.syntax.patterns import shapes
from opinery.syntax.patterns.resources import AROUND_CUE, LABELS, TO_MORE, TO_SPECIAL
from opinery.syntax.patterns.shapes import Spellings
from opinery.syntax.phrasebook import Phrasebook
from opinery.syntax.pipeline import Phrase
from opinery.syntax.special import NEGATION, LinkSpecial, by_rule
from opinery.syntax.spotting import FeatureWord, SpotFeatures


class Verdict(NamedTuple):
    """A label by its term."""

    term: str
    feature: str
    sign: int | None
    implicit: bool


class Use(NamedTuple):
    """A term in the text: whether it is an opinion there, and the features of which it is an implicit one."""

    term: str
    shapes: dict[str, Spellings]
    judges: bool
    implies: tuple[str, ...]


class Link(NamedTuple):
    """A term within reach of a feature word."""

    use: Use
    word: FeatureWord
    shapes: dict[str, Spellings]
    right: bool


class Tie(NamedTuple):
    """A path from a label's term to another word. `expected` is what the general rule says of it."""

    kind: str
    pattern: str
    feature: str
    expected: bool
    right: bool


@dataclass(frozen=True)
class Observed:
    """What one review shows."""

    verdicts: list[Verdict] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    mentions: list[tuple[FeatureWord, bool]] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    ties: list[Tie] = field(default_factory=list)


def new_words(reviews: Iterable[tuple[Parsed, list[Label]]], spot: SpotFeatures) -> list[FeatureWord]:
    """The labels' aspects that `spot` does not know, each for its commonest feature."""
    found = Counter(
        (spelling(label.aspect.tokens, review.language), label.feature)
        for review, labels in reviews
        for label in labels
        if label.aspect
        and not any(
            phrase == label.aspect or _names(label, phrase, word)
            for phrase, word in spot.mentions(review, label.aspect.sentence)
        )
    )
    features = dict(pair for pair, _ in reversed(found.most_common()))
    return [FeatureWord(*pair, source=LABELS) for pair in sorted(features.items()) if any(map(str.isalnum, pair[0]))]


def _names(label: Label, phrase: Phrase, word: FeatureWord) -> bool:
    return label.aspect is not None and word.feature == label.feature and bool(phrase.places & label.aspect.places)


class Observer:
    """Watches the given terms, and the feature words that `spot` knows."""

    def __init__(self, terms: Iterable[str], spot: SpotFeatures, language: str) -> None:
        self._terms = Phrasebook(((term, term) for term in sorted(terms)), language)
        self._spot, self._special = spot, LinkSpecial(language)

    def _ties(self, review: Parsed, sentence: Sentence, label: Label) -> Iterable[Tie]:
        specials = self._special.find(review, label.term.sentence)
        for token, spellings in shapes.neighbours(sentence, label.term, label.aspect):
            if spellings and not any(token in phrase.tokens for phrase, _ in specials):
                yield Tie(TO_MORE, spellings[0], label.feature, False, token in label.words.tokens)
        for phrase, row in specials:
            spellings = shapes.route(sentence, label.term.head, phrase.head)
            if spellings and self._special.applies(phrase, row.kind, label.term):
                expected = by_rule(sentence, phrase, label.term) is not None
                right = bool(phrase.places & label.words.places) or (
                    row.kind == NEGATION and label.negated and expected
                )
                yield Tie(TO_SPECIAL, spellings[0], "", expected, right)

    def _sentence(self, review: Parsed, number: int, labels: Sequence[Label], seen: Observed) -> None:
        sentence = review.sentences[number]
        mentions = [(phrase, word) for phrase, words in self._spot.readings(review, number) for word in {*words}]
        seen.mentions.extend((word, any(_names(label, phrase, word) for label in labels)) for phrase, word in mentions)
        for phrase, (term, *_) in self._terms.find(review, number, nested=True):
            own = [label for label in labels if label.term.head in phrase.tokens]
            exact = (label for label in own if label.term == phrase)
            seen.verdicts.extend(Verdict(term, label.feature, label.sign, not label.aspect) for label in exact)
            implied = tuple(sorted({label.feature for label in own if not label.aspect}))
            around = {AROUND_CUE: shapes.around(sentence, phrase)} | shapes.beside(sentence, phrase)
            seen.uses.append(use := Use(term, around, bool(own), implied))
            for aspect, word in mentions:
                if spelt := shapes.link(sentence, aspect, phrase):
                    seen.links.append(Link(use, word, spelt, any(_names(label, aspect, word) for label in own)))
        for label in labels:
            seen.ties.extend(self._ties(review, sentence, label))

    def __call__(self, review: Parsed, labels: Sequence[Label]) -> Observed:
        seen = Observed()
        for number in range(len(review.sentences)):
            self._sentence(review, number, [label for label in labels if label.term.sentence == number], seen)
        return seen
